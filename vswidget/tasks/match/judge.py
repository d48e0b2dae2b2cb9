"""A model of matches, as an explanation sees it."""

import numpy as np

from ...engine.arrays import Floats, Ints
from ...engine.factvs import Rows, hinges
from ...table.display import percent
from ...table.questions import REST_WORDING, Question
from .snapshot import Snapshot


class MatchJudge:
    outside = 0

    def __init__(self, snapshot: Snapshot, threshold: float | None) -> None:
        self.questions, self._model = snapshot.questions, snapshot.model_at(threshold)
        self.said = dict(zip(snapshot.labeled.tolist(), snapshot.labeled_as.astype(int).tolist(), strict=True))

    def verdicts(self, rows: Rows) -> Ints:
        return self._model.predict(rows).astype(int)

    def chances(self, rows: Rows) -> Floats:
        match = self._model.probability(rows)
        return np.column_stack([1 - match, match])

    def name(self, verdict: int) -> str:
        return "a match" if verdict else "not a match"

    def side(self, verdict: int, helps: bool) -> str:
        return "for a match" if helps == verdict else "against a match"

    def chance(self, verdict: int, chances: Floats) -> str:
        unusual = (chances[1] > 0.5) != verdict and not self._model.by_vote
        cut = f"; matches start above {self._model.threshold:.0%}" if unusual else ""
        return f"chance of a match: {percent(chances[1])}{cut}"

    def reasons(self, row: Rows) -> list[str]:
        """The questions whose answers point the way of the verdict, surest first."""
        chances, match = self._model.chances(row), bool(self._model.predict(row)[0])
        helps = hinges(self._model.logic, np.full_like(chances, 0.5))[:, 0] > 0
        support = np.where(helps == match, chances[:, 0], 1 - chances[:, 0])
        order = np.argsort(-support, kind="stable").tolist()
        deciding = [number for number in order if support[number] > 0.5]
        if not deciding and len(order) > 1:
            doubtful = [number for number in order if support[number] > 0.1] or order[:1]
            return ["No one question does, but their doubts add up.", *(self._line(n, chances) for n in doubtful)]
        if not deciding and not self._model.by_vote:
            cut = f"{'above' if match else 'not above'} the threshold of {self._model.threshold:.0%}"
            return [f"{_title(self.questions.items[0])} The chance of yes is {percent(chances[0, 0])}, which is {cut}"]
        return [self._line(number, chances) for number in deciding or order]

    def _line(self, number: int, chances: Floats) -> str:
        chance = float(chances[number, 0])
        answer = "Yes" if chance > 0.5 else "No"
        return f"{_title(self.questions.items[number])} {answer} ({percent(max(chance, 1 - chance))} sure)"


def _title(question: Question) -> str:
    if question.wording == REST_WORDING:
        return "Is it right in the other columns?"
    return question.wording if question.wording.endswith("?") else f"{question.wording}:"
