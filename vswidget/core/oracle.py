"""What stands in for the user in `simulate`. Each task has its own."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import pandas as pd

from ..engine.arrays import Bools
from .jobs.job import Job
from .query import Query


class Oracle(ABC):
    measures: ClassVar[Sequence[str]]
    """The names of what `score` gives."""

    @abstractmethod
    def __init__(self, job: Job, truth: Any) -> None:
        """`truth` is as the user gave it to `simulate`."""

    @abstractmethod
    def label(self, query: Query) -> Any:
        """The row's true label."""

    def reply(self, query: Query) -> Any:
        """What to give to `Session.answer`."""
        return self.label(query)

    @abstractmethod
    def score(self, session: Any) -> Sequence[float]:
        """How good the session's results are now."""


def aligned_truth(truth: Any, frame: pd.DataFrame) -> pd.Series:
    """A value for each row, from a Series, an array, a function of the table or an expression."""
    if isinstance(truth, str):
        truth = frame.eval(truth, engine="python")
    elif callable(truth):
        truth = truth(frame.copy())
    if isinstance(truth, pd.Series) and not truth.index.equals(frame.index):
        if not truth.index.is_unique or not frame.index.isin(truth.index).all():
            raise ValueError("truth must have the table's index.")
        truth = truth.reindex(frame.index)
    if len(values := pd.Series(truth)) != len(frame):
        raise ValueError(f"truth must have a label for each of the table's {len(frame):,} rows.")
    return values


def boolean_truth(truth: Any, frame: pd.DataFrame) -> Bools:
    values = aligned_truth(truth, frame)
    if not values.dropna().isin([True, False]).all():
        raise ValueError(
            "truth must be True or False for each row. For several classes, open the session with classes=."
        )
    return values.astype("boolean").to_numpy(bool, na_value=False)
