"""Hypotheses about quantities that people work out in their heads: a difference, a ratio or a product."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from .arrays import Floats, Rng, sample_rows
from .axes import SAMPLE, NumberAxis
from .points import Points
from .space import Evidence, VersionSpace

MAX_COLUMNS = 3


@dataclass(frozen=True, eq=False)
class Derivation:
    operation: np.ufunc
    pair: tuple[int, int]
    axis: NumberAxis

    @classmethod
    def plausible(cls, table: Points) -> list["Derivation"]:
        """A difference of columns that seem to share a unit; otherwise the ratio and product of positive ones."""
        if len(table.numbers) > MAX_COLUMNS:
            return []
        sample, found = table.take(sample_rows(len(table), SAMPLE, np.random.default_rng(0))), []
        for pair in combinations(range(len(table.numbers)), 2):
            left, right = (table.numbers[line][0] for line in pair)
            narrow, wide = sorted((left.spread, right.spread))
            alike = wide < 2 * narrow and abs(left.median - right.median) < 2 * wide
            positive = left.low > 0 and right.low > 0
            skewed = left.mean > left.median + left.spread / 10 or right.mean > right.median + right.spread / 10
            operations = [np.subtract] * alike + [np.divide, np.multiply] * (positive and (skewed or not alike))
            found += [cls(op, pair, NumberAxis.measure(_apply(op, pair, sample))) for op in operations]
        return found


@dataclass(frozen=True, eq=False)
class DerivedSpace:
    """Another space, which sees the derived columns beside the question's own."""

    inner: VersionSpace
    derivations: Sequence[Derivation]
    shape: str = "limits on a difference, ratio or product"

    @property
    def log_volume(self) -> float:
        return self.inner.log_volume

    @property
    def beliefs(self) -> Floats:
        return self.inner.beliefs

    def narrow(self, evidence: Evidence) -> "DerivedSpace":
        return replace(self, inner=self.inner.narrow(replace(evidence, points=self._widened(evidence.points))))

    def probability(self, points: Points) -> Floats:
        return self.inner.probability(self._widened(points))

    def draw(self, points: Points, count: int, rng: Rng) -> Floats:
        return self.inner.draw(self._widened(points), count, rng)

    def _widened(self, points: Points) -> Points:
        columns = [_apply(derived.operation, derived.pair, points) for derived in self.derivations]
        return Points([*points.axes, *(derived.axis for derived in self.derivations)], [*points.columns, *columns])


def _apply(operation: np.ufunc, pair: tuple[int, int], points: Points) -> Floats:
    with np.errstate(all="ignore"):
        return np.asarray(operation(*(points.numbers[line][1] for line in pair)))
