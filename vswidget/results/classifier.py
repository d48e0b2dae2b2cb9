"""The model alone, to take away."""

from dataclasses import replace
from typing import Any

import pandas as pd

from ..engine.spaces.union import UnionSpace
from ..methods.snapshot import Snapshot
from ..table.frames import as_frame, extra
from ..table.sources import is_dask


class Classifier:
    """A frozen model that holds neither the table nor the session. `Session.classifier` makes these.

    Tables may have their columns in any order, and others besides. For a Dask DataFrame the results are lazy.
    """

    __slots__ = ("_model", "_questions")

    def __init__(self, snapshot: Snapshot) -> None:
        spaces = tuple(s.leaders() if isinstance(s, UnionSpace) else s for s in snapshot.model.spaces)
        self._model, self._questions = replace(snapshot.model, spaces=spaces), snapshot.questions

    def __repr__(self) -> str:
        return f"Classifier(questions={self._questions.wordings})"

    def predict(self, table: Any) -> pd.Series:
        """True for each row that matches."""
        if is_dask(table):
            return self._lazily(table, "predict")
        frame = as_frame(table)
        return pd.Series(self._model.predict(self._questions.encode(frame)), frame.index, name="match")

    def predict_proba(self, table: Any, *, by_question: bool = False) -> pd.Series | pd.DataFrame:
        """The probability of a match, or with `by_question` of a yes to each question."""
        if is_dask(table):
            return self._lazily(table, "predict_proba", by_question=by_question)
        frame = as_frame(table)
        rows = self._questions.encode(frame)
        if by_question:
            return pd.DataFrame(self._model.chances(rows).T, frame.index, self._questions.wordings)
        return pd.Series(self._model.probability(rows), frame.index, name="probability")

    def to_sklearn(self) -> Any:
        """A fitted scikit-learn classifier that gives arrays. `fit` leaves it as it is."""
        extra("sklearn", "sklearn")
        from .estimator import Estimator

        return Estimator(self)

    def _lazily(self, table: Any, method: str, **options: Any) -> Any:
        meta = getattr(self, method)(table._meta, **options)
        needed = list(dict.fromkeys(column.field.label for column in self._questions.columns))
        return table[needed].map_partitions(_apply, self, method, options, meta=meta)


def _apply(partition: pd.DataFrame, classifier: Classifier, method: str, options: dict[str, Any]) -> Any:
    return getattr(classifier, method)(partition, **options)
