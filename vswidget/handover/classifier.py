"""The model alone, to take away."""

from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any
from zipfile import is_zipfile

import pandas as pd

from ..table import consent
from ..table.sources import open_source
from ..table.sources.partitions import is_dask
from ..table.sources.source import Score, labels_of
from .drift import Drift
from .files import ENDINGS, replacing
from .layouts import labels_in
from .limited import limits_in_words, parts_of
from .predictor import Predictor
from .scoring import scored
from .stored.forms import Refused, pack, unpack


class Classifier:
    """A frozen model that holds neither the table nor the session. `Session.classifier` and `load` make these.

    It takes any table that a session takes. Columns may come in any order, with others besides.
    For a Dask DataFrame the results are lazy.
    """

    __module__ = "vswidget"  # the only name that a pickle holds
    __slots__ = ("_is_trusted", "_predictor")

    def __init__(self, predictor: Predictor, is_trusted: bool = True) -> None:
        self._predictor = predictor
        self._is_trusted = is_trusted or not consent.is_needed(predictor.encoders)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._predictor!r})"

    def __getstate__(self) -> bytes | tuple[bytes]:
        """One that is not trusted stays so, wherever it is sent."""
        return pack(self._predictor) if self._is_trusted else (pack(self._predictor),)

    def __setstate__(self, state: bytes | tuple[bytes]) -> None:
        self._is_trusted = isinstance(state, bytes)
        self._predictor = unpack(state if isinstance(state, bytes) else state[0])

    @property
    def limits(self) -> str:
        """Those of `where=` in the words of a rule, if any. A row outside never matches, and has no class."""
        return limits_in_words(parts_of(self._predictor)[1])

    def predict(self, table: Any) -> Any:
        """True for each row that matches, each row's class, or a boolean column for each tag."""
        if is_dask(table):
            return self._lazily(table, "predict")
        return self._over(table, lambda frame: labels_in(self._predictor.for_labels().score(frame), self._predictor))

    def predict_proba(self, table: Any, *, by_question: bool = False) -> pd.Series | pd.DataFrame:
        """The probability of a match or of each class, or with `by_question` of a yes to each question."""
        if is_dask(table):
            return self._lazily(table, "predict_proba", by_question=by_question)
        return self._over(table, lambda frame: self._predictor.probabilities(frame, by_question))

    def save(self, path: str | PathLike[str]) -> Path:
        """Write the model as plain data, for `vs.load` and `vswidget predict`. By custom its name ends in .vsw."""
        path = Path(path).expanduser()
        if path.suffix.lower() in (*ENDINGS, ".ipynb"):
            raise ValueError(f"{path.name} is a name for a journal, a table or a notebook. End a model's name in .vsw.")
        with replacing(path) as partial:
            partial.write_bytes(data := pack(self._predictor))
        if self._is_trusted and consent.is_needed(self._predictor.encoders):
            consent.trust_model_file(data)
        return path

    def to_sklearn(self) -> Any:
        """A fitted scikit-learn classifier that gives arrays. `fit` leaves it as it is."""
        from .estimator import Estimator  # scikit-learn is slow to import

        return Estimator(self)

    def _over(self, table: Any, score: Score) -> Any:
        drift = Drift(self._predictor)
        batches = scored(open_source(table), self._predictor, self._with_consent(score), drift, whole=False)
        scores = [scores for _, scores in batches]
        drift.warn()
        return scores[0] if len(scores) == 1 else pd.concat(scores)

    def _with_consent(self, score: Score) -> Score:
        def checked(frame: pd.DataFrame) -> Any:
            if not self._is_trusted and (needed := consent.permissions_for(self._predictor.encoders, frame)):
                raise ValueError(
                    f"This model was not saved on this machine, and would {' and '.join(needed)}. To allow that, open "
                    "it once with vs.load(path, trust=True) or the command's --trust."
                )
            return score(frame)

        return checked

    def _lazily(self, table: Any, method: str, **options: Any) -> Any:
        meta = getattr(self, method)(table._meta, **options)
        needed = labels_of(list(table.columns), self._predictor.columns)
        return table[needed].map_partitions(_apply, self, method, options, meta=meta)


def classifier_of(predictor: Predictor, is_trusted: bool = True) -> Classifier:
    """A predictor that does not score rows one by one names a subclass."""
    kind: type[Classifier] = getattr(parts_of(predictor)[0], "classifier_type", Classifier)
    return kind(predictor, is_trusted)


def load(path: str | PathLike[str], *, trust: bool = False) -> Classifier:
    """Open a model that `Classifier.save` wrote, in this release or an earlier one. That runs no code from the file.

    One from elsewhere fetches URLs or loads a pretrained model only with `trust`, which this machine remembers.
    """
    path = Path(path).expanduser()
    predictor = _read(path, data := path.read_bytes())
    if trust:
        consent.trust_model_file(data)
    return classifier_of(predictor, consent.is_trusted_model_file(data))


def _read(path: Path, data: bytes) -> Predictor:
    try:
        if not is_zipfile(BytesIO(data)):
            raise ValueError("not a whole zip file")
        predictor: Predictor = unpack(data)
        if not predictor.columns or not predictor.classes:
            raise ValueError("nothing to predict")
    except Refused as error:
        raise ValueError(f"Cannot open {path}. {error}") from None
    except Exception as error:  # damage can show as an error of zip, zlib, JSON, numpy or any form
        raise ValueError(f"{path} is damaged, or is not a model that vswidget saved. ({error})") from error
    return predictor


def _apply(partition: pd.DataFrame, classifier: Classifier, method: str, options: dict[str, Any]) -> Any:
    return getattr(classifier, method)(partition, **options)
