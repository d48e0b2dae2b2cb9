"""From what stands for each row to the arrays that a method reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..engine.answers import Answers
from ..engine.arrays import Bools, Floats, Ints
from ..engine.reliability import weigh_classes
from ..journal.answers import Answer, Histories, Who
from ..journal.people import Standing, standings
from ..journal.reading import Reader
from ..journal.saved_job import Shown
from ..methods.method import Method
from ..methods.situation import Situation
from .classes import Declared
from .revisits import Revisits
from .stage import Stage

MOST_VISITS = 3  # whoever has gone back and forth so often will not be helped by another look


@dataclass(frozen=True, eq=False)
class Tally:
    """A job's histories, as one person sees them on one table."""

    histories: Histories
    places: Mapping[str, int]
    """By the journal's id, the position in the whole table."""
    asked: Mapping[str, Mapping[str, Shown]]
    reader: Reader
    stage: Stage
    by: str
    budget: int
    declared: Declared | None

    @cached_property
    def positions(self) -> Mapping[str, int]:
        """By the journal's id, the position among the rows inside the limits."""
        table = self.stage.table
        if not table.limits:
            return self.places
        return {row: at for row, place in self.places.items() if (at := table.from_whole(place)) is not None}

    @cached_property
    def revisits(self) -> Revisits:
        if not self.histories.revisited:
            return Revisits()
        rows = self.stage.questions.rows(self.stage.table.values)
        return Revisits.of(self.histories, self.reader, rows, self.positions)

    @cached_property
    def standings(self) -> dict[int, Standing]:
        """By position in the whole table."""
        return {self.places[row]: standing for row, standing in self._by_id.items() if row in self.places}

    @cached_property
    def inside(self) -> dict[int, Standing]:
        return {self.positions[row]: self._by_id[row] for row in self._ids}

    @cached_property
    def doubted(self) -> list[int]:
        """This person's rows whose label the present questions do not explain."""
        own = ((row, s) for row, s in self.inside.items() if self.by in s.votes and not s.histories[self.by].skipped)
        return [row for row, standing in own if self.reader.in_doubt(standing.votes[self.by])]

    @cached_property
    def situation(self) -> Situation:
        rows, names = self.inside, self.histories.names.with_declared(self.declared or ()) if self.reader.sorts else ()
        answers, skipped = _as_answers(rows, self.reader, self.stage.method), self._skipped()
        first = [next(iter(self.asked.get(row, {}).values()), None) for row in self._ids]
        looks = sum(h.visits - 1 + h.skipped for standing in rows.values() for h in standing.histories.values())
        looks += sum(s.why == "second look" for row in self._ids for s in list(self.asked.get(row, {}).values())[1:])
        labels, trust = _labels(rows, names)
        review = [*self.doubted, *(self.positions[row] for row in self.revisits.queues.get(self.by, ()))]
        return Situation(
            said={row: self.as_given(standing.answer) for row, standing in rows.items()},
            answers=answers,
            labels=labels,
            skipped=skipped,
            revisits=looks,
            budget=self.budget,
            settled=np.array([_is_settled(standing, self.by) for standing in rows.values()], bool),
            foreseen=np.array([shown and shown.chance for shown in first], float),
            reasons=tuple(shown.why if shown else "" for shown in first),
            trust=trust,
            classes=tuple(map(self.given_name, names)),
            review=np.array(list(dict.fromkeys(review)), int),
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
    def _by_id(self) -> dict[str, Standing]:
        return standings(self.histories, self.reader, self.revisits.amended)

    @cached_property
    def _ids(self) -> list[str]:
        return [row for row in self._by_id if row in self.positions]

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


def _labels(rows: Mapping[int, Standing], classes: Sequence[Any]) -> tuple[Floats, Floats]:
    """The labels as numbers, and how far to trust each."""
    numbers = {name: number for number, name in enumerate(classes or (False, True))}
    labels, people = np.array([numbers.get(s.answer.label) for s in rows.values()], float), _people(rows)
    if not classes or not people[1:]:
        return labels, np.ones(len(labels))
    votes = [[numbers.get(s.votes[who].label) if who in s.votes else None for s in rows.values()] for who in people]
    weighed, trust = weigh_classes(np.array(votes, float), len(classes))
    settled = np.array([None in standing.votes for standing in rows.values()], bool)
    return np.where(settled, labels, weighed), np.where(settled, 1, trust)


def _as_answers(rows: Mapping[int, Standing], reader: Reader, method: Method) -> Answers:
    joined = method.joined  # there is one question, and its answer is the label
    people = [] if reader.sorts or len(people := _people(rows)) < 2 else people
    width = 2 if joined else len(reader.wordings) + 1

    def lines(answers: Sequence[Answer | None]) -> Floats:
        cells = [[None] * width if answer is None else _line(answer, reader, joined) for answer in answers]
        return np.array(cells, float).reshape(len(answers), width).T

    said = lines([standing.answer for standing in rows.values()])
    confirmed: Bools = np.zeros(said[:-1].shape, bool)
    pointed = confirmed.copy()
    for row, (answer, votes, histories) in enumerate(rows.values()):
        names = {"label"} if None in votes else {name for who in votes for name in histories[who].confirmed}
        if names:
            each = [name in names or "label" in names for name in reader.names.values()]
            confirmed[:, row] = all(each) and ("label" in names or bool(each)) if joined else each
        if answer.because and answer.label is False and method.slip_rate and not joined:
            holders = {reader.outline.holder(reason) for reason in answer.because}
            pointed[:, row] = [wording in holders for wording in reader.wordings]
    corrected = np.array([sum(h.corrections for h in s.histories.values()) + _disputed(s) for s in rows.values()], int)
    ballots = [lines([standing.votes.get(who) for standing in rows.values()]) for who in people]
    answers = Answers(np.array(list(rows), int), said[:-1], said[-1], confirmed, corrected, pointed)
    return replace(answers, ballots=np.array(ballots)) if ballots else answers


def _people(rows: Mapping[int, Standing]) -> list[Who]:
    return [*sorted({who for standing in rows.values() for who in standing.histories if who is not None})]


def _is_settled(standing: Standing, who: str) -> bool:
    """Whether a second look by this person would be wasted. A dispute is for someone who is not part of it."""
    own = standing.histories.get(who)
    return None in standing.votes or bool(own and (own.skipped or own.visits > MOST_VISITS or len(standing.votes) > 1))


def _disputed(standing: Standing) -> bool:
    return len(standing.votes) > 1 and len({vote.label for vote in standing.votes.values()} - {None}) > 1


def _line(answer: Answer, reader: Reader, joined: bool) -> list[bool | None]:
    """The answers, and then the label if it tells the model more than they do."""
    if joined:
        return [None if reader.sorts else answer.label, None]
    # A no that rested on a question since removed says nothing about the others.
    telling = reader.explained(answer) is None and (answer.outright or answer.label)
    return [*answer.answers.values(), answer.label if telling else None]
