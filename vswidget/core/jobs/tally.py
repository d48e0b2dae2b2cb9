"""From a job's histories to what holds for each row, and to the arrays that a method reads."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, compress, filterfalse
from math import ceil
from operator import attrgetter, is_not
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...engine.answers import BLOCK, FEW, LONG, MANY, Answers
from ...engine.arrays import Floats, Ints
from ...engine.caching import cached_property
from ...journal.histories import Histories, RowHistory, Who
from ...journal.lines import Answer
from ..hints.hint import Hint
from ..labels import LabelType, Revisits
from ..training import Origin, TrainingSet
from .loading import Prepared
from .people import Consensus

MOST_VISITS = 3  # whoever has gone back and forth so often will not be helped by another look


class Row(NamedTuple):
    """One answered row. Its numbers are packed once, so that the arrays of 20,000 rows take one join to make."""

    consensus: Consensus
    record: bytes
    """Of the type `RowReader.record_type`."""
    votes: bytes
    """Of the type `RowReader.vote_type`, one for each person whose vote counts."""
    reason: str
    """Why it was first shown, as the next is what the method noted then."""
    notes: Mapping[str, float]
    origin: Origin | None
    opening: "Row | None" = None
    """What it came to after its first answer, once there is a second."""


@dataclass(frozen=True, eq=False)
class RowReader:
    """For one person, label type and method. An answer changes one row, so the others are remembered."""

    labels: LabelType
    prepared: Prepared
    who: str
    hints: tuple[Hint, ...] = ()
    descriptions: Mapping[str, str] = field(default_factory=dict)
    """By the id of a class or a tag."""
    focus: str | None = None
    _known: dict[int, Row] = field(default_factory=dict)
    _read_from: dict[int, Mapping[Who, RowHistory]] = field(default_factory=dict)
    _voters: dict[str, int] = field(default_factory=dict)

    @cached_property
    def width(self) -> int:
        """The questions that the method models."""
        return 1 if self.prepared.method.joined else len(self.labels.parts)

    @cached_property
    def record_type(self) -> np.dtype[np.void]:
        return np.dtype([
            ("label", float),
            ("line", np.float32, (self.width + 1,)),  # the answers, and then the label if it tells the model more
            ("confirmed", bool, (self.width,)),
            ("pointed", bool, (self.width,)),
            ("excluded", bool, (len(self.labels.classes),)),
            ("corrections", int),
            ("looks", int),  # beyond each person's first
            ("foreseen", float),
            ("latest", int),  # the last step that answered it
            ("votes", int),
            ("decided", bool),  # for everyone
            ("settled", bool),  # a second look by this person would be wasted
            ("doubted", bool),  # the present questions do not explain this person's label
        ])  # fmt: skip

    @cached_property
    def vote_type(self) -> np.dtype[np.void]:
        return np.dtype([("voter", int), ("label", np.float32), ("line", np.float32, (self.width + 1,))])

    def voter(self, who: str) -> int:
        return self._voters.setdefault(who, len(self._voters))

    def read(self, positions: list[int], histories: list[Mapping[Who, RowHistory]]) -> Iterator[Row]:
        """A row's histories are another object whenever they change."""
        is_new = map(is_not, histories, map(self._read_from.get, positions))
        for position, own in compress(zip(positions, histories, strict=True), is_new):
            self._known[position], self._read_from[position] = self._with_opening(own), own
        return map(self._known.__getitem__, positions)

    def amended(self, histories: Mapping[Who, RowHistory], answers: Mapping[Who, Answer]) -> Row:
        return self._row(Consensus.of(histories, self.labels, answers))

    def _with_opening(self, histories: Mapping[Who, RowHistory]) -> Row:
        row = self.amended(histories, {})
        if not self.prepared.method.incremental or sum(history.visits for history in histories.values()) < 2:
            return row
        openings = {who: history.opening or history for who, history in histories.items() if history.answer}
        first = min(openings, key=lambda who: openings[who].latest)
        return row._replace(opening=self.amended({first: openings[first]}, {}))

    def _number(self, answer: Answer) -> float:
        return np.nan if answer.label is None else self.labels.number(answer.label)

    def _line(self, answer: Answer) -> list[float]:
        line = [self._number(answer), None] if self.prepared.method.joined else self.labels.line(answer)
        return [np.nan if said is None else said for said in line]

    def _row(self, consensus: Consensus) -> Row:
        answer, votes, joined = consensus.answer, consensus.votes, self.prepared.method.joined
        histories = {who: history for who, history in consensus.histories.items() if history.answer}
        names = {"label"} if consensus.settled else {name for who in votes for name in histories[who].confirmed}
        confirmed = [part in names or "label" in names for part in self.labels.parts]
        blamed = self.labels.blamed(answer) if getattr(self.prepared.method, "slip_rate", 0) else set()
        own, own_vote = histories.get(self.who), votes.get(self.who)
        shown = [history.shown for history in histories.values() if history.shown]
        looks = sum(history.visits - 1 + history.skipped for history in histories.values())
        cast = [(self.voter(who), self._number(it), self._line(it)) for who, it in votes.items() if who is not None]
        record = {
            "label": self._number(answer),
            "line": self._line(answer),
            "confirmed": [all(confirmed) and ("label" in names or bool(confirmed))] if joined else confirmed,
            "pointed": [False] if joined else [part in blamed for part in self.labels.parts],
            "excluded": [answer.answers.get(id) is False for id in self.labels.classes],
            "corrections": sum(history.corrections for history in histories.values()) + consensus.disputed,
            "looks": looks + sum(later.why == "second look" for later in shown[1:]),
            "foreseen": shown[0].chance if shown else None,
            "latest": max(history.latest for history in consensus.histories.values()),
            "votes": len(cast),
            "decided": consensus.settled,
            # A dispute is for someone who is not part of it.
            "settled": consensus.settled or bool(own and (own.skipped or own.visits > MOST_VISITS or len(votes) > 1)),
            "doubted": bool(own and own_vote and not own.skipped and self.labels.in_doubt(own_vote)),
        }
        packed = np.array(tuple(record.values()), self.record_type).tobytes(), np.array(cast, self.vote_type).tobytes()
        reason, notes = (shown[0].why, shown[0].notes) if shown else ("", {})
        return Row(consensus, *packed, reason, notes, self._origin(consensus))

    def _origin(self, consensus: Consensus) -> Origin | None:
        if consensus.disputed:
            return "disputed"
        if (own := consensus.votes.get(self.who)) is not None and own.label == consensus.answer.label:
            return None
        return "settled" if consensus.settled else "colleague"


