"""The model alone, to take away."""

from typing import Any

import pandas as pd

from ..methods.predictor import MatchPredictor, Predictor
from ..methods.snapshot import Snapshot
from ..stored.archive import pack, unpack
from ..stored.released import revived
from ..table.frames import as_frame, extra
from ..table.sources import is_dask


class Classifier:
    """A frozen model that holds neither the table nor the session. `Session.classifier` makes these.

    Tables may have their columns in any order, and others besides. For a Dask DataFrame the results are lazy.
    """

    __module__ = "vswidget"  # the only name that a pickle holds
    __slots__ = ("_predictor",)

    def __init__(self, predictor: Predictor | Snapshot) -> None:
        self._predictor: Predictor = MatchPredictor.of(predictor) if isinstance(predictor, Snapshot) else predictor

    def __repr__(self) -> str:
        return f"Classifier({self._predictor!r})"

    def __getstate__(self) -> bytes:
        return pack(self._predictor)

    def __setstate__(self, state: Any) -> None:
        if isinstance(state, bytes):
            self._predictor = unpack(state)
        else:
            self._predictor = MatchPredictor(*revived((state[1]["_questions"], state[1]["_model"]), {}))

    def predict(self, table: Any) -> pd.Series:
        """True for each row that matches."""
        if is_dask(table):
            return self._lazily(table, "predict")
        return self._predictor.score(as_frame(table)).iloc[:, 0]

    def predict_proba(self, table: Any, *, by_question: bool = False) -> pd.Series | pd.DataFrame:
        """The probability of a match, or with `by_question` of a yes to each question."""
        if is_dask(table):
            return self._lazily(table, "predict_proba", by_question=by_question)
        return self._predictor.probabilities(as_frame(table), by_question)

    def to_sklearn(self) -> Any:
        """A fitted scikit-learn classifier that gives arrays. `fit` leaves it as it is."""
        extra("sklearn", "sklearn")
        from .estimator import Estimator

        return Estimator(self)

    def _lazily(self, table: Any, method: str, **options: Any) -> Any:
        meta = getattr(self, method)(table._meta, **options)
        needed = list(dict.fromkeys(field.label for field in self._predictor.columns))
        return table[needed].map_partitions(_apply, self, method, options, meta=meta)


def _apply(partition: pd.DataFrame, classifier: Classifier, method: str, options: dict[str, Any]) -> Any:
    return getattr(classifier, method)(partition, **options)
