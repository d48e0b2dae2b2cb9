"""A stratified sample of the predictions, and exact intervals from it that assume nothing about the model."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy  # loads scipy.stats, which is slow to import, on first use

from ..engine.arrays import Ints, Rng
from ..methods.snapshot import Snapshot

TAIL = 0.05
"""Each end of a 90% interval may be wrong this often."""
PLAUSIBLE = 0.01  # splits off the rejected rows where missed matches should gather


class Estimate(NamedTuple):
    """A share from 0 to 1 with its 90% interval. `value` is NaN until there is something to estimate it from."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{'unknown' if np.isnan(self.value) else f'{self.value:.0%}'} ({self.low:.0%} to {self.high:.0%})"


@dataclass(frozen=True, eq=False)
class Stratum:
    size: int
    drawn: Ints

    def matches(self, labels: Mapping[int, bool | None], tail: float) -> tuple[float, int, int]:
        """How many of its rows match: an estimate and bounds. An unsure label counts against each bound in turn."""
        said = [labels[row] for row in self.drawn if row in labels]
        if not said:
            return np.nan if self.size else 0, 0, self.size
        yes, no = said.count(True), said.count(False)
        estimate = self.size * yes / (yes + no) if yes + no else np.nan
        return estimate, self._least(yes, len(said), tail), self.size - self._least(no, len(said), tail)

    def _least(self, found: int, drawn: int, tail: float) -> int:
        """The fewest such rows under which finding this many is not a rarer event than `tail`."""
        return bisect_left(
            range(self.size + 1), True, key=lambda n: scipy.stats.hypergeom.sf(found - 1, self.size, n, drawn) > tail
        )


@dataclass(frozen=True, eq=False)
class Strata:
    """Rows that the user has labeled are counted, not sampled."""

    labeled_matches: int
    predicted: Stratum
    plausible: Stratum
    rest: Stratum

    @classmethod
    def draw(cls, snapshot: Snapshot, count: int, rng: Rng) -> "Strata":
        groups = np.where(snapshot.predictions, 0, np.where(snapshot.probabilities > PLAUSIBLE, 1, 2))
        groups[snapshot.labeled] = -1
        members = [np.flatnonzero(groups == group) for group in range(3)]
        sizes, counts = np.array([len(rows) for rows in members]), np.zeros(3, int)
        for _ in range(min(count, sizes.sum())):
            counts[np.where(counts < sizes, counts / [2, 1, 1], np.inf).argmin()] += 1
        strata = (
            Stratum(len(rows), rng.choice(rows, n, replace=False)) for rows, n in zip(members, counts, strict=True)
        )
        return cls(int(np.sum(snapshot.labels == 1)), *strata)

    @property
    def drawn(self) -> Ints:
        return np.concatenate([self.predicted.drawn, self.plausible.drawn, self.rest.drawn])

    def precision(self, labels: Mapping[int, bool | None]) -> Estimate:
        total = self.labeled_matches + self.predicted.size
        if not total:
            return Estimate(np.nan, 0.0, 1.0)
        counts = self.predicted.matches(labels, TAIL)
        return Estimate(*((self.labeled_matches + count) / total for count in counts))

    def recall(self, labels: Mapping[int, bool | None]) -> Estimate:
        tail = 1 - (1 - TAIL) ** (1 / 3)  # each end rests on three independent bounds
        found = self.labeled_matches + np.array(self.predicted.matches(labels, tail))
        missed = np.add(self.plausible.matches(labels, tail), self.rest.matches(labels, tail))[[0, 2, 1]]
        return Estimate(*(float(f / (f + m)) if f + m else 1.0 for f, m in zip(found, missed, strict=True)))
