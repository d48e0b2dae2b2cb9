"""A population of boxes around one anchor: a range on each numeric column and a set on each categorical one."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints, Rng, choose_per_row
from ...caching import cached_property
from ...data.points import Points

PARTICLES = 256  # four 64-bit words, with a bit for each box

# A box first draws a style, which sets how many edges it has and how far they lie from the anchor.
# Columns: mean distance on the unit scale; chance that a column has no edge; chance that it has two; weight.
STYLES = np.array(
    [
        [0.015, 0.02, 0.90, 0.08],
        [0.05, 0.02, 0.80, 0.12],
        [0.15, 0.05, 0.60, 0.15],
        [0.12, 0.10, 0.05, 0.20],
        [0.35, 0.10, 0.10, 0.30],
        [0.25, 0.80, 0.07, 0.15],
        [0.25, 0.93, 0.02, 0.01],
    ]
)
REACH, _FREE, _CLOSED, _WEIGHTS = STYLES.T
FEW_COLUMNS = 4  # a filter seldom has more, so in a wider question the styles that leave most columns free gain weight
_OPEN = (1 - _FREE - _CLOSED) / 2
LOG_EDGES = np.log(np.array([[_FREE, _OPEN], [_OPEN, _CLOSED]])).transpose(2, 0, 1)
"""By style, whether a column has a lower edge, and whether it has an upper one."""

# A categorical column admits each value but the anchor's at one of these rates; the last means "any value".
RATES = np.array([0.02, 0.25, 0.85, 1 - 1e-9])
LOG_RATES = np.log(np.column_stack([np.outer(1 - _FREE, [0.55, 0.25, 0.2]), _FREE]))


def style_weights(columns: int) -> Floats:
    weights = _WEIGHTS * max(columns / FEW_COLUMNS, 1) ** np.array([0, 0, 0, 0, 0, 2, 4])
    return np.asarray(weights / weights.sum())


@dataclass(frozen=True, eq=False)
class Offsets:
    """Points as seen from an anchor."""

    points: Points
    anchor: Points

    @cached_property
    def numbers(self) -> list[Floats]:
        """Signed distance on the unit scale. A missing value is at 0, so that only its flag can exclude it."""
        offsets = []
        for (axis, values), (_, origin) in zip(self.points.numbers, self.anchor.numbers, strict=True):
            offset = axis.unit(values) - (0.5 if np.isnan(origin[0]) else axis.unit(origin)[0])
            offset[np.isnan(offset)] = 0
            offsets.append(offset)
        return offsets

    @cached_property
    def categories(self) -> list[tuple[Floats, Ints, Bools]]:
        """Per column: the distinct values, each point's number among them, and which one is the anchor's."""
        found: list[tuple[Floats, Ints, Bools]] = []
        origins = self.anchor.codes + self.anchor.missing
        for column, origin in zip(self.points.codes + self.points.missing, origins, strict=True):
            values, numbers = np.unique(column, return_inverse=True)
            found.append((values, numbers, values == origin[0]))
        return found


@dataclass(eq=False)
class Boxes:
    """Each array has a first axis of `PARTICLES`. Only categories that have been answered are stored."""

    anchor: Points
    style: Ints
    reach: Floats
    """Distance from the anchor to the lower and the upper edge of each numeric column; infinite if absent."""
    rate: Ints
    values: list[Floats]
    admitted: list[Bools]

    @classmethod
    def from_prior(cls, anchor: Points, rng: Rng) -> "Boxes":
        style = rng.choice(len(STYLES), PARTICLES, p=style_weights(len(anchor.axes)))
        reach = rng.exponential(REACH[style, None, None], (PARTICLES, len(anchor.numbers), 2))
        for column in range(reach.shape[1]):
            edges = choose_per_row(LOG_EDGES[style].reshape(PARTICLES, 4), rng)
            reach[edges < 2, column, 0] = np.inf
            reach[edges % 2 == 0, column, 1] = np.inf
        sets = len(anchor.codes) + len(anchor.missing)
        rate = np.array([choose_per_row(LOG_RATES[style], rng) for _ in range(sets)], int).reshape(sets, PARTICLES).T
        return cls(anchor, style, reach, rate, [np.zeros(0)] * sets, [np.zeros((PARTICLES, 0), bool)] * sets)

    def take(self, particles: Ints) -> "Boxes":
        admitted = [column[particles] for column in self.admitted]
        return Boxes(
            self.anchor, self.style[particles], self.reach[particles], self.rate[particles], self.values, admitted
        )

    def meeting(self, offsets: Offsets, rng: Rng) -> "Boxes":
        """The same boxes, storing the categories of these points."""
        values = [values for values, _, _ in offsets.categories]
        admitted = [self._admits(column, offsets, rng) for column in range(len(values))]
        return Boxes(self.anchor, self.style, self.reach, self.rate, values, admitted)

    def contain(self, offsets: Offsets, rng: Rng) -> Bools:
        """Boxes by points."""
        inside = np.ones((len(self.style), len(offsets.points)), bool)
        for column, offset in enumerate(offsets.numbers):
            inside &= (-offset < self.reach[:, column, :1]) & (offset < self.reach[:, column, 1:])
        for column, (_, numbers, _) in enumerate(offsets.categories):
            inside &= self._admits(column, offsets, rng)[:, numbers]
        return inside

    def may_contain(self, points: Points) -> Bools:
        """False for the points beyond every box, which two comparisons for each column can tell."""
        beyond = np.zeros(len(points), bool)
        for column, low, high in self._hull:
            beyond |= (points.numbers[column][1] < low) | (points.numbers[column][1] > high)
        return ~beyond

    def must_contain(self, points: Points) -> Bools:
        """True for points inside every box, where comparisons alone can tell."""
        within = np.full(len(points), not self.values)
        for column, low, high in () if self.values else self._core:
            within &= (points.numbers[column][1] > low) & (points.numbers[column][1] < high)
        return within

    def contain_bits(self, offsets: Offsets) -> np.ndarray:
        """Points by words, with a bit for each box: one lookup and one AND per column."""
        bits = np.full((len(offsets.points), PARTICLES // 64), np.iinfo(np.uint64).max)
        for (edges, masks), offset in zip(self._range_masks, offsets.numbers, strict=True):
            bits &= masks.take(np.searchsorted(edges, offset), axis=0)
        for column, (values, numbers, is_anchor) in enumerate(offsets.categories):
            masks = self._set_masks[column][np.where(is_anchor, -2, self._stored(column, values))]
            bits &= masks.take(numbers, axis=0)
        return bits

    def _stored(self, column: int, values: Floats) -> Ints:
        """Where each value is stored, or -1."""
        known = np.append(self.values[column], np.inf)
        place = np.searchsorted(known, values)
        return np.where(known[place] == values, place, -1)

    def _admits(self, column: int, offsets: Offsets, rng: Rng) -> Bools:
        values, _, is_anchor = offsets.categories[column]
        admits: Bools = rng.random((len(self.style), len(values))) < RATES[self.rate[:, column], None]
        place = self._stored(column, values)
        admits[:, place >= 0] = self.admitted[column][:, place[place >= 0]]
        return admits | is_anchor

    @cached_property
    def _hull(self) -> list[tuple[int, float, float]]:
        return self.in_own_units(self.reach.max(axis=0) + 1e-9)

    @cached_property
    def _core(self) -> list[tuple[int, float, float]]:
        return self.in_own_units(self.reach.min(axis=0) - 1e-9)

    def in_own_units(self, reach: Floats) -> list[tuple[int, float, float]]:
        """The numeric columns that one box bounds, each with its edges."""
        bounds = []
        for column, (axis, origin) in enumerate(self.anchor.numbers):
            centre = 0.5 if np.isnan(origin[0]) else axis.unit(origin)[0]
            low, high = np.interp(centre + reach[column] * [-1, 1], axis.heights, axis.knots, -np.inf, np.inf)
            if np.isfinite([low, high]).any():
                bounds.append((column, low, high))
        return bounds

    @cached_property
    def _range_masks(self) -> list[tuple[Floats, np.ndarray]]:
        """Per column: every edge in order, and the boxes that cover the gap before each."""
        tables = []
        for reach in self.reach.transpose(1, 0, 2):
            edges = np.concatenate([-reach[:, 0], reach[:, 1]])
            order = np.argsort(edges)
            toggles = np.concatenate([np.zeros_like(_ONE_BIT[:1]), _ONE_BIT[order % PARTICLES]])
            tables.append((edges[order], np.bitwise_xor.accumulate(toggles)))
        return tables

    @cached_property
    def _set_masks(self) -> list[np.ndarray]:
        """Per column: the boxes that admit each stored value, then the anchor's, then any other."""
        tables = []
        for column, admitted in enumerate(self.admitted):
            coins = (np.arange(PARTICLES) * 0.618034 + np.sqrt(2 + column)) % 1
            other = np.roll(coins, 37 * column) < RATES[self.rate[:, column]]
            tables.append(_pack(np.vstack([admitted.T, np.ones(PARTICLES, bool), other])))
        return tables


def _pack(rows: Bools) -> np.ndarray:
    return np.ascontiguousarray(np.packbits(rows, axis=1)).view(np.uint64)


_ONE_BIT = _pack(np.eye(PARTICLES, dtype=bool))
