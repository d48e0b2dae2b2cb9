"""What scores rows that the session has never seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self

import pandas as pd

from ..table.encoders.encoder import Encoder
from ..table.frames import Field
from ..table.questions import Questions


class Predictor(Protocol):
    """Classifiers, exports and stored models know only this. Each task stores its own as a form."""

    @property
    def label_name(self) -> str:
        """What the label is called among the added columns, such as "match"."""

    @property
    def classes(self) -> Sequence[Any]: ...

    @property
    def encoders(self) -> Sequence[Encoder]:
        """The columns that it learned from."""

    @property
    def columns(self) -> list[Field]:
        """All that it reads."""

    @property
    def table_columns(self) -> Sequence[Field]:
        """All those of the table that it learned from, in order."""

    def score(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The columns to add to these rows, the label first."""

    def probabilities(self, frame: pd.DataFrame, by_question: bool) -> pd.Series | pd.DataFrame: ...

    def for_labels(self) -> "Predictor":
        """The same labels, sooner: probabilities that decide nothing may be left rough."""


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

    @property
    def table_columns(self) -> Sequence[Field]:
        return self.questions.table_columns

    def for_labels(self) -> Self:
        return self
