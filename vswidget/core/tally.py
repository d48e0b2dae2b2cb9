"""From what stands for each row to the arrays that a method reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..engine.answers import FEW, MANY, Answers
from ..engine.arrays import Floats, Ints
from ..engine.caching import cached_property
from ..engine.reliability import weigh_classes
from ..journal.answers import Answer, Histories, Who
from ..journal.people import Standing
from ..journal.reading import Reader
from ..journal.saved_job import Shown
from .classes import Declared
from .revisits import Revisits
from .rows import Row, Rows
from .situation import Origin, Situation
from .stage import Stage


@dataclass(frozen=True, eq=False)
class Tally:
    """A job's histories, as one person sees them on one table."""

    histories: Histories
    places: Mapping[str, int]
    """By the journal's id, the position in the whole table."""
    asked: Mapping[str, Mapping[str, Shown]]
    reader: Reader
    rows: Rows
    stage: Stage
    by: str
    budget: int
    declared: Declared | None

    @cached_property
    def positions(self) -> Mapping[str, int]:
        return self.places

    @cached_property
    def revisits(self) -> Revisits:
        if not self.histories.revisited:
            return Revisits()
        rows = self.stage.questions.rows(self.stage.table.values)
        return Revisits.of(self.histories, self.reader, rows, self.positions)

    @cached_property
    def standings(self) -> dict[int, Standing]:
        """By position in the whole table."""
        return {self.places[id]: row.standing for id, row in self._by_id.items() if id in self.places}

    @cached_property
    def inside(self) -> dict[int, Standing]:
        return {self.positions[row]: self._by_id[row].standing for row in self._ids}

    @cached_property
    def doubted(self) -> list[int]:
        """This person's rows whose label the present questions do not explain."""
        return [self.positions[row] for row in self._ids if self._by_id[row].doubted]

    @cached_property
    def situation(self) -> Situation:
        rows, names = self.inside, self.histories.names.with_declared(self.declared or ()) if self.reader.sorts else ()
        each, people, skipped = [self._by_id[row] for row in self._ids], _people(self.histories), self._skipped()
        answers = _as_answers(list(rows), each, self.rows, [] if self.reader.sorts else people)
        unrevised = _unrevised(each)
        shown = [list(self.asked.get(row, {}).values()) for row in self._ids]
        first = [times[0] if times else None for times in shown]
        looks = sum(row.looks for row in each) + sum(s.why == "second look" for times in shown for s in times[1:])
        labels, trust = _labels(rows, names, people)
        review = [*self.doubted, *(self.positions[row] for row in self.revisits.queues.get(self.by, ()))]
        return Situation(
            said={row: self.as_given(standing.answer) for row, standing in rows.items()},
            answers=answers,
            unrevised=_as_answers(list(rows), unrevised, self.rows, people) if unrevised else None,
            labels=labels,
            skipped=skipped,
            revisits=looks,
            budget=self.budget,
            settled=np.array([row.settled for row in each], bool),
            foreseen=np.array([shown and shown.chance for shown in first], float),
            reasons=tuple(shown.why if shown else "" for shown in first),
            notes=tuple(shown.notes if shown else {} for shown in first),
            trust=trust,
            classes=tuple(map(self.given_name, names)),
            review=np.array(list(dict.fromkeys(review)), int),
            origins={row: origin for row, standing in rows.items() if (origin := self._origin(standing))},
            twins=self._twins(np.concatenate([answers.positions[~np.isnan(labels)], answers.positions, skipped])),
        )

    def given_name(self, name: Any) -> Any:
        return (self.declared or {}).get(name, name)

    def as_given(self, answer: Answer) -> Answer:
        """With the user's own values for the classes."""
        if not self.declared:
            return answer
        excluded = tuple(map(self.given_name, answer.excluded))
        return replace(answer, label=self.given_name(answer.label), excluded=excluded)

    @cached_property
    def _by_id(self) -> dict[str, Row]:
        return self.rows.of(self.histories.answered, self.revisits.amended)

    @cached_property
    def _ids(self) -> list[str]:
        return [row for row in self._by_id if row in self.positions]

    def _origin(self, standing: Standing) -> Origin | None:
        if standing.disputed:
            return "disputed"
        if (own := standing.votes.get(self.by)) is not None and own.label == standing.answer.label:
            return None
        return "settled" if None in standing.votes else "colleague"

    def _skipped(self) -> Ints:
        people = self.histories.people
        rows = (row for who in sorted(people, key=str) for row, history in people[who].items() if history.skipped)
        unanswered = (row for row in dict.fromkeys(rows) if row in self.positions and row not in self._by_id)
        return np.array([self.positions[row] for row in unanswered], int)

    def _twins(self, seen: Ints) -> dict[int, Ints]:
        """Each group goes to the first of its rows."""
        twins, taken = {}, set(seen.tolist())
        for position, rows in self.stage.twins.of(seen).items():
            if left := [row for row in rows.tolist() if row not in taken]:
                twins[position] = np.array(left)
                taken.update(left)
        return twins


def _labels(rows: Mapping[int, Standing], classes: Sequence[Any], people: list[Who]) -> tuple[Floats, Floats]:
    """The labels as numbers, and how far to trust each."""
    numbers = {name: number for number, name in enumerate(classes or (False, True))}
    labels = np.array([numbers.get(s.answer.label) for s in rows.values()], float)
    if not classes or not people:
        return labels, np.ones(len(labels))
    votes = [[numbers.get(s.votes[who].label) if who in s.votes else None for s in rows.values()] for who in people]
    weighed, trust = weigh_classes(np.array(votes, float), len(classes))
    settled = np.array([None in standing.votes for standing in rows.values()], bool)
    return np.where(settled, labels, weighed), np.where(settled, 1, trust)


def _as_answers(positions: list[int], each: list[Row], rows: Rows, people: list[Who]) -> Answers:
    def by_question(lines: list[list[Any]], dtype: type, extra: int = 0) -> np.ndarray:
        return np.array(lines, dtype).reshape(len(each), rows.width + extra).T

    said = by_question([row.line for row in each], float, 1)
    ballots = [by_question([rows.line(row.standing.votes.get(who)) for row in each], float, 1) for who in people]
    return Answers(
        np.array(positions, int),
        values=said[:-1],
        verdicts=said[-1],
        confirmed=by_question([row.confirmed for row in each], bool),
        corrected=np.array([row.corrections for row in each], int),
        pointed=by_question([row.pointed for row in each], bool),
        ballots=np.array(ballots) if ballots else None,
    )


def _unrevised(each: list[Row]) -> list[Row] | None:
    """The rows without their latest second looks, which reach the earlier fits only in batches."""
    revised = sorted(
        (max(history.latest for history in row.standing.histories.values()), place, row.opening)
        for place, row in enumerate(each if len(each) >= MANY else ())
        if row.opening
    )
    latest = {place: opening for _, place, opening in revised[len(revised) // FEW * FEW :]}
    return [latest.get(place, row) for place, row in enumerate(each)] if latest else None


def _people(histories: Histories) -> list[Who]:
    """Those who have answered, if there are several."""
    people = [who for who, rows in histories.people.items() if who is not None and any(h.answer for h in rows.values())]
    return [*sorted(people)] if people[1:] else []
