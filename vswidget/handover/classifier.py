"""The model alone, to take away."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from ..core.predictor import Predictor
from ..table.frames import as_frame
from ..table.sources.partitions import is_dask
from ..table.sources.source import labels_of
from .drift import Drift
from .files import replacing
from .scoring import InputFile
from .stored.archive import pack, read_model, unpack


class Classifier:
    """A frozen model that holds neither the table nor the session. `Session.classifier` and `load` make these.

    It takes any table that a session takes, or the path of a CSV file. Columns may come in any order, with others
    besides. For a Dask DataFrame the results are lazy.
    """

    __module__ = "vswidget"  # the only name that a pickle holds
    __slots__ = ("_predictor",)

    def __init__(self, predictor: Predictor) -> None:
        self._predictor = predictor

    def __repr__(self) -> str:
        return f"Classifier({self._predictor!r})"

    def __getstate__(self) -> bytes:
        return pack(self._predictor)

    def __setstate__(self, state: bytes) -> None:
        self._predictor = unpack(state)

    def predict(self, table: Any) -> pd.Series:
        """True for each row that matches, or each row's class."""
        if is_dask(table):
            return self._lazily(table, "predict")
        return self._over(table, lambda frame: self._predictor.for_labels().score(frame).iloc[:, 0])

    def predict_proba(self, table: Any, *, by_question: bool = False) -> pd.Series | pd.DataFrame:
        """The probability of a match or of each class, or with `by_question` of a yes to each question."""
        if is_dask(table):
            return self._lazily(table, "predict_proba", by_question=by_question)
        return self._over(table, lambda frame: self._predictor.probabilities(frame, by_question))

    def save(self, path: str | PathLike[str]) -> Path:
        """Write the model as plain data, for `vs.load` and `vswidget predict`. By custom its name ends in .vsw."""
        path = Path(path).expanduser()
        if path.suffix.lower() in (".jsonl", ".parquet", ".csv", ".ipynb"):
            raise ValueError(f"{path.name} is a name for a journal, a table or a notebook. End a model's name in .vsw.")
        with replacing(path) as partial:
            partial.write_bytes(pack(self._predictor))
        return path

    def to_sklearn(self) -> Any:
        """A fitted scikit-learn classifier that gives arrays. `fit` leaves it as it is."""
        from .estimator import Estimator  # scikit-learn is slow to import

        return Estimator(self)

    def _over(self, table: Any, score: Callable[[pd.DataFrame], Any]) -> Any:
        if isinstance(table, str | PathLike):
            file = InputFile(Path(table), self._predictor)
            scores, drift = pd.concat([scores for _, scores in file.scored(score, whole=False)]), file.drift
        else:
            scores, drift = score(frame := as_frame(table)), Drift(self._predictor)
            drift.watch(frame)
        drift.warn()
        return scores

    def _lazily(self, table: Any, method: str, **options: Any) -> Any:
        meta = getattr(self, method)(table._meta, **options)
        needed = labels_of(list(table.columns), self._predictor.columns)
        return table[needed].map_partitions(_apply, self, method, options, meta=meta)


def load(path: str | PathLike[str]) -> Classifier:
    """Open a model that `Classifier.save` wrote, in this release or an earlier one. That runs no code from the file."""
    return Classifier(read_model(Path(path).expanduser()))


def _apply(partition: pd.DataFrame, classifier: Classifier, method: str, options: dict[str, Any]) -> Any:
    return getattr(classifier, method)(partition, **options)
