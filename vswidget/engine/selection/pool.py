"""A weighted sample of the rows that matter, renewed from the whole table a slice at a time."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints, Rng, largest, sample_of
from ..caching import cached_property
from ..factvs import Factored, Loss, Rows, hinges, take

SLICE = 12_000  # fresh rows scored each round, which bounds its time on any table
KEPT = 2_000  # rows carried over, so that a rare boundary stays in view
MATURE = 50  # answers, after which the kept rows hold the boundary and fewer fresh ones will do
LEAST = 400  # rows, however wide
WIDE = 32  # columns, past which the slice shrinks
MIN_RENEWAL = 0.1  # old weights fade in about ten rounds
FEW_EXCEPTIONS = 0.05  # of the rows; fewer non-matches count as this many, or a table without any would never be done
SURE = 0.01
"""A chance this near 0 or 1 carries no doubt: over millions of rows such tails would outweigh everything."""


def _narrowed(size: int, table: Rows, wide: int) -> int:
    """Fewer rows of a very wide table, so that a round takes about as long."""
    return max(LEAST, size * wide // max(wide, sum(len(points.axes) for points in table)))


def _slice_size(model: Factored, table: Rows, glance: bool) -> int:
    # Under noise, doubt is spread over many rows, and any of them will do.
    if glance or all(space.fuzzy for space in model.spaces):
        return _narrowed(KEPT, table, 6 * WIDE)
    mature = min(len(space.beliefs) for space in model.spaces) > MATURE
    return _narrowed(SLICE // 3 if mature else SLICE, table, WIDE)


def rarer_side(matches: float, rows: float) -> float:
    """The number of rows that errors are measured against. Where most rows match, few errors would show in their F."""
    return min(matches, max(rows - matches, FEW_EXCEPTIONS * rows))


def in_doubt(match: Floats) -> Bools:
    return (match > 0.1) & (match < 0.9)


@dataclass(frozen=True, eq=False)
class Pool:
    """Each row stands for `weights` rows of the table."""

    positions: Ints
    weights: Floats

    def thinned(self, importance: Floats, size: int, rng: Rng) -> tuple[Ints, Floats]:
        """Priority sampling: at most `size` members, favouring the important, with weights that keep sums unbiased."""
        mass = self.weights * importance
        members: Ints = np.flatnonzero(mass > 0)
        if len(members) <= size:
            return members, self.weights[members]
        priority = mass / (1 - rng.random(len(mass)))
        members = largest(priority, size + 1)
        cutoff = priority[members].min()
        members = members[priority[members] > cutoff]
        return members, self.weights[members] * np.maximum(1, cutoff / mass[members])


@dataclass(frozen=True, eq=False)
class Survey:
    """The model's view of one round's pool."""

    pool: Pool
    fresh: Ints
    """The members that are a uniform sample of the table."""
    rows: Rows
    model: Factored
    loss: Loss
    unseen: float
    """The share of the table outside the slice."""

    @classmethod
    def of(
        cls, model: Factored, table: Rows, among: Ints, earlier: Pool | None, loss: Loss, rng: Rng, glance: bool
    ) -> "Survey":
        """Of the rows at `among`. With `glance` the slice is small: enough to count the doubt, not to choose a row."""
        size = len(among)
        fresh = sample_of(among, _slice_size(model, table, glance), rng)
        pool = Pool(fresh, np.full(len(fresh), size / len(fresh)))
        if earlier is not None and size > len(fresh):
            renewal = max(MIN_RENEWAL, len(fresh) / size)
            positions, members = np.unique(np.concatenate([fresh, earlier.positions]), return_inverse=True)
            weights = np.concatenate([renewal * pool.weights, (1 - renewal) * earlier.weights])
            pool, fresh = Pool(positions, np.bincount(members, weights).astype(float)), members[: len(fresh)]
        else:
            fresh = np.arange(len(fresh))
        return cls(pool, fresh, take(table, pool.positions), model, loss, 1 - len(fresh) / size)

    @cached_property
    def chances(self) -> Floats:
        return self.model.chances(self.rows)

    @cached_property
    def match(self) -> Floats:
        return self.model.logic.probability(self.chances)

    @property
    def in_doubt(self) -> Bools:
        return in_doubt(self.match)

    def expected_f(self, unlabeled: Bools) -> float:
        """Of a cut at a half, if the probabilities are right."""
        match, weights = self.match * (self.match > SURE), self.pool.weights
        errors = (weights * unlabeled) @ np.minimum(match, 1 - match)
        return float(1 - errors / max(2 * rarer_side(float(weights @ match), weights.sum()), 1))

    @cached_property
    def splits(self) -> Floats:
        variance = self.chances * (1 - self.chances)
        return variance * (variance > SURE / 2)

    @cached_property
    def hinges(self) -> Floats:
        return hinges(self.model.logic, self.chances)

    @cached_property
    def stakes(self) -> Floats:
        """Questions by rows: what learning that answer is worth, which is the slope of the loss."""
        if self.loss == "squared":
            return np.ones_like(self.chances)
        if self.loss == "greedy":
            agreement = 1 - 2 * self.splits
            return np.asarray(agreement.prod(axis=0) / agreement)
        # With few matches in the pool, most rows that hinge on a question have not been seen. They could be
        # anywhere in it, so all its rows get some of the average stake.
        stakes = np.abs(self.hinges)
        weights = self.pool.weights * (self.chances + SURE)
        average = (weights * stakes).sum(axis=1) / weights.sum(axis=1)
        return stakes + self.unseen * 20 / (20 + self.match.sum()) * average[:, None]

    @cached_property
    def doubts(self) -> Floats:
        """For each question, its share of the table's uncertainty, in rows."""
        return np.asarray((self.splits * self.stakes) @ self.pool.weights)

    @cached_property
    def importance(self) -> Floats:
        return np.asarray((self.splits * self.stakes).sum(axis=0) + 0.02 * self.match * (self.match > SURE))

    def kept(self, rng: Rng) -> Pool:
        """What to carry into the next round. No row's chance is zero, so a region found later is still counted.

        Half is the rows that one of several questions decides alone: only there can its errors change a label.
        """
        size, importance = min(KEPT, len(self.fresh) // 4), self.importance + 1e-3 * self.importance.mean() + 1e-12
        if len(self.rows) > 1:
            deciding = np.abs(self.hinges)
            shares = deciding / np.maximum(deciding @ self.pool.weights, 1)[:, None]
            importance += shares.mean(axis=0) * (importance @ self.pool.weights)
        members, weights = self.pool.thinned(importance, size, rng)
        return Pool(self.pool.positions[members], weights)
