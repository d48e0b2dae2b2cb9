"""Hypotheses about columns that the table lacks: differences, ratios, products and lengths."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations

import numpy as np

from ..arrays import Floats, Rng, sample_rows
from ..data.axes import NumberAxis
from ..data.points import Points
from .protocol import Evidence, VersionSpace

SAMPLE = 5_000  # enough to measure a scale
MAX_PAIRED = 3  # columns; the pairs grow with the square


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
    """Adds what people work out in their heads from two or three columns."""

    steps: list[tuple[np.ufunc, tuple[int, ...]]]
    axes: list[NumberAxis]

    @classmethod
    def plausible(cls, table: Points) -> "Arithmetic | None":
        """A difference of columns that seem to share a unit; otherwise the ratio and product of positive ones.

        Two of one unit that are both centred on zero, as a velocity's or an error's parts are, also give a length.
        Three positive ones give a volume.
        """
        steps: list[tuple[np.ufunc, tuple[int, ...]]] = []
        for pair in combinations(range(len(table.numbers)), 2) if len(table.numbers) <= MAX_PAIRED else ():
            left, right = (table.numbers[line][0] for line in pair)
            narrow, wide = sorted((left.spread, right.spread))
            alike = wide < 2 * narrow and abs(left.median - right.median) < 2 * wide
            skewed = any(axis.mean > axis.median + axis.spread / 10 for axis in (left, right))
            if alike:
                steps.append((np.subtract, pair))
            if alike and max(abs(left.median), abs(right.median)) < narrow / 4:
                steps.append((np.hypot, pair))
            if left.low > 0 and right.low > 0 and (skewed or not alike):
                steps += [(np.divide, pair), (np.multiply, pair)]
        if len(table.numbers) == MAX_PAIRED and all(axis.low > 0 for axis, _ in table.numbers):
            steps.append((np.multiply, (0, 1, 2)))
        if not steps:
            return None
        sample = table.take(sample_rows(len(table), SAMPLE, np.random.default_rng(0)))
        return cls(steps, [NumberAxis.measure(column) for column in cls(steps, [])._columns(sample)])

    def __call__(self, points: Points) -> Points:
        return Points([*points.axes, *self.axes], [*points.columns, *self._columns(points)])

    def _columns(self, points: Points) -> list[Floats]:
        with np.errstate(all="ignore"):
            return [reduce(operation, (points.numbers[n][1] for n in lines)) for operation, lines in self.steps]
