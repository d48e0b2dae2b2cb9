"""Knowing the sampled rows again in a later pass over their source, which may have changed."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...engine.arrays import Bools, Ints


class Sample(NamedTuple):
    """What it takes to know the sampled rows again."""

    labels: list[Hashable]
    numbers: Ints
    ids: np.ndarray
    version: Any


class Search:
    """One pass over a source, in which each sampled row is found at most once."""

    def __init__(self, sample: Sample, version: Any, has_every_column: bool, ids: Callable[..., np.ndarray]) -> None:
        self.sample, self._ids_of = sample, ids
        self._unchanged = version == sample.version
        self._groups, distinct = pd.factorize(sample.ids)
        self._distinct = pd.Index(distinct)
        self._free: Bools = np.ones(len(sample.ids), bool)
        if not self._unchanged and not has_every_column:  # rows that look alike may differ elsewhere
            self._free = np.bincount(self._groups)[self._groups] == 1

    def locate(self, part: Any, numbers: Ints) -> Ints:
        """Each row's position in the sample, or -1.

        Where a row was is only a first guess, which keeps identical rows apart. In a source that seems unchanged,
        it also saves hashing the rows that were not sampled.
        """
        positions = positions_in(self.sample.numbers, numbers)
        rows = np.flatnonzero(positions >= 0)
        expected = positions[rows]
        testable = len(rows) > 0 or self.sample.version is not None
        settled = self._unchanged and testable and self._free[expected].all()
        if not (settled and np.array_equal(self._ids(part.take(rows), numbers[rows]), self.sample.ids[expected])):
            positions = self._by_id(self._ids(part, numbers), positions)
        self._free[positions[positions >= 0]] = False
        return positions

    def _ids(self, part: Any, numbers: Ints) -> np.ndarray:
        return self._ids_of(part, self.sample.labels, numbers)

    def _by_id(self, ids: np.ndarray, guesses: Ints) -> Ints:
        right = guesses >= 0
        right[right] = self._free[guesses[right]] & (self.sample.ids[guesses[right]] == ids[right])
        self._free[guesses[right]] = False
        positions = np.where(right, guesses, -1)
        groups = self._distinct.get_indexer(pd.Index(ids))
        rows = np.flatnonzero((groups >= 0) & ~right)
        present = np.zeros(len(self._distinct), bool)
        present[groups[rows]] = True
        free = np.flatnonzero(self._free & present[self._groups])
        positions[rows] = np.append(free, -1)[_counted(self._groups[free]).get_indexer(_counted(groups[rows]))]
        return positions


def _counted(groups: Ints) -> pd.Index:
    """Each group's number with the count of equal ones before it, so that identical rows pair off."""
    return pd.Index((groups.astype(np.int64) << 32) + pd.Series(groups).groupby(groups).cumcount().to_numpy())


def positions_in(sampled: Ints, numbers: Ints) -> Ints:
    """For consecutive row numbers, each one's position among the sampled ones, or -1."""
    positions = np.full(len(numbers), -1)
    if len(numbers):
        first, last = np.searchsorted(sampled, [numbers[0], numbers[-1] + 1])
        positions[sampled[first:last] - numbers[0]] = np.arange(first, last)
    return positions
