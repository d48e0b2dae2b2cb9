"""A classifier in scikit-learn's clothes."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin

from ..engine.arrays import Bools, Floats


class Estimator(ClassifierMixin, BaseEstimator):
    """Takes a table, or an array whose columns are `feature_names_in_`."""

    def __init__(self, classifier: Any) -> None:
        self.classifier = classifier
        names = pd.Index(list(classifier._predictor.classes), tupleize_cols=False)
        self._order = pd.factorize(names, sort=True)[0].argsort()  # scikit-learn's metrics assume sorted classes
        self.classes_ = names.to_numpy()[self._order]
        self.n_features_in_ = len(self._labels)
        self.feature_names_in_ = np.array([str(label) for label in self._labels], dtype=object)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.classifier.to_sklearn, ()

    def fit(self, X: Any = None, y: Any = None, **_: Any) -> "Estimator":
        return self

    def predict(self, X: Any) -> Bools:
        return self.classifier.predict(self._named(X)).to_numpy(copy=True)

    def predict_proba(self, X: Any) -> Floats:
        chances = self.classifier.predict_proba(self._named(X)).to_numpy()
        return chances[:, self._order] if chances.ndim == 2 else np.column_stack([1 - chances, chances])

    def __sklearn_is_fitted__(self) -> bool:
        return True

    @property
    def _labels(self) -> list[Any]:
        return [field.label for field in self.classifier._predictor.columns]

    def _named(self, X: Any) -> Any:
        if not isinstance(X, np.ndarray | list):
            return X
        frame = pd.DataFrame(X).infer_objects()
        if all(label in frame.columns for label in self._labels):  # the session was opened on an array
            return frame
        if frame.shape[1] != len(self._labels):
            raise ValueError(
                f"An array must have the {len(self._labels)} columns {self._labels}, not {frame.shape[1]}."
            )
        return frame.set_axis(self._labels, axis=1)
