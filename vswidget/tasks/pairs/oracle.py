"""Answering from the known matches."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from ...core.jobs.job import Job
from ...core.oracle import Oracle, aligned_truth
from ...core.query import Query
from .candidates.table import candidates_of


class PairOracle(Oracle):
    """It goes by index labels, since the table of pairs may grow. A true pair counts even if it is no candidate."""

    measures = ("precision", "recall", "f_score")

    def __init__(self, job: Job, truth: Any) -> None:
        compared = candidates_of(job.table).compared
        if isinstance(truth, pd.DataFrame) and {"left", "right"} <= set(truth):
            listed = truth
        elif compared.is_one_table and not isinstance(truth, pd.DataFrame):
            frame = compared.left.table.frame
            groups = pd.DataFrame({"group": aligned_truth(truth, frame).array, "left": frame.index}).dropna()
            listed = groups.merge(groups.rename(columns={"left": "right"})).query("left != right")
        else:
            raise ValueError('truth for pairs has the index labels of the matches, in columns "left" and "right".')
        self._as_key: Callable[[Any], Any] = frozenset if compared.is_one_table else tuple
        self._true = set(map(self._as_key, zip(listed["left"], listed["right"], strict=True)))

    def label(self, query: Query) -> bool:
        return self._as_key(query.index) in self._true

    def score(self, session: Any) -> tuple[float, float, float]:
        found = set(map(self._as_key, session.matches().index))
        right = len(found & self._true)
        return (
            right / max(len(found), 1),
            right / max(len(self._true), 1),
            2 * right / max(len(found) + len(self._true), 1),
        )
