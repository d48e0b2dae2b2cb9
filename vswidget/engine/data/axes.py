"""What the engine knows about one column: its scales if numeric, its size otherwise."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, sample_rows
from .vectors import Vectors

SAMPLE = 20_000  # enough rows to place the 1st and 99th percentiles, and few enough to sort at once
KNOTS = 64  # the unit scale is read by interpolation, so this many follow the ranks to within a 64th


@dataclass(frozen=True, eq=False)
class CategoryAxis:
    """Values are the codes 0 … count - 1. Any other code is a category never seen in the table."""

    count: int


@dataclass(frozen=True, eq=False)
class NumberAxis:
    """Values are floats, with NaN for missing."""

    low: float
    high: float
    mean: float
    deviation: float
    median: float
    spread: float
    """Like the deviation, but unmoved by outliers."""
    knots: Floats
    heights: Floats
    distinct: int
    has_missing: bool

    @classmethod
    def measure(cls, values: Floats) -> "NumberAxis":
        finite = np.isfinite(values)
        known = values if finite.all() else values[finite]
        if not len(known):
            known = np.zeros(1)
        sample = np.sort(known[sample_rows(len(known), SAMPLE, np.random.default_rng(0))])
        low, high = float(known.min()), float(known.max())
        bottom, median, top = np.quantile(sample, [0.01, 0.5, 0.99])
        spread = _deviation(sample.clip(bottom, top)) or _deviation(known) or 1.0
        # An infinity sits just past the finite values, so that a boundary can pass between them.
        low -= spread * bool(np.isneginf(values).any())
        high += spread * bool(np.isposinf(values).any())
        knots, heights = _even_scale(sample, low, high, median, spread)
        return cls(
            low=low,
            high=high,
            mean=float(known.mean()),
            deviation=_deviation(known) or 1.0,
            median=float(median),
            spread=spread,
            knots=knots,
            heights=heights,
            distinct=len(np.unique(sample)),
            has_missing=bool(np.isnan(values).any()),
        )

    def finite(self, values: Floats) -> Floats:
        if not np.isinf(values).any():
            return values
        return np.nan_to_num(values, nan=np.nan, neginf=self.low, posinf=self.high)

    def standard(self, values: Floats) -> Floats:
        return (self.finite(values) - self.mean) / self.deviation

    def robust(self, values: Floats) -> Floats:
        # The clip keeps the squares of sentinels such as 1e300 finite.
        return ((self.finite(values) - self.median) / self.spread).clip(-1e6, 1e6)

    def logarithmic(self, values: Floats) -> Floats:
        """Turns products and ratios into sums. A column that reaches zero only has its tails drawn in."""
        if self.low <= 0:
            return np.arcsinh(self.robust(values))
        ratio = np.maximum(self.finite(values), self.low / 2) / self.median
        return np.log(ratio) / np.log1p(self.spread / self.median)

    def unit(self, values: Floats) -> Floats:
        """A scale from 0 to 1, halfway between value and rank."""
        scaled: Floats = np.interp(values, self.knots, self.heights)
        return scaled

    def even(self, values: Floats) -> Floats:
        """The unit scale with about the variance of a standardized column."""
        return (self.unit(values) - 0.5) * 4


@dataclass(frozen=True, eq=False)
class VectorAxis:
    """Values are `Vectors`, with `width` numbers in their dense part."""

    width: int
    lead: Vectors | None = None
    """One row that the user says a match is like."""


Axis = NumberAxis | CategoryAxis | VectorAxis


def _deviation(values: Floats) -> float:
    width = float(values.max() - values.min())
    return float((values / width).std()) * width if width else 0.0


def _even_scale(sample: Floats, low: float, high: float, median: float, spread: float) -> tuple[Floats, Floats]:
    if low == high:
        return np.array([low - 1, high + 1]), np.array([0.0, 1.0])
    bend = 3 * spread
    start, stop = np.arcsinh((np.array([low, high]) - median) / bend)
    by_value = median + bend * np.sinh(np.linspace(start, stop, KNOTS // 2)[1:-1])
    by_rank = sample[np.linspace(0, len(sample) - 1, KNOTS).astype(int)]
    knots = np.unique(np.concatenate([[low, high], by_value, by_rank]))
    values, counts = np.unique(sample, return_counts=True)
    ranks = np.interp(knots, values, (np.cumsum(counts) - counts / 2) / len(sample))
    return knots, (ranks + (np.arcsinh((knots - median) / bend) - start) / (stop - start)) / 2
