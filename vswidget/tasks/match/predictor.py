"""What tells the matches among rows that the session has never seen."""

from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from ...engine.factvs import NEGLIGIBLE, Factored
from ...handover.predictor import LearnedColumns
from ...handover.stored.forms import form
from .snapshot import Snapshot


@dataclass(frozen=True, eq=False, repr=False)
class MatchPredictor(LearnedColumns):
    model: Factored
    floor: float = NEGLIGIBLE
    """`score` drops a row as soon as some questions put it at or below this, and gives it a probability of zero."""
    classes = (False, True)
    label_name = "match"

    @classmethod
    def of(cls, snapshot: Snapshot, threshold: float | None = None) -> Self:
        return cls(snapshot.questions, snapshot.model_at(threshold))

    def __repr__(self) -> str:
        return f"questions={self.questions.wordings}"

    def for_labels(self) -> Self:
        return self if self.model.by_vote else replace(self, floor=max(self.model.threshold, self.floor))

    def score(self, frame: pd.DataFrame) -> pd.DataFrame:
        rows = self.questions.encode(frame)
        probability = self.model.probability(rows, self.floor)
        match = self.model.predict(rows) if self.model.by_vote else probability > self.model.threshold
        return pd.DataFrame({"match": match, "probability": probability}, frame.index)

    def probabilities(self, frame: pd.DataFrame, by_question: bool) -> pd.Series | pd.DataFrame:
        rows = self.questions.encode(frame)
        if by_question:
            return pd.DataFrame(self.model.chances(rows).T, frame.index, self.questions.wordings)
        return pd.Series(self.model.probability(rows), frame.index, name="probability")


form("matches", MatchPredictor, "questions model")
