"""Whether two records are the same thing, with the fields that decide it."""

from collections.abc import Mapping
from typing import Any

from ...core.labels import YesOrNo, yes_or_no
from ...journal.lines import Answer
from ...journal.questions import QuestionSet, Reason
from ...journal.state import JobState
from ...table.questions import DEFAULT_WORDING


class PairLabels(YesOrNo):
    def __init__(self, saved: JobState, questions: QuestionSet, listed: Mapping[str, Any]) -> None:
        super().__init__(saved, questions, listed)
        self.parts = ["label", *questions.ids]

    def parse(self, given: Any, because: tuple[Reason, ...] = ()) -> Answer:
        if isinstance(given, Mapping) and given.keys() <= {"label", DEFAULT_WORDING}:
            given = next(iter(given.values()), None)
        if (label := yes_or_no(given)) is None and because:
            raise ValueError("because= says why two rows are or are not the same, so it needs a yes or a no.")
        return Answer(label=label, outright=True, because=because, complete=True)

    def translated(self, answer: Answer, theirs: Any) -> Answer:
        return answer

    def line(self, answer: Answer) -> list[Any]:
        """The reasons go beside the label, so that other reasons give another fit."""
        holders = set(map(self.questions.holder, answer.because))
        return [answer.label, *(answer.label if id in holders else None for id in self.questions.ids), None]
