"""What scores rows that the session has never seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self

import pandas as pd

from ..engine.factvs import NEGLIGIBLE, Factored
from ..table.encoders.encoder import Encoder
from ..table.frames import Field
from ..table.questions import Questions
from .snapshot import Snapshot


class Predictor(Protocol):
    """Classifiers, exports and stored models know only this. Each kind has a form in stored/."""

    @property
    def classes(self) -> Sequence[Any]: ...

    @property
    def encoders(self) -> Sequence[Encoder]:
        """The columns that it learned from."""

    @property
    def columns(self) -> list[Field]:
        """All that it reads."""

    def score(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The columns to add to these rows, the label first."""

    def probabilities(self, frame: pd.DataFrame, by_question: bool) -> pd.Series | pd.DataFrame: ...


@dataclass(frozen=True, eq=False, repr=False)
class LearnedColumns:
    """The part of a `Predictor` that reads only what its questions are about."""

    questions: Questions

    @property
    def encoders(self) -> Sequence[Encoder]:
        return self.questions.columns

    @property
    def columns(self) -> list[Field]:
        return [encoder.field for encoder in self.encoders]


@dataclass(frozen=True, eq=False, repr=False)
class MatchPredictor(LearnedColumns):
    model: Factored
    floor: float = NEGLIGIBLE
    """`score` drops a row as soon as some questions put it at or below this, and gives it a probability of zero."""
    classes = (False, True)

    @classmethod
    def of(cls, snapshot: Snapshot, threshold: float | None = None) -> Self:
        return cls(snapshot.questions, snapshot.model_at(threshold))

    def __repr__(self) -> str:
        return f"questions={self.questions.wordings}"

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
