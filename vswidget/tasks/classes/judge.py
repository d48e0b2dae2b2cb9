"""A model of several classes, as an explanation sees it."""

import numpy as np

from ...engine.arrays import Floats, Ints
from ...engine.factvs import Rows
from ...table.display import percent
from .snapshot import ClassSnapshot


class ClassJudge:
    outside = -1

    def __init__(self, snapshot: ClassSnapshot) -> None:
        self.questions = snapshot.questions
        self._model = snapshot.fit.model
        self._classes = snapshot.names
        answers = snapshot.fit.answers
        pairs = zip(answers.positions.tolist(), answers.labels.tolist(), strict=True)
        self.said = {position: label for position, label in pairs if label >= 0}
        self._informed = snapshot.fit.is_informed

    def verdicts(self, rows: Rows) -> Ints:
        return np.asarray(self._model.likeliest(rows[0])[0])

    def chances(self, rows: Rows) -> Floats:
        return np.asarray(self._model.probabilities(rows[0]))

    def name(self, verdict: int) -> str:
        return "of no class" if verdict == self.outside else f"of the class {self._quoted(verdict)}"

    def side(self, verdict: int, helps: bool) -> str:
        return f"{'for' if helps else 'against'} {self._quoted(verdict)}"

    def chance(self, verdict: int, chances: Floats) -> str:
        return f"chance: {percent(chances[verdict])}" if self._informed else "the only class so far"

    def reasons(self, row: Rows) -> list[str]:
        chances = self.chances(row)[0]
        leaders = np.argsort(-chances, kind="stable")[:3]
        listed = ", ".join(f"{self._quoted(n)} ({percent(chances[n])})" for n in leaders)
        return [f"The likeliest classes: {listed}"] if self._informed else []

    def _quoted(self, verdict: int) -> str:
        return repr(str(self._classes[verdict]))
