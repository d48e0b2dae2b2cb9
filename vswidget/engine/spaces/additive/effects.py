"""What one column can add to a row's score, as features whose inner product is that column's kernel."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from ...arrays import Floats
from ...caching import cached_property
from ...data.axes import NumberAxis

# Prior variances. Accuracy on real labels is level from half to twice each of them.
SLOPE = 0.6
WIGGLE = 1.3
CATEGORY = 1.2
FARTHEST = 4.0  # deviations; past this an outlier says no more


@dataclass(frozen=True, eq=False)
class Curve:
    """k(x, x′) = SLOPE·x·x′ + WIGGLE·exp(-|x - x′|) at the knots, centred on the table, and straight between them.

    x is halfway between a value's z-score and the normal score of its rank, so neither skew nor ties dominate.
    """

    knots: Floats
    table: Floats
    """A row of features for each knot, and a last one for a missing value."""

    @classmethod
    def measure(cls, axis: NumberAxis, sample: Floats, most: int) -> "Curve":
        values, counts = np.unique(axis.finite(sample[~np.isnan(sample)]), return_counts=True)
        if not len(values):
            values, counts = np.array([axis.median]), np.ones(1, int)
        ranks = (np.cumsum(counts) - counts / 2) / counts.sum()
        x = (ndtri(ranks) + axis.standard(values).clip(-FARTHEST, FARTHEST)) / 2
        if len(values) > most:
            kept = np.unique(np.searchsorted(x, np.linspace(x[0], x[-1], most)))
            values, x = values[kept], x[kept]
        kernel = SLOPE * np.outer(x, x) + WIGGLE * np.exp(-np.abs(x[:, None] - x))
        table = np.linalg.cholesky(kernel + 1e-9 * np.eye(len(x)))
        table = np.pad(table, ((0, 1), (0, axis.has_missing)))
        known = sample[~np.isnan(sample)]
        table[:-1] -= cls(values, table)(known if len(known) else values).mean(axis=0)
        if axis.has_missing:
            table[:, -1] = np.sqrt(CATEGORY) * ((np.arange(len(table)) == len(x)) - np.isnan(sample).mean())
        return cls(values, table)

    def __call__(self, values: Floats) -> Floats:
        place = np.interp(values, self.knots, np.arange(len(self.knots)))
        place[np.isnan(values)] = len(self.knots)
        below = place.astype(int)
        features = self._rises.take(below, axis=0)
        features *= (place - below)[:, None]
        features += self.table.take(below, axis=0)
        return features

    @property
    def width(self) -> int:
        return int(self.table.shape[1])

    @cached_property
    def _rises(self) -> Floats:
        return np.diff(self.table, axis=0, append=0)


@dataclass(frozen=True, eq=False)
class Line:
    """The z-score alone, for one of so many columns that no answers could show their curves."""

    mean: float
    deviation: float
    width = 1

    def __call__(self, values: Floats) -> Floats:
        scores = ((values - self.mean) / self.deviation).clip(-FARTHEST, FARTHEST)
        return np.where(np.isnan(scores), 0, scores)[:, None]


@dataclass(frozen=True, eq=False)
class Levels:
    """Centred one-hot codes of the commonest categories. The rest are too rare to learn about one by one."""

    codes: Floats
    shares: Floats
    height: float = CATEGORY**0.5

    @classmethod
    def measure(cls, sample: Floats, most: int) -> "Levels":
        codes, counts = np.unique(sample, return_counts=True)
        kept = np.argsort(-counts, kind="stable")[:most]
        return cls(codes[kept], counts[kept] / max(len(sample), 1))

    def __call__(self, values: Floats) -> Floats:
        return np.asarray(self.height * ((values[:, None] == self.codes) - self.shares))

    @property
    def width(self) -> int:
        return len(self.codes)


Effect = Curve | Line | Levels