@dataclass(frozen=True, eq=False)
class Tally:
    """A job's histories, as one person sees them on one table. Rows go by their position."""

    histories: Histories
    positions: Mapping[str, int]
    """By the journal's id."""
    reader: RowReader
    budget: int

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
        return sorted(set(chain.from_iterable(map(attrgetter("opinions"), self.answered.values()))))

    @cached_property
    def training(self) -> TrainingSet:
        rows, labels, admits = list(self._rows.values()), self.reader.labels, self.reader.prepared.table.admits
        records, skipped = self._records, self._skipped()
        answers, unrevised = self._answers(rows, records), self._unrevised(rows, records["latest"])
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
    def _seen(self) -> dict[int, Mapping[Who, RowHistory]]:
        seen: dict[int, Mapping[Who, RowHistory]] = {}
        for row, people in self.histories.rows.items():
            if (position := self.positions.get(row)) is not None:
                seen[position] = _latest(seen[position], people) if position in seen else people
        return seen

    @cached_property
    def _rows(self) -> dict[int, Row]:
        answered = set(map(self.positions.get, self.histories.answered))
        order = list(filter(answered.__contains__, self._seen))
        if len(self.histories.seen) > 1 and len(order) <= LONG:
            order.sort(key=self._turn)
        amended: dict[int, dict[Who, Answer]] = {}
        for (who, row), answer in self.revisits.amended.items():
            amended.setdefault(self.positions[row], {})[who] = answer
        rows = dict(zip(order, self.reader.read(order, list(map(self._seen.__getitem__, order))), strict=True))
        return rows | {at: self.reader.amended(self._seen[at], own) for at, own in amended.items() if at in rows}

    @cached_property
    def _positions(self) -> Ints:
        return np.fromiter(self._rows, int)

    @cached_property
    def _records(self) -> np.ndarray:
        return self._unpacked(self._rows.values())

    def _unpacked(self, rows: Iterable[Row]) -> np.ndarray:
        return np.frombuffer(b"".join(map(attrgetter("record"), rows)), self.reader.record_type)

    def _turn(self, position: int) -> tuple[Any, ...]:
        """People's rows are dealt in turn, so that the order does not depend on who came first.

        That moves rows now and then, which a long job could not afford.
        """
        return min(
            (who is None, history.first - BLOCK * ceil(self.histories.seen[who] / BLOCK), who or "")
            for who, history in self._seen[position].items()
            if history.answer
        )

    def _answers(self, rows: list[Row], records: np.ndarray) -> Answers:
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

    def _weighed(self, rows: list[Row], records: np.ndarray) -> tuple[Floats, Floats]:
        numbers, labels = records["label"].copy(), self.reader.labels
        is_voted = len(self.people) > 1 and labels.classes
        weighed = is_voted and labels.weighed(numbers, self._by_person(rows, records, "label"), records["decided"])
        return weighed or (numbers, np.ones(len(rows)))

    def _by_person(self, rows: list[Row], records: np.ndarray, part: str) -> Floats:
        """People by rows: this part of each vote, or NaN."""
        votes = np.frombuffer(b"".join(map(attrgetter("votes"), rows)), self.reader.vote_type)
        people = pd.Index(map(self.reader.voter, self.people)).get_indexer(pd.Index(votes["voter"]))
        cast = np.full((len(self.people), len(rows), *votes[part].shape[1:]), np.nan)
        cast[people, np.repeat(np.arange(len(rows)), records["votes"])] = votes[part]
        return cast

    def _unrevised(self, rows: list[Row], steps: Ints) -> list[Row] | None:
        """The rows without their latest second looks, which reach the earlier fits only in batches."""
        if len(rows) <= (LONG if self.people[1:] else MANY - 1):
            return None
        revised = sorted((steps[place], place, row.opening) for place, row in enumerate(rows) if row.opening)
        latest = {place: opening for _, place, opening in revised[len(revised) // FEW * FEW :]}
        return [latest.get(place, row) for place, row in enumerate(rows)] if latest else None

    def _skipped(self) -> Ints:
        return np.fromiter(filterfalse(self._rows.__contains__, self._seen), int)

    def _duplicates(self, seen: Ints) -> dict[int, Ints]:
        """Each group goes to the first of its rows."""
        duplicates, taken = {}, set(seen.tolist())
        for position, rows in self.reader.prepared.duplicates.of(seen).items():
            if left := [row for row in rows.tolist() if row not in taken]:
                duplicates[position] = np.array(left)
                taken.update(left)
        return duplicates


def _latest(first: Mapping[Who, RowHistory], second: Mapping[Who, RowHistory]) -> Mapping[Who, RowHistory]:
    """For a row that merged journals have recorded twice."""
    both = sorted([*first.items(), *second.items()], key=lambda pair: pair[1].latest)
    return dict(both)
