"""What people say about rows, and what their steps add up to."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from math import ceil
from typing import Any, NamedTuple, TypeAlias

from ..engine.answers import BLOCK
from ..engine.caching import cached_property
from .classes import Change, ClassNames, moved
from .format import Line

Said: TypeAlias = Mapping[str, bool | None]
Reason: TypeAlias = tuple[str, ...]
"""The names of the columns whose cells decide a label together."""
Who: TypeAlias = str | None
"""A person's name, which may be empty. None is all of them, settling a row."""


@dataclass(frozen=True)
class Answer:
    """What one person says about one row: an answer to each question, and the row's label."""

    answers: Said
    label: Any = None
    outright: bool = False
    """The label does not rest on the answers, so it holds whatever becomes of the questions."""
    because: tuple[Reason, ...] = ()
    excluded: tuple[Any, ...] = ()
    """The classes that the row is not."""

    @classmethod
    def of(cls, entry: Line) -> "Answer":
        because, excluded = tuple(map(tuple, entry.get("because", ()))), tuple(entry.get("excluded", ()))
        return cls(entry["answers"], entry["label"], entry.get("outright", False), because, excluded)

    def after(self, move: Change) -> "Answer":
        """A row is ruled out of a merged class only if it was ruled out of all its parts."""
        dropped = () if set(move["from"]) <= set(self.excluded) else move["from"]
        excluded = tuple(dict.fromkeys(moved(name, move) for name in self.excluded if name not in dropped))
        return replace(self, label=moved(self.label, move), excluded=excluded)

    def entry(self) -> Line:
        return {name: value for name, value in vars(self).items() if value or name in ("answers", "label")}


class Entry(NamedTuple):
    who: Who
    row: str
    answer: Answer | None
    """None is a skip."""


@dataclass(frozen=True, eq=False)
class Step:
    """What one undo takes back."""

    line: Line
    number: int
    entries: tuple[Entry, ...]

    @property
    def author(self) -> Who:
        return self.entries[0].who if self.entries else str(self.line["by"])


@dataclass(frozen=True, eq=False)
class RowHistory:
    """One person's steps on one row."""

    first: int
    """How many rows that person had seen before."""
    latest: int = 0
    """The number of the step that gave `answer`."""
    answer: Answer | None = None
    """The latest, with the earlier answers to questions that it was not asked."""
    confirmed: frozenset[str] = frozenset()
    corrections: int = 0
    visits: int = 0
    skipped: bool = False
    before: Mapping[str, "RowHistory"] = field(default_factory=dict)
    """By question, the history when that question was last revisited."""
    opening: "RowHistory | None" = None
    """The history after the first answer, once there is a second."""

    def after(self, answer: Answer | None, number: int) -> "RowHistory":
        if answer is None:
            return replace(self, skipped=True)
        if self.answer is None:
            return RowHistory(self.first, number, answer, visits=1)
        merged = replace(answer, answers={**self.answer.answers, **answer.answers})
        if any(earlier.latest == self.latest for earlier in self.before.values()):  # a change of mind is no slip
            return replace(self, latest=number, answer=merged, confirmed=frozenset(), skipped=False)
        old, new = _statements(self.answer), _statements(answer)
        twice = [name for name, value in new.items() if value is not None and old.get(name) is not None]
        same = {name for name in twice if old[name] == new[name]}
        confirmed, corrections = (self.confirmed - new.keys()) | same, self.corrections + (len(same) < len(twice))
        visits, opening = self.visits + 1, self.opening or self
        return RowHistory(self.first, number, merged, confirmed, corrections, visits, False, self.before, opening)

    def revisited(self, question: str, outdated: Iterable[str]) -> "RowHistory":
        """`outdated` are the questions whose answer an earlier change of mind had set aside, now for good."""
        if self.answer is None:
            return self
        blanks = dict.fromkeys(outdated)
        answer = Answer({**self.answer.answers, **blanks}) if blanks else self.answer
        history = replace(self, answer=answer, confirmed=self.confirmed - {question, "label"}, skipped=False)
        return replace(history, before={**self.before, question: history})


@dataclass(frozen=True)
class Histories:
    """By person and row, in the order first seen."""

    people: Mapping[Who, Mapping[str, RowHistory]] = field(default_factory=dict)
    names: ClassNames = field(default_factory=ClassNames)
    revisited: tuple[tuple[Who, str], ...] = ()
    """Who has changed their mind about which question."""

    def after(self, steps: Iterable[Step]) -> "Histories":
        people = {who: dict(rows) for who, rows in self.people.items()}
        names, revisited = self.names, dict.fromkeys(self.revisited)
        for step in steps:
            names = names.meeting(entry.answer.label for entry in step.entries if entry.answer)
            for who, row, answer in step.entries:
                rows = people.setdefault(who, {})
                rows[row] = (rows.get(row) or RowHistory(len(rows))).after(answer, step.number)
            if step.line["op"] == "revisit":
                question, outdated, rows = step.line["question"], step.line["outdated"], people.get(step.author, {})
                rows |= {row: history.revisited(question, outdated.get(row, ())) for row, history in rows.items()}
                revisited[step.author, question] = None
            elif step.line["op"] == "classes":
                names, change = names.after(step.line["change"]), step.line["change"]
                for rows in people.values() if "from" in change else ():
                    rows |= {row: replace(h, answer=h.answer.after(change)) for row, h in rows.items() if h.answer}
        return Histories(people, names, tuple(revisited))

    @cached_property
    def answered(self) -> dict[str, dict[Who, RowHistory]]:
        """By row and person. People's rows are dealt in turn, so the order does not depend on who came first."""
        given = [
            (who is None, history.first - BLOCK * ceil(len(rows) / BLOCK), who or "", row, who, history)
            for who, rows in self.people.items()
            for row, history in rows.items()
            if history.answer
        ]
        by_row: dict[str, dict[Who, RowHistory]] = {}
        for *_, row, who, history in sorted(given):
            by_row.setdefault(row, {})[who] = history
        return by_row

    def reasons(self, after: int = 0) -> Iterator[Reason]:
        """Those that stand, from the steps after that one."""
        histories = (history for people in self.answered.values() for history in people.values())
        return (reason for h in histories if h.answer and h.latest > after for reason in h.answer.because)


def _statements(answer: Answer) -> dict[str, Any]:
    return {**answer.answers, "label": answer.label if answer.outright else None}
