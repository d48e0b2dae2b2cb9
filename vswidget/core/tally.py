"""From a job's histories to what holds for each row, and to the arrays that a method reads."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from ..engine.answers import BLOCK, FEW, LONG, MANY, Answers
from ..engine.arrays import Bools, Floats, Ints
from ..engine.caching import cached_property
from ..journal.histories import Histories, RowHistory, Who
from ..journal.lines import Answer, Shown
from .hints import Hint
from .labels import LabelType, Revisits
from .loading import Prepared
from .people import Consensus
from .training import Origin, TrainingSet

MOST_VISITS = 3  # whoever has gone back and forth so often will not be helped by another look


class Row(NamedTuple):
    """One answered row, as the arrays want it. The lists have an entry for each question that the method models."""

    consensus: Consensus
    label: float
    line: list[Any]
    """The answers, and then the label if it tells the model more than they do."""
    confirmed: list[bool]
    pointed: list[bool]
    corrections: int
    looks: int
    """Beyond each person's first."""
    shown: Shown | None
    origin: Origin | None
    settled: bool
    """A second look by this person would be wasted."""
    doubted: bool
    """The present questions do not explain this person's label."""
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

    @property
    def width(self) -> int:
        return 1 if self.prepared.method.joined else len(self.labels.parts)

    def read(self, position: int, histories: Mapping[Who, RowHistory], amended: Mapping[Who, Answer]) -> Row:
        if amended:
            return self._row(Consensus.of(histories, self.labels, amended))
        row = self._known.get(position)
        if row is None or row.consensus.histories is not histories:
            row = self._row(Consensus.of(histories, self.labels, {}))
            openings = {who: history.opening or history for who, history in histories.items() if history.answer}
            if self.prepared.method.incremental and sum(history.visits for history in histories.values()) > 1:
                first = min(openings, key=lambda who: openings[who].latest)
                row = row._replace(opening=self._row(Consensus.of({first: openings[first]}, self.labels, {})))
            self._known[position] = row
        return row

    def number(self, answer: Answer | None) -> float:
        return np.nan if answer is None or answer.label is None else self.labels.number(answer.label)

    def line(self, answer: Answer | None) -> list[Any]:
        if self.prepared.method.joined:
            return [self.number(answer), None]
        return self.labels.line(answer) if answer else [None] * (self.width + 1)

    def _row(self, consensus: Consensus) -> Row:
        answer, votes, joined = consensus.answer, consensus.votes, self.prepared.method.joined
        histories = {who: history for who, history in consensus.histories.items() if history.answer}
        names = {"label"} if consensus.settled else {name for who in votes for name in histories[who].confirmed}
        confirmed = [part in names or "label" in names for part in self.labels.parts]
        blamed = self.labels.blamed(answer) if getattr(self.prepared.method, "slip_rate", 0) else set()
        own, own_vote = histories.get(self.who), votes.get(self.who)
        shown = [history.shown for history in histories.values() if history.shown]
        looks = sum(history.visits - 1 + history.skipped for history in histories.values())
        return Row(
            consensus,
            self.number(answer),
            self.line(answer),
            confirmed=[all(confirmed) and ("label" in names or bool(confirmed))] if joined else confirmed,
            pointed=[False] if joined else [part in blamed for part in self.labels.parts],
            corrections=sum(history.corrections for history in histories.values()) + consensus.disputed,
            looks=looks + sum(later.why == "second look" for later in shown[1:]),
            shown=shown[0] if shown else None,
            origin=self._origin(consensus),
            # A dispute is for someone who is not part of it.
            settled=consensus.settled or bool(own and (own.skipped or own.visits > MOST_VISITS or len(votes) > 1)),
            doubted=bool(own and own_vote and not own.skipped and self.labels.in_doubt(own_vote)),
        )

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
        return {position: row.consensus for position, row in self._rows.items()}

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
        return [position for position, row in self._rows.items() if row.doubted]

    @cached_property
    def people(self) -> list[str]:
        """Those who have answered."""
        return sorted({who for consensus in self.answered.values() for who in consensus.opinions})

    @cached_property
    def training(self) -> TrainingSet:
        rows, labels, admits = list(self._rows.values()), self.reader.labels, self.reader.prepared.table.admits
        answers, unrevised, skipped = self._answers(rows), self._unrevised(rows), self._skipped()
        numbers, trust = self._weighed(rows)
        revisited = (self.positions[row] for row in self.revisits.queues.get(self.reader.who, ()))
        return TrainingSet(
            said={position: consensus.answer for position, consensus in self.answered.items()},
            answers=answers,
            unrevised=self._answers(unrevised) if unrevised else None,
            labels=numbers,
            skipped=skipped,
            revisits=sum(row.looks for row in rows),
            budget=self.budget,
            settled=np.array([row.settled for row in rows], bool) | ~admits[answers.positions],
            foreseen=np.array([row.shown and row.shown.chance for row in rows], float),
            reasons=tuple(row.shown.why if row.shown else "" for row in rows),
            notes=tuple(row.shown.notes if row.shown else {} for row in rows),
            trust=trust,
            classes=tuple(labels.classes.values()),
            class_ids=tuple(labels.classes),
            descriptions=tuple(self.reader.descriptions.get(id, "") for id in labels.classes),
            hints=tuple(hint for hint in self.reader.hints if hint.speaks.any()),
            focus=list(labels.classes).index(self.reader.focus) if self.reader.focus else None,
            unasked=self._unasked(rows),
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
        answered = [self.positions[row] for row in self.histories.answered if row in self.positions]
        order = list(filter(set(answered).__contains__, self._seen))
        if len(self.histories.seen) > 1 and len(order) <= LONG:
            order.sort(key=self._turn)
        amended: dict[int, dict[Who, Answer]] = {}
        for (who, row), answer in self.revisits.amended.items():
            amended.setdefault(self.positions[row], {})[who] = answer
        return {at: self.reader.read(at, self._seen[at], amended.get(at, {})) for at in order}

    def _turn(self, position: int) -> tuple[Any, ...]:
        """People's rows are dealt in turn, so that the order does not depend on who came first.

        That moves rows now and then, which a long job could not afford.
        """
        return min(
            (who is None, history.first - BLOCK * ceil(self.histories.seen[who] / BLOCK), who or "")
            for who, history in self._seen[position].items()
            if history.answer
        )

    def _answers(self, rows: list[Row]) -> Answers:
        def by_question(lines: list[list[Any]], dtype: type, extra: int = 0) -> np.ndarray:
            return np.array(lines, dtype).reshape(len(rows), self.reader.width + extra).T

        said, people = by_question([row.line for row in rows], float, 1), self.people if self.people[1:] else []
        ballots = np.full((len(people), *said.shape), np.nan)
        if people and (cast := self._votes(rows)):
            voters, columns, votes = cast
            lines = [
                rows[n].line if it is rows[n].consensus.answer else self.reader.line(it)
                for n, it in zip(columns, votes, strict=True)
            ]
            ballots[voters, :, columns] = np.array(lines, float)
        return Answers(
            np.array(list(self._rows), int),
            values=said[:-1],
            verdicts=said[-1],
            confirmed=by_question([row.confirmed for row in rows], bool),
            corrected=np.array([row.corrections for row in rows], int),
            pointed=by_question([row.pointed for row in rows], bool),
            ballots=ballots if people else None,
        )

    def _weighed(self, rows: list[Row]) -> tuple[Floats, Floats]:
        numbers = np.array([row.label for row in rows], float)
        if len(self.people) > 1 and self.reader.labels.classes:
            votes = np.full((len(self.people), len(rows)), np.nan)
            if cast := self._votes(rows):
                votes[cast[0], cast[1]] = list(map(self.reader.number, cast[2]))
            settled = np.array([row.consensus.settled for row in rows], bool)
            if weighed := self.reader.labels.weighed(numbers, votes, settled):
                return weighed
        return numbers, np.ones(len(rows))

    def _votes(self, rows: list[Row]) -> list[tuple[Any, ...]]:
        """Of each vote that a person has cast: their numbers, those of the rows, and the answers."""
        numbers = {who: number for number, who in enumerate(self.people)}
        votes = (
            (numbers[who], column, vote)
            for column, row in enumerate(rows)
            for who, vote in row.consensus.votes.items()
            if who is not None
        )
        return list(zip(*votes, strict=True))

    def _unasked(self, rows: list[Row]) -> Bools:
        labels = self.reader.labels
        if not labels.since:
            return np.zeros((len(rows), len(labels.classes)), bool)
        latest = [max(history.latest for history in row.consensus.histories.values()) for row in rows]
        return np.less.outer(latest, [labels.since.get(id, 0) for id in labels.classes])

    def _unrevised(self, rows: list[Row]) -> list[Row] | None:
        """The rows without their latest second looks, which reach the earlier fits only in batches."""
        revised = sorted(
            (max(history.latest for history in row.consensus.histories.values()), place, row.opening)
            for place, row in enumerate(rows if len(rows) > (LONG if self.people[1:] else MANY - 1) else ())
            if row.opening
        )
        latest = {place: opening for _, place, opening in revised[len(revised) // FEW * FEW :]}
        return [latest.get(place, row) for place, row in enumerate(rows)] if latest else None

    def _skipped(self) -> Ints:
        return np.array([position for position in self._seen if position not in self._rows], int)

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
