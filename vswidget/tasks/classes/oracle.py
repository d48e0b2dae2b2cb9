"""Answering from each row's known class."""

from typing import Any

import numpy as np
import pandas as pd

from ...core.jobs.job import Job
from ...core.named.names import name_of
from ...core.oracle import Oracle, aligned_truth
from ...core.query import Query


class ClassOracle(Oracle):
    measures = ("accuracy", "macro_f")

    def __init__(self, job: Job, truth: Any) -> None:
        self._classes = aligned_truth(truth, job.table.frame)

    def label(self, query: Query) -> Any:
        """A row whose class is missing is answered as unsure."""
        (name,) = self._classes.iloc[[query.position]].tolist()
        return None if pd.isna(name) else name

    def score(self, session: Any) -> tuple[float, float]:
        return accuracy_and_macro_f(session.predict(), self._classes)


def accuracy_and_macro_f(predicted: Any, truth: pd.Series) -> tuple[float, float]:
    """Over the rows that have both. A class that is never predicted has an F of 0."""
    both = np.asarray(pd.notna(predicted)) & truth.notna().to_numpy()
    if not both.any():
        return 0.0, 0.0
    codes, names = pd.factorize(np.concatenate([np.asarray(side, object)[both] for side in (predicted, truth)]))
    codes = pd.factorize(np.array([name_of(name) for name in names], object))[0][codes]  # a name may be kept as text
    guessed, true = np.split(codes, 2)
    right = np.bincount(true[guessed == true], minlength=codes.max() + 1)
    return float(np.mean(guessed == true)), float(np.mean(2 * right / np.bincount(codes)))
