"""Answering from each row's known tags."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...core.jobs.job import Job
from ...core.oracle import Oracle, aligned_truth, boolean_truth
from ...core.query import Query


class TagOracle(Oracle):
    measures = ("micro_f", "macro_f")

    def __init__(self, job: Job, truth: Any) -> None:
        frame = job.table.frame
        if isinstance(truth, Mapping | pd.DataFrame):
            self._has = pd.DataFrame({tag: boolean_truth(truth[tag], frame) for tag in truth})
        else:
            lists = aligned_truth(truth, frame).reset_index(drop=True)
            self._has = pd.get_dummies(lists.explode()).groupby(level=0).any()

    def label(self, query: Query) -> list[Any]:
        return list(self._has.columns[self._has.iloc[query.position].to_numpy(bool)])

    def score(self, session: Any) -> tuple[float, float]:
        return micro_and_macro_f(session.predict(), self._has)


def micro_and_macro_f(predicted: pd.DataFrame, truth: pd.DataFrame) -> tuple[float, float]:
    """Over all tags together, and the mean over the tags that some row has or is given."""
    predicted, truth = predicted.align(truth, axis=1, fill_value=False)
    guessed, true = predicted.to_numpy(bool), truth.to_numpy(bool)
    twice_right = 2 * (guessed & true).sum(axis=0)
    both = guessed.sum(axis=0) + true.sum(axis=0)
    if not both.any():
        return 1.0, 1.0
    return float(twice_right.sum() / both.sum()), float(np.mean(twice_right[both > 0] / both[both > 0]))
