"""Yes or no: answers to questions, and the label that they come to."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import pandas as pd
from msgspec.structs import replace

from ...core.labels import LabelType, Revisits, YesOrNo, yes_or_no
from ...engine.factvs import Rows
from ...journal.histories import Histories
from ...journal.ids import folded
from ...journal.lines import Answer
from ...journal.questions import NO_SET_UP, REST, QuestionSet, Reason, wording_for
from ...journal.state import JobState
from ...table.names import unknown
from ...table.questions import DEFAULT_WORDING
from .revisits import after_revisits


class MatchLabels(YesOrNo):
    """A label stands until the user changes it, even where the questions no longer explain it."""

    def __init__(self, saved: JobState, questions: QuestionSet, listed: Mapping[str, Any]) -> None:
        super().__init__(saved, questions, listed)
        self.parts = questions.ids
        self.wordings = {question.id: question.wording for question in questions.visible}
        self.toggles = [] if questions.is_plain else list(self.wordings)
        """With no set-up, the one question is the label itself."""
        every = [*saved.every_question, *questions.questions]
        self._saved = {question.id: question for question in every}
        self._ids = {question.wording: question.id for question in every if question.id in self.parts}
        self._label, self._implied = cache(questions.logic.label), cache(questions.logic.implied)

    def question(self, wording: str) -> str:
        if wording not in self._ids:
            raise ValueError(unknown("question", wording, self.wordings.values()))
        return self._ids[wording]

    def parse(self, given: Any, because: tuple[Reason, ...] = ()) -> Answer:
        """A mapping from wording to answer, which may hold "label" too, or a bare label."""
        named, is_open = (
            dict(given) if isinstance(given, Mapping | pd.Series) else {"label": given},
            self.questions.is_open,
        )
        if is_open and DEFAULT_WORDING in named.keys() - self._ids.keys():  # the one question, before reasons split it
            named.setdefault("label", named.pop(DEFAULT_WORDING))
        said = {self.question(name): yes_or_no(value) for name, value in named.items() if name != "label"}
        answers, label = {id: said.get(id) for id in self.parts}, yes_or_no(named.get("label"))
        explained = self.explained(Answer(answers))
        if label is not None and explained not in (None, label):
            raise ValueError(f"The label is {label}, but the answers make it {explained}.")
        if is_open and "label" not in named and REST.id not in said and all(answers[id] for id in self.wordings):
            label = True  # there is nothing else to object to
        label = label if explained is None else explained
        if because and label is None:
            raise ValueError("because= says why a row is or is not a match, so it needs a yes or a no.")
        reasons = self._objections(answers, because) if label is False else because
        answer = Answer(answers, label, label is not None and (explained is None or is_open), reasons)
        # A no for a reason that no question holds yet implies nothing about those that there are.
        return answer if label is False and not all(map(self.questions.holder, reasons)) else self.present(answer)

    def parse_import(self, cells: Mapping[str, Any]) -> Answer:
        return self.parse({"label": None, **cells})  # or yes to every visible question would count as a match

    def heading(self, column: str) -> str | None:
        id = next((id for wording, id in self._ids.items() if folded(wording) == folded(column)), None)
        return self._saved[id].wording if id else super().heading(column)

    def translated(self, answer: Answer, theirs: LabelType) -> Answer:
        assert isinstance(theirs, MatchLabels)
        ours = {id: self._ids.get(wording) for wording, id in theirs._ids.items() if wording in self._ids}
        answers = {ours[id]: said for id, said in answer.answers.items() if id in ours and id != NO_SET_UP.ids[0]}
        outright = answer.outright or self.questions.is_open or len(ours) < len(theirs.parts)
        return self.present(
            Answer({str(id): said for id, said in answers.items()}, answer.label, outright, answer.because)
        )

    def present(self, answer: Answer) -> Answer:
        answers, outright = {}, answer.outright
        for id in self.parts:
            answers[id], was_lost = self._inherited(id, answer.answers)
            outright |= was_lost
        for reason in answer.because if answer.label is not None else ():
            if (holder := self.questions.holder(reason)) and answers[holder] is None:
                answers[holder] = self.deciding(holder, bool(answer.label))
        explained = self._label(tuple(answers.values()))
        if outright and explained is None and answer.label is not None:
            implied = zip(answers.items(), self._implied(bool(answer.label)), strict=True)
            answers = {id: fixed if said is None else said for (id, said), fixed in implied}
        return replace(
            answer, answers=answers, label=explained if answer.label is None else answer.label, outright=outright
        )

    def overlaid(self, old: Answer, new: Answer) -> Answer:
        """What the import leaves blank stays, unless it contradicts the rest."""
        answers = {id: old.answers[id] if said is None else said for id, said in new.answers.items()}
        explained = self.explained(Answer(answers))
        if new.label is not None and explained not in (None, new.label):
            return new
        label = next((label for label in (new.label, explained) if label is not None), old.label)
        reasons = tuple(dict.fromkeys([*old.because * (label == old.label), *new.because]))
        if (answers, label, reasons) == (old.answers, old.label, old.because):
            return old
        return Answer(answers, label, new.outright or (old.outright and label == old.label), reasons)

    def frame(self, answers: Iterable[Answer], index: pd.Index) -> pd.DataFrame:
        cells = [[*(answer.answers[id] for id in self.wordings), answer.label] for answer in answers]
        return pd.DataFrame(cells, index, [*self.wordings.values(), "label"], object).astype("boolean")

    def line(self, answer: Answer) -> list[Any]:
        # A no that rested on a question since removed says nothing about the others.
        telling = self.explained(answer) is None and (answer.outright or answer.label)
        return [*answer.answers.values(), answer.label if telling else None]

    def blamed(self, answer: Answer) -> set[str | None]:
        return set(map(self.questions.holder, answer.because if answer.label is False else ()))

    def in_doubt(self, answer: Answer) -> bool:
        explained = self.explained(answer)
        return explained != answer.label and (explained is not None or not answer.outright)

    def revisits(self, histories: Histories, rows: Rows, positions: Mapping[str, int]) -> Revisits:
        return after_revisits(self, histories, rows, positions)

    def explained(self, answer: Answer) -> bool | None:
        """The label that the answers alone give."""
        return self._label(tuple(answer.answers.values()))

    def deciding(self, question: str, label: bool) -> bool | None:
        """The answer to one question that would give this label alone."""
        for said in (True, False):
            if self._label(tuple(said if id == question else None for id in self.parts)) == label:
                return said
        return None

    def without(self, answer: Answer, question: str) -> Answer:
        answers = {**answer.answers, question: None}
        because = tuple(reason for reason in answer.because if self.questions.holder(reason) != question)
        return Answer(answers, self._label(tuple(answers.values())), because=because)

    def _inherited(self, id: str, answers: Mapping[str, bool | None]) -> tuple[bool | None, bool]:
        """A question's answer, and whether one was lost when it was merged or split from others.

        Under "all", one no makes a merged question no, and only a yes holds for each part of a split one.
        """
        question = self._saved.get(id)
        if id in answers or question is None or not question.continues:
            return answers.get(id), False
        inherited = {old: self._inherited(old, answers) for old in question.continues}
        said, decisive = {old: value for old, (value, _) in inherited.items()}, question.decisive
        if decisive is not None and any(value is decisive for old, value in said.items() if old not in question.shared):
            return decisive, False
        if decisive is not None and all(value is (not decisive) for value in said.values()):
            return not decisive, False
        return None, any(value is not None or was_lost for value, was_lost in inherited.values())

    def _objections(self, answers: Mapping[str, bool | None], because: tuple[Reason, ...]) -> tuple[Reason, ...]:
        """A no to a grown question is a reason too, so that it outlives the question's growing further."""
        for reason in because:
            if (holder := self.questions.holder(reason)) and answers[holder] not in (
                None,
                self.deciding(holder, False),
            ):
                wording = self.wordings[holder]
                raise ValueError(f"because= names {', '.join(reason)}, but the answer to {wording!r} has no objection.")
        failed = (question for question in self.questions.questions if answers[question.id] is False)
        grown = (q.columns for q in failed if q.columns and q.wording == wording_for(q.columns))
        return tuple(dict.fromkeys([*because, *grown]))
