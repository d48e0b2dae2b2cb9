"""What each person's steps on each row add up to."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeAlias

from msgspec import structs

from .ids import person_id
from .lines import Answer, Answers, Edit, NameChange, Revisit, Shown, Step
from .questions import Reason

Who: TypeAlias = str | None
"""A person's id. None is all of them, settling a row."""


class TakenStep(NamedTuple):
    """A step, with what the journal knows of its circumstances."""

    step: Step
    time: str
    """Never before that of the step that it followed."""
    shown: Shown | None
    """What its author had on screen."""
    asked: Mapping[str, Shown]
    """Those of its rows that the model had chosen: the one on screen, and any from a batch or an audit."""


@dataclass(frozen=True, eq=False)
class RowHistory:
    """One person's steps on one row. Steps go by their number."""

    first: int
    """How many rows that person had seen before."""
    answer: Answer | None = None
    """The latest, with the earlier answers to questions that it was not asked."""
    latest: int = 0
    changed: int = 0
    """The step since which the label has been the same."""
    shown: Shown | None = None
    """How the row was put to them when they first answered it."""
    confirmed: frozenset[str] = frozenset()
    corrections: int = 0
    visits: int = 0
    skipped: bool = False
    before: Mapping[str, "RowHistory"] = field(default_factory=dict)
    """By question, the history when that question was last revisited."""
    opening: "RowHistory | None" = None
    """The history after the first answer, once there is a second."""

    def after(self, answer: Answer | None, number: int, shown: Shown | None) -> "RowHistory":
        if answer is None:
            return replace(self, skipped=True)
        if self.answer is None:
            return RowHistory(self.first, answer, number, number, shown, visits=1)
        earlier = {} if answer.complete else self.answer.answers
        merged = structs.replace(answer, answers=earlier | answer.answers, note=answer.note or self.answer.note)
        same_answers = merged.answers == self.answer.answers
        is_same = answer.label == self.answer.label and (answer.label is not None or same_answers)
        changed = self.changed if is_same else number
        history = replace(self, answer=merged, latest=number, changed=changed, skipped=False)
        if any(then.latest == self.latest for then in self.before.values()):  # a change of mind is no slip
            return replace(history, confirmed=frozenset())
        old = _statements(self.answer)
        new = _statements(answer)
        twice = [name for name, value in new.items() if value is not None and old.get(name) is not None]
        same = {name for name in twice if old[name] == new[name]}
        return replace(
            history,
            confirmed=(self.confirmed - new.keys()) | same,
            corrections=self.corrections + (len(same) < len(twice)),
            visits=self.visits + 1,
            opening=self.opening or self,
        )

    def revisited(self, question: str, outdated: Iterable[str]) -> "RowHistory":
        if self.answer is None:
            return self
        blanks = dict.fromkeys(outdated)
        answer = Answer(self.answer.answers | blanks, note=self.answer.note) if blanks else self.answer
        history = replace(self, answer=answer, confirmed=self.confirmed - {question, "label"}, skipped=False)
        return replace(history, before={**self.before, question: history})

    def merged(self, change: NameChange) -> "RowHistory":
        """A merged class or tag has a yes if either part had one, and a no only if both had."""
        if self.answer is None:
            return self
        answers = dict(self.answer.answers)
        label = self.answer.label
        part = answers.pop(change.id, None)
        if change.into is not None and (part is not None or change.into in answers):
            whole = answers.get(change.into)
            answers[change.into] = True if part or whole else False if part is whole is False else None
        label = change.into if label == change.id else label
        return replace(self, answer=structs.replace(self.answer, answers=answers, label=label))


@dataclass(frozen=True, eq=False)
class Histories:
    rows: dict[str, Mapping[Who, RowHistory]] = field(default_factory=dict)
    """By row and person, in the order first seen. A row's mapping is replaced whenever it changes."""
    seen: Counter[Who] = field(default_factory=Counter)
    """How many rows each person has answered or skipped."""
    answered: set[str] = field(default_factory=set)
    reasons: dict[Reason, set[tuple[str, Who]]] = field(default_factory=dict)
    """The reasons given since the questions were last edited by hand, with the rows and people that stand by them."""
    revisited: set[tuple[Who, str]] = field(default_factory=set)
    """Who has changed their mind about which question."""
    steps: int = 0

    def after(self, steps: list[TakenStep]) -> "Histories":
        reasons = {reason: set(holders) for reason, holders in self.reasons.items()}
        copies = dict(self.rows), self.seen.copy(), set(self.answered), reasons, set(self.revisited)
        histories = Histories(*copies, self.steps + len(steps))
        for number, (step, _, _, asked) in enumerate(steps, self.steps + 1):
            match step:
                case Answers():
                    histories._answer(step, number, asked)
                case Revisit():
                    histories._revisit(step)
                case Edit():
                    histories._edit(step)
        return histories

    @property
    def matched(self) -> list[str]:
        """The rows that someone has called a match."""
        answers = ((row, history.answer) for row, people in self.rows.items() for history in people.values())
        return list(dict.fromkeys(row for row, answer in answers if answer and answer.label is True))

    def of(self, who: Who) -> dict[str, RowHistory]:
        return {row: people[who] for row, people in self.rows.items() if who in people}

    def _answer(self, step: Answers, number: int, asked: Mapping[str, Shown]) -> None:
        for entry in step.entries:
            who = None if entry.settles else person_id(step.by if entry.who is None else entry.who)
            people = self.rows.get(entry.row, {})
            history = people.get(who) or RowHistory(self.seen[who])
            self.seen[who] += who not in people
            self.rows[entry.row] = {**people, who: history.after(entry.answer, number, asked.get(entry.row))}
            if entry.answer is not None:
                self.answered.add(entry.row)
                self._restate((entry.row, who), history.answer.because if history.answer else (), entry.answer.because)

    def _restate(self, holder: tuple[str, Who], old: tuple[Reason, ...], new: tuple[Reason, ...]) -> None:
        for reason in new:
            self.reasons.setdefault(reason, set()).add(holder)
        for reason in self.reasons.keys() & (set(old) - set(new)):
            self.reasons[reason].discard(holder)
            if not self.reasons[reason]:
                del self.reasons[reason]

    def _revisit(self, step: Revisit) -> None:
        who = person_id(step.by)
        self.revisited.add((who, step.question))
        for row, history in self.of(who).items():
            self.rows[row] = {**self.rows[row], who: history.revisited(step.question, step.outdated.get(row, ()))}

    def _edit(self, step: Edit) -> None:
        if step.by_hand:
            self.reasons.clear()
        for change in (change for change in step.names if change.name is None):
            for row, people in self.rows.items():
                self.rows[row] = {who: history.merged(change) for who, history in people.items()}


def _statements(answer: Answer) -> dict[str, Any]:
    return {**answer.answers, "label": answer.label if answer.outright else None}
