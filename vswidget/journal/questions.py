"""A job's questions as the journal keeps them. Columns are names here, so no table is needed."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from ..table import capacity
from ..table.combine import Combine
from ..table.questions import DEFAULT_WORDING, REST_WORDING
from .ids import content_id, unused

Reason: TypeAlias = tuple[str, ...]
"""The names of the columns whose cells decide a label together."""


class SavedQuestion(Struct, frozen=True, omit_defaults=True):
    id: str
    wording: str
    columns: tuple[str, ...] | None
    """None is all the usable columns that no other question has."""
    continues: tuple[str, ...] = ()
    """The questions that were merged or split to make it."""
    shared: tuple[str, ...] = ()
    """Those of them that went to other questions too."""
    decisive: bool | None = None
    """The answer to one of them that then settled a label alone."""

    @property
    def is_hidden(self) -> bool:
        return self.wording == REST_WORDING and self.columns is None


class QuestionSet(Struct, frozen=True):
    questions: tuple[SavedQuestion, ...]
    combine: Any
    """As `combine=`, with ids for the wordings."""

    @classmethod
    def of(cls, questions: Sequence[SavedQuestion], logic: Combine) -> "QuestionSet":
        combine = logic.spec([question.id for question in questions])
        return cls(tuple(questions), json.loads(json.dumps(combine)))  # as it will be read back

    @property
    def ids(self) -> list[str]:
        return [question.id for question in self.questions]

    @property
    def logic(self) -> Combine:
        return Combine.parse(self.combine, self.ids)

    @property
    def visible(self) -> list[SavedQuestion]:
        return [question for question in self.questions if not question.is_hidden]

    @property
    def columns(self) -> list[str]:
        """Those that a question names."""
        return list(dict.fromkeys(name for question in self.questions for name in question.columns or ()))

    @property
    def is_open(self) -> bool:
        """The user judges whole rows, and what no question explains goes to a model over the other columns."""
        return self.is_plain or any(question.is_hidden for question in self.questions)

    @property
    def is_plain(self) -> bool:
        """No set-up: one question about all the columns."""
        first = self.questions[0]
        is_default = first.wording == DEFAULT_WORDING and first.columns is None
        return is_default and len(self.questions) == 1 and self.combine == "all"

    def holder(self, reason: Reason) -> str | None:
        """The id of the smallest question that has all of a reason's columns."""
        fitting = [question for question in self.questions if set(reason) <= set(question.columns or ())]
        return min(fitting, key=lambda question: len(question.columns or ())).id if fitting else None

    def asks_the_same(self, other: "QuestionSet") -> bool:
        """Apart from the wording."""
        mine, theirs = ([(question.id, question.columns) for question in side.questions] for side in (self, other))
        return mine == theirs and self.combine == other.combine

    def grown(self, reasons: Iterable[Reason], most: int = capacity.MAX_QUESTIONS) -> "QuestionSet":
        """With a question for each reason that none holds, where a match must pass them all."""
        if self.combine != "all" and not (isinstance(self.combine, list) and self.combine[0] == "all"):
            return self
        kept = [] if self.is_plain else self.visible
        wordings = {question.wording for question in kept}
        ids = {question.id for question in kept}
        groups = _widest([reason for reason in reasons if self.holder(reason) is None])
        rest = [REST] if self.is_open else []
        new: list[SavedQuestion] = []
        for group in groups:
            if (wording := wording_for(group)) not in wordings and len(kept) + len(new) + len(rest) < most:
                new.append(SavedQuestion(unused(question_id(wording), ids), wording, group))
        if not new:
            return self
        combine = "all" if self.combine == "all" else [*self.combine, *(question.id for question in new)]
        return QuestionSet((*kept, *new, *rest), combine)


def question_id(first_wording: str) -> str:
    return content_id("q", first_wording)[:9]


def wording_for(reason: Reason) -> str:
    return f"{' with '.join(reason)} OK?"


REST = SavedQuestion(question_id(REST_WORDING), REST_WORDING, None)
NO_SET_UP = QuestionSet((SavedQuestion(question_id(DEFAULT_WORDING), DEFAULT_WORDING, None),), "all")

Wanted: TypeAlias = Mapping[str, Sequence[str] | None]
"""Columns by wording, as a call gives them."""
Continues: TypeAlias = Mapping[str, Sequence[str]]
"""For each new wording, the ids of the questions whose answers it takes."""


def identified(
    wanted: Wanted, combine: Any, earlier: Collection[SavedQuestion], continues: Continues | None = None
) -> QuestionSet:
    """Gives ids to a call's questions. `earlier` has every question that the job has had, the latest last.

    A question keeps the id that its wording has had, unless `continues` says where its answers come from.
    """
    logic = Combine.parse(combine, list(wanted))
    continues = continues or {}
    by_id = {question.id: question for question in earlier}
    by_wording = {question.wording: question.id for question in earlier}
    # One that grew from a reason and was merged at once is known only as another's source.
    taken = {*by_id, *(id for question in earlier for id in question.continues)}
    uses = [id for ids in continues.values() for id in ids]
    decisive = {"all": False, "any": True}.get(str(logic.spec(list(wanted))))
    questions: list[SavedQuestion] = []
    for wording, names in wanted.items():
        columns = None if names is None else tuple(names)
        given = {question.id for question in questions}
        if wording in continues:
            sources = tuple(continues[wording])
        else:
            sources = tuple({by_wording.get(wording, "")} - {"", *uses, *given})
        shared = tuple(id for id in sources if uses.count(id) > 1)
        if len(sources) == 1 and not shared:
            questions.append(replace(by_id[sources[0]], wording=wording, columns=columns))
        else:
            id = unused(question_id(wording), {*taken, *given})
            questions.append(SavedQuestion(id, wording, columns, sources, shared, decisive if sources else None))
    return QuestionSet.of(questions, logic)


def _widest(reasons: Iterable[Reason]) -> list[Reason]:
    """Without those inside another: "price" joins "price with beds", whichever came first."""
    groups: list[Reason] = []
    for reason in reasons:
        if not any(set(reason) <= set(group) for group in groups):
            place = next((n for n, group in enumerate(groups) if set(group) < set(reason)), len(groups))
            groups = [*groups[:place], reason, *(group for group in groups[place:] if not set(group) < set(reason))]
    return groups
