"""What was said about a row, under the present questions."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from ..table.combine import Combine
from .answers import Answer, RowHistory
from .reasons import NO_SET_UP, Outline
from .saved_job import SavedJob


class Reader:
    """A label stands until the user changes it, even where the questions no longer explain it."""

    sorts = False
    """Whether labels are classes."""

    def __init__(self, outline: Outline, renamed: Mapping[str, str]) -> None:
        self.outline, self.wordings = outline, list(outline.columns)
        self.visible = outline.visible
        self.toggles = [] if outline == NO_SET_UP else self.visible
        """With no set-up, the one question is the label itself."""
        self.combine = Combine.parse(outline.combine, self.wordings)
        self.names = {w: w if renamed.get(w) in (None, *self.wordings) else renamed[w] for w in self.wordings}
        """Each wording in the journal. A renamed question still answers to its old wording."""
        self._label, self._implied = cache(self.combine.label), cache(self.combine.implied)

    def read(self, history: RowHistory) -> Answer:
        """With an answer to each present question."""
        return self.present(history.answer or Answer({}))

    def present(self, answer: Answer) -> Answer:
        answers = {wording: answer.answers.get(name) for wording, name in self.names.items()}
        for reason in answer.because if answer.label is not None else ():
            if (wording := self.outline.holder(reason)) and answers[wording] is None:
                answers[wording] = self.deciding(wording, answer.label)
        settled = self._label(tuple(answers.values()))
        if answer.outright and settled is None and answer.label is not None:
            implied = zip(answers.items(), self._implied(answer.label), strict=True)
            answers = {wording: fixed if said is None else said for (wording, said), fixed in implied}
        return replace(answer, answers=answers, label=settled if answer.label is None else answer.label)

    def stored(self, answer: Answer) -> Answer:
        return replace(answer, answers={self.names[wording]: said for wording, said in answer.answers.items()})

    def without(self, answer: Answer, wording: str) -> Answer:
        answers = {**answer.answers, wording: None}
        because = tuple(reason for reason in answer.because if self.outline.holder(reason) != wording)
        return Answer(answers, self._label(tuple(answers.values())), because=because)

    def explained(self, answer: Answer) -> bool | None:
        """The label that the answers alone give."""
        return self._label(tuple(answer.answers.values()))

    def in_doubt(self, answer: Answer) -> bool:
        """An edit of the questions may have overturned this label."""
        explained = self.explained(answer)
        return explained != answer.label and (explained is not None or not answer.outright)

    def deciding(self, wording: str, label: bool) -> bool | None:
        """The answer to one question that would give this label alone."""
        alone = ((said, tuple(said if other == wording else None for other in self.wordings)) for said in (True, False))
        return next((said for said, answers in alone if self._label(answers) == label), None)


class ClassReader(Reader):
    """The questions only name the columns to learn from."""

    sorts = True

    def __init__(self, outline: Outline, renamed: Mapping[str, str]) -> None:
        super().__init__(outline, renamed)
        self.wordings, self.visible, self.toggles, self.names = [], [], [], {}

    def present(self, answer: Answer) -> Answer:
        return answer

    def in_doubt(self, answer: Answer) -> bool:
        return False


def reader_for(job: SavedJob, outline: Outline) -> Reader:
    return (ClassReader if job.target == "class" else Reader)(outline, job.renamed)
