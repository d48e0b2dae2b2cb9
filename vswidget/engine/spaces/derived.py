"""Hypotheses about columns that the table lacks: differences, ratios and products, or uncorrelated mixtures."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ..arrays import Floats, Rng, sample_rows
from ..data.axes import NumberAxis
from ..data.points import Points
from .protocol import Evidence, VersionSpace

SAMPLE = 5_000  # enough to measure a scale or a covariance
MAX_PAIRED = 3  # columns; the pairs grow with the square
MAX_MIXED = 64  # columns; the covariance grows with the square
MAX_MIXTURES = 16  # a few dozen answers cannot use more


@dataclass(frozen=True, eq=False)
class DerivedSpace:
    """Another space, which sees the points through `view`."""

    inner: VersionSpace
    view: Callable[[Points], Points]
    shape: str

    @property
    def fuzzy(self) -> bool:
        return self.inner.fuzzy

    @property
    def log_volume(self) -> float:
        return self.inner.log_volume

    @property
    def beliefs(self) -> Floats:
        return self.inner.beliefs

    def narrow(self, evidence: Evidence) -> "DerivedSpace":
        return replace(self, inner=self.inner.narrow(replace(evidence, points=self.view(evidence.points))))

    def probability(self, points: Points) -> Floats:
        return self.inner.probability(self.view(points))

    def draw(self, points: Points, count: int, rng: Rng) -> Floats:
        return self.inner.draw(self.view(points), count, rng)


@dataclass(frozen=True, eq=False)
class Arithmetic:
    """Adds what people work out in their heads from two columns."""

    steps: list[tuple[np.ufunc, tuple[int, int]]]
    axes: list[NumberAxis]

    @classmethod
    def plausible(cls, table: Points) -> "Arithmetic | None":
        """A difference of columns that seem to share a unit; otherwise the ratio and product of positive ones."""
        steps: list[tuple[np.ufunc, tuple[int, int]]] = []
        for pair in combinations(range(len(table.numbers)), 2) if len(table.numbers) <= MAX_PAIRED else ():
            left, right = (table.numbers[line][0] for line in pair)
            narrow, wide = sorted((left.spread, right.spread))
            alike = wide < 2 * narrow and abs(left.median - right.median) < 2 * wide
            skewed = any(axis.mean > axis.median + axis.spread / 10 for axis in (left, right))
            if alike:
                steps.append((np.subtract, pair))
            if left.low > 0 and right.low > 0 and (skewed or not alike):
                steps += [(np.divide, pair), (np.multiply, pair)]
        if not steps:
            return None
        return cls(steps, [NumberAxis.measure(column) for column in cls(steps, [])._columns(_sample(table))])

    def __call__(self, points: Points) -> Points:
        return Points([*points.axes, *self.axes], [*points.columns, *self._columns(points)])

    def _columns(self, points: Points) -> list[Floats]:
        with np.errstate(all="ignore"):
            return [operation(*(points.numbers[line][1] for line in pair)) for operation, pair in self.steps]


@dataclass(frozen=True, eq=False)
class Whitening:
    """Replaces correlated columns by their principal components, so that small contrasts between them count too."""

    directions: Floats
    axes: list[NumberAxis]

    @classmethod
    def plausible(cls, table: Points) -> "Whitening | None":
        if not 2 <= len(table.numbers) == len(table.axes) <= MAX_MIXED or len(table) < 10 * len(table.axes):
            return None
        scaled = _sample(table).scaled("robust")
        variances, directions = np.linalg.eigh(np.cov(scaled.clip(-5, 5)))
        if variances[0] >= 0.1 * variances[-1]:
            return None
        kept = directions.T[variances > 1e-4 * variances[-1]][-MAX_MIXTURES:]
        return cls(kept, [NumberAxis.measure(column) for column in kept @ scaled])

    def __call__(self, points: Points) -> Points:
        # Unlike a matrix product, this gives equal rows exactly equal results, whatever rows are beside them.
        mixtures = sum(np.outer(*pair) for pair in zip(self.directions.T, points.scaled("robust"), strict=True))
        return Points(self.axes, list(np.asarray(mixtures)))


def _sample(table: Points) -> Points:
    return table.take(sample_rows(len(table), SAMPLE, np.random.default_rng(0)))
