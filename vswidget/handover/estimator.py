"""A classifier in scikit-learn's clothes."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets

from ..engine.arrays import Floats


class Estimator(ClassifierMixin, BaseEstimator):
    """It is fitted from the start, and its model never changes.

    A table's columns are found by name. Those of an array are `feature_names_in_`, or all those of the session's table.
    """

    _seen_columns: list[Any] | None = None
    _numbers: np.ndarray | None = None
    """Ensembles hand their members the classes as 0, 1, 2 and so on, and expect those back."""

    def __init__(self, classifier: Any) -> None:
        self.classifier = classifier

    def __reduce__(self) -> tuple[Any, ...]:
        noted = {name: value for name, value in vars(self).items() if name in ("_seen_columns", "_numbers")}
        return self.classifier.to_sklearn, (), noted or None

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = tags.target_tags.required = False
        tags.input_tags.allow_nan = tags.input_tags.categorical = tags.input_tags.string = True
        tags.classifier_tags.multi_class = len(self._names) > 2
        tags.classifier_tags.multi_label = self._has_tags
        return tags

    @property
    def classes_(self) -> np.ndarray:
        """Sorted, as scikit-learn's metrics assume."""
        return self._names.to_numpy()[self._order] if self._numbers is None else self._numbers

    @property
    def feature_names_in_(self) -> np.ndarray:
        return np.array([str(label) for label in self._seen_columns or self._used], dtype=object)

    @property
    def n_features_in_(self) -> int:
        return len(self.feature_names_in_)

    def fit(self, X: Any = None, y: Any = None, sample_weight: Any = None) -> Self:
        """Notes only the order of the columns, and whether the classes are given by number."""
        self._seen_columns = None
        if X is not None:
            self._seen_columns = list(getattr(self._table(X), "columns", ())) or None
        if y is not None and not self._has_tags:
            check_classification_targets(y)
            self._numbers = self._numbers_for(np.unique(np.asarray(y)))
        return self

    def predict(self, X: Any) -> np.ndarray:
        labels = self.classifier.predict(self._table(X)).to_numpy(copy=True)
        if self._numbers is None:
            return np.asarray(labels)
        if pd.isna(labels).any():
            raise ValueError("Some rows are outside this model's limits, and have no class to give a number for.")
        return self._numbers[self._names[self._order].get_indexer(labels)]

    def predict_proba(self, X: Any) -> Floats:
        chances = self.classifier.predict_proba(self._table(X)).to_numpy()
        return chances[:, self._order] if chances.ndim == 2 else np.column_stack([1 - chances, chances])

    @property
    def _has_tags(self) -> bool:
        return bool(self.classifier._predictor.label_name == "tags")

    @property
    def _names(self) -> pd.Index:
        return pd.Index(list(self.classifier._predictor.classes), tupleize_cols=False)

    @property
    def _order(self) -> np.ndarray:
        if self._has_tags:  # as the columns of y are
            return np.arange(len(self._names))
        return pd.factorize(self._names, sort=True)[0].argsort()

    @property
    def _used(self) -> list[Any]:
        """In the order of the session's table, whatever that of the questions."""
        predictor = self.classifier._predictor
        places = {field: place for place, field in enumerate(predictor.table_columns)}
        return [field.label for field in sorted(predictor.columns, key=lambda field: places.get(field, 0))]

    def _numbers_for(self, given: np.ndarray) -> np.ndarray | None:
        """None for its own classes. Of numbers all must be there, or they would not say which is which."""
        classes = set(given.tolist())
        is_binary = self._names.dtype == bool
        if classes <= set(self._names) and (given.dtype == bool) == is_binary:
            return None
        if given.dtype.kind in "iuf" and len(given) == len(self._names):
            return given
        if is_binary and classes <= {0, 1}:
            return np.arange(2)
        raise ValueError(f"y has the classes {given.tolist()}, but this model gives {self._names.tolist()}.")

    def _table(self, X: Any) -> Any:
        if hasattr(X, "columns") or sparse.issparse(X) or not (hasattr(X, "__array__") or isinstance(X, list)):
            return X
        cells = X if isinstance(X, list) else np.asarray(X)
        if np.ndim(np.asarray(cells, object)[:1]) < 2:
            raise ValueError("Expected a 2-D array, with a row for each sample. Reshape your data.")
        frame = pd.DataFrame(cells).infer_objects()
        every = [field.label for field in self.classifier._predictor.table_columns]
        for labels in [self._seen_columns] if self._seen_columns else [self._used, every]:
            if len(labels) == frame.shape[1]:
                return frame.set_axis(labels, axis=1)
        if not self._seen_columns and all(label in frame.columns for label in self._used):  # learned from an array
            return frame
        raise ValueError(
            f"X has {frame.shape[1]} features, but Estimator is expecting {self.n_features_in_} features as input: "
            f"{self.feature_names_in_.tolist()}."
        )
