"""From a job's histories to what holds for each row, and to the arrays that a method reads."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, compress, islice, repeat
from math import ceil
from operator import attrgetter, is_not
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from ...engine.answers import BLOCK, FEW, LONG, MANY, Answers
from ...engine.arrays import Floats, Ints
from ...engine.caching import cached_property
from ...journal.histories import Histories, RowHistory, Who
from ...journal.lines import Answer
from ..labels import Revisits
from ..training import TrainingSet
from .consensus import Consensus
from .row_reader import AnsweredRow, RowReader

People: TypeAlias = Mapping[Who, RowHistory]
"""One row's histories. They are another object whenever they change."""


class ReadRows(NamedTuple):
    histories: Mapping[str, People]
    """What they were read from, by the journal's id."""
    rows: dict[int, AnsweredRow | None]
    """By position, in the order first seen. None was only skipped."""


@dataclass(frozen=True, eq=False)
class Tally:
    """A job's histories, as one person sees them on one table. Rows go by their position."""

    histories: Histories
    positions: Mapping[str, int]
    """By the journal's id."""
    reader: RowReader
    budget: int
    earlier: ReadRows = field(default_factory=lambda: ReadRows({}, {}))
    """An answer changes one row, so the others are taken over from the tally before."""

    def after(self, histories: Histories, positions: Mapping[str, int]) -> "Tally":
        """It reads nothing until it is asked."""
        return replace(self, histories=histories, positions=positions, earlier=vars(self).get("_read", self.earlier))

    @cached_property
    def answered(self) -> dict[int, Consensus]:
        """In the order first answered."""
        return dict(zip(self._rows, map(attrgetter("consensus"), self._rows.values()), strict=True))

    @cached_property
    def revisits(self) -> Revisits:
        if not self.histories.revisited:
            return Revisits()
        prepared = self.reader.prepared
        return self.reader.labels.revisits(
            self.histories, prepared.questions.rows(prepared.table.values), self.positions
        )

    @cached_property
    def doubted(self) -> list[int]:
        """This person's rows whose label the present questions do not explain."""
        return list(self._positions[self._records["doubted"]].tolist())

    @cached_property
    def people(self) -> list[str]:
        """Those who have answered."""
        everyone = sorted(who for who in self.histories.seen if who is not None)
        return [who for who in everyone if any(who in row.opinions for row in reversed(self.answered.values()))]

    @cached_property
    def training(self) -> TrainingSet:
        rows = list(self._rows.values())
        labels = self.reader.labels
        admits = self.reader.prepared.table.admits
        records = self._records
        skipped = self._skipped()
        answers = self._answers(rows, records)
        unrevised = self._unrevised(rows, records["latest"])
        numbers, trust = self._weighed(rows, records)
        revisited = (self.positions[row] for row in self.revisits.queues.get(self.reader.who, ()))
        return TrainingSet(
            said=dict(zip(self._rows, map(attrgetter("consensus.answer"), rows), strict=True)),
            answers=answers,
            unrevised=self._answers(unrevised, self._unpacked(unrevised)) if unrevised else None,
            labels=numbers,
            skipped=skipped,
            revisits=int(records["looks"].sum()),
            budget=self.budget,
            settled=records["settled"] | ~admits[answers.positions],
            foreseen=records["foreseen"].copy(),
            reasons=tuple(map(attrgetter("reason"), rows)),
            notes=tuple(map(attrgetter("notes"), rows)),
            trust=trust,
            excluded=records["excluded"].copy(),
            classes=tuple(labels.classes.values()),
            class_ids=tuple(labels.classes),
            grows=labels.grows,
            descriptions=tuple(self.reader.descriptions.get(id, "") for id in labels.classes),
            hints=tuple(hint for hint in self.reader.hints if hint.speaks.any()),
            focus=list(labels.classes).index(self.reader.focus) if self.reader.focus else None,
            unasked=np.less.outer(records["latest"], [labels.since.get(id, 0) for id in labels.classes]),
            review=np.array([row for row in dict.fromkeys([*self.doubted, *revisited]) if admits[row]], int),
            origins={position: row.origin for position, row in self._rows.items() if row.origin},
            duplicates=self._duplicates(
                np.concatenate([answers.positions[~np.isnan(numbers)], answers.positions, skipped])
            ),
        )

    @cached_property
    def _read(self) -> ReadRows:
        histories = _each_row_once(self.histories.rows, self.positions)
        before, rows = self.earlier
        if list(before) != list(islice(histories, len(before))):  # some step was taken back
            before, rows = {}, {}
        is_changed = map(is_not, histories.values(), chain(before.values(), repeat(None)))
        changed = (id for id in compress(histories, is_changed) if id in self.positions)
        return ReadRows(histories, rows | {self.positions[id]: self.reader.read(histories[id]) for id in changed})

    @cached_property
    def _rows(self) -> dict[int, AnsweredRow]:
        rows = {position: row for position, row in self._read.rows.items() if row is not None}
        if len(self.histories.seen) > 1 and len(rows) <= LONG:
            rows = dict(sorted(rows.items(), key=lambda item: self._turn(item[1])))
        amended: dict[int, dict[Who, Answer]] = {}
        for (who, id), answer in self.revisits.amended.items():
            amended.setdefault(self.positions[id], {})[who] = answer
        for position in amended.keys() & rows.keys():
            rows[position] = self.reader.amended(rows[position].consensus.histories, amended[position])
        return rows

    @cached_property
    def _positions(self) -> Ints:
        return np.fromiter(self._rows, int)

    @cached_property
    def _records(self) -> np.ndarray:
        return self._unpacked(self._rows.values())

    def _unpacked(self, rows: Iterable[AnsweredRow]) -> np.ndarray:
        return np.frombuffer(b"".join(map(attrgetter("record"), rows)), self.reader.record_type)

    def _turn(self, row: AnsweredRow) -> tuple[Any, ...]:
        """People's rows are dealt in turn, so that the order does not depend on who came first.

        That moves rows now and then, which a long job could not afford.
        """
        return min(
            (who is None, history.first - BLOCK * ceil(self.histories.seen[who] / BLOCK), who or "")
            for who, history in row.consensus.histories.items()
            if history.answer
        )

    def _answers(self, rows: list[AnsweredRow], records: np.ndarray) -> Answers:
        said = records["line"].T.astype(float)
        return Answers(
            self._positions,
            values=said[:-1],
            verdicts=said[-1],
            confirmed=records["confirmed"].T.copy(),
            corrected=records["corrections"].copy(),
            pointed=records["pointed"].T.copy(),
            ballots=self._by_person(rows, records, "line").transpose(0, 2, 1) if self.people[1:] else None,
        )

    def _weighed(self, rows: list[AnsweredRow], records: np.ndarray) -> tuple[Floats, Floats]:
        """The labels to learn from, and how far to trust each."""
        numbers = records["label"].copy()
        if len(self.people) < 2 or not self.reader.labels.weighs_votes:
            return numbers, np.ones(len(rows))
        return self.reader.labels.weighed(numbers, self._by_person(rows, records, "label"), records["decided"])

    def _by_person(self, rows: list[AnsweredRow], records: np.ndarray, part: str) -> Floats:
        """People by rows: this part of each vote, or NaN."""
        votes = np.frombuffer(b"".join(map(attrgetter("votes"), rows)), self.reader.vote_type)
        people = pd.Index(map(self.reader.voter, self.people)).get_indexer(pd.Index(votes["voter"]))
        cast = np.full((len(self.people), len(rows), *votes[part].shape[1:]), np.nan)
        cast[people, np.repeat(np.arange(len(rows)), records["votes"])] = votes[part]
        return cast

    def _unrevised(self, rows: list[AnsweredRow], steps: Ints) -> list[AnsweredRow] | None:
        """The rows without their latest second looks, which reach the earlier fits only in batches."""
        if len(rows) <= (LONG if self.people[1:] else MANY - 1):
            return None
        revised = sorted((steps[place], place, row.opening) for place, row in enumerate(rows) if row.opening)
        latest = {place: opening for _, place, opening in revised[len(revised) // FEW * FEW :]}
        return [latest.get(place, row) for place, row in enumerate(rows)] if latest else None

    def _skipped(self) -> Ints:
        return np.array([position for position, row in self._read.rows.items() if row is None], int)

    def _duplicates(self, seen: Ints) -> dict[int, Ints]:
        """Each group goes to the first of its rows."""
        duplicates, taken = {}, set(seen.tolist())
        for position, rows in self.reader.prepared.duplicates.of(seen).items():
            if left := [row for row in rows.tolist() if row not in taken]:
                duplicates[position] = np.array(left)
                taken.update(left)
        return duplicates


def _each_row_once(histories: Mapping[str, People], positions: Mapping[str, int]) -> Mapping[str, People]:
    """Merged journals may have recorded one row under two ids. Each person's latest history then counts."""
    if len(set(positions.values())) == len(positions):
        return histories
    joined: dict[str, People] = {}
    first_ids: dict[int, str] = {}
    for id, people in histories.items():
        first = first_ids.setdefault(positions[id], id) if id in positions else id
        if first == id:
            joined[id] = people
        else:
            joined[first] = dict(sorted([*joined[first].items(), *people.items()], key=lambda pair: pair[1].latest))
    return joined
