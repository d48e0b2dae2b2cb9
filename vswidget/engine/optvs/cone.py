"""The kernel version space of Di Palma, Diao and Liu (2020), sampled by hit-and-run."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.linalg import solve_triangular
from scipy.linalg.blas import dtrmm

from ..arrays import Floats, Ints, Rng
from ..caching import cached_property
from ..data.kernels import Kernel, draw_unexplained, invert_lower, squared_columns
from ..data.points import Points
from ..spaces.protocol import Evidence
from ..spaces.smooth.propagation import propagate
from .ellipsoid import Ellipsoid
from .grid import MIN_ROWS, Grid
from .hit_and_run import hit_and_run
from .rounding import round_by_barrier, round_by_cuts

SURE = np.log(50)
"""The log odds from which an answer is a constraint. The method has no use for weaker evidence."""
MAX_CUTS = 5_000  # past this, rounding afresh is the surer way
BLOCK = 1024  # rows, whose kernel values then stay in the processor's cache


@dataclass(frozen=True)
class Sampler:
    hypotheses: int = 16
    burn_in: int = 100
    thinning: int = 100
    jitter: float = 1e-12


@dataclass(frozen=True, eq=False)
class KernelSpace:
    """W = {w in the unit ball : yᵢ ℓᵢ·w ≥ 0}, where ℓᵢ = (1, row i of the Cholesky factor, 0).

    A repeated point is one constraint. If its answers disagree, the majority decides and a tie drops it.
    """

    kernel: Kernel
    sampler: Sampler
    seed: int
    shape: str = "a kernel boundary"
    fuzzy = False
    points: Points | None = None
    signs: Floats = field(default_factory=lambda: np.zeros(0))
    factor: Floats = field(default_factory=lambda: np.zeros((0, 0)))
    rounding: Ellipsoid = field(default_factory=lambda: Ellipsoid.ball(2))
    log_volume: float = 0.0
    evidence: Evidence | None = None

    @property
    def walls(self) -> Floats:
        ones = np.ones(len(self.signs))
        return self.signs[:, None] * np.column_stack([ones, self.factor, 0 * ones])

    @cached_property
    def samples(self) -> Floats:
        rng = np.random.default_rng([self.seed, len(self.signs)])
        return self._sample(self.sampler.hypotheses, rng)

    @cached_property
    def beliefs(self) -> Floats:
        return np.zeros(0) if self.evidence is None else self.probability(self.evidence.points)

    def narrow(self, evidence: Evidence) -> "KernelSpace":
        sure = evidence.take(np.flatnonzero(np.abs(evidence.log_odds) > SURE))
        first, group = sure.points.groups
        signs = np.sign(np.bincount(group, np.sign(sure.log_odds), len(first)))
        points, signs = sure.points.take(first[signs != 0]), signs[signs != 0]

        kept = len(self.signs)
        extends = np.array_equal(signs[:kept], self.signs) and (
            self.points is None or self.points.keys == points.keys[:kept]
        )
        space = self if extends else KernelSpace(self.kernel, self.sampler, self.seed)
        new = np.arange(len(space.signs), len(signs))
        if len(new) > 2:
            space = space._with_all(points, signs, new)
        elif len(new):
            for row in new:
                space = space._with_one(points.take(slice(row + 1)), signs[: row + 1])
        narrowed = replace(space, evidence=evidence)
        if space is self:
            vars(narrowed)["samples"] = self.samples
        return narrowed

    def probability(self, points: Points) -> Floats:
        votes = self.settled_votes(points)
        unsettled = np.flatnonzero(np.isnan(votes))
        for start in range(0, len(unsettled), BLOCK):
            explained, rest = self._margins(points.take(rows := unsettled[start : start + BLOCK]))
            votes[rows] = (explained > -rest).mean(axis=0)
        return votes

    def settled_votes(self, points: Points) -> Floats:
        """1 or 0 where it costs little to show that every hypothesis says so, and elsewhere NaN."""
        if len(points) < MIN_ROWS or self._grid is None:
            return np.full(len(points), np.nan)
        return self._grid(points)

    def draw(self, points: Points, count: int, rng: Rng) -> Floats:
        # The last coordinate of w means another direction for every row, so it cannot give one function.
        # A uniform point of the cone has the direction of a Gaussian in it: restore the length, then draw the rest.
        w = self.samples[:count] if count <= len(self.samples) else self._sample(count, rng)
        w = w * (np.sqrt(rng.chisquare(w.shape[1], count)) / np.linalg.norm(w, axis=1))[:, None]
        features = self._features(points)
        return w[:, :1] + w[:, 1:-1] @ features + draw_unexplained(self.kernel, points, features, count, rng)

    def _sample(self, count: int, rng: Rng) -> Floats:
        return hit_and_run(self.walls, self.rounding, count, self.sampler.burn_in, self.sampler.thinning, rng)

    def _margins(self, points: Points) -> tuple[Floats, Floats]:
        """Hypotheses by points: the part of the margin that lies along the answered rows, and the rest."""
        features, w = self._features(points), self.samples
        rest = np.sqrt(np.maximum(self.kernel.diagonal(points) + self.sampler.jitter - squared_columns(features), 0))
        return w[:, 1:-1] @ features + w[:, :1], w[:, -1:] * rest

    @cached_property
    def _grid(self) -> Grid | None:
        return None if self.points is None else Grid.over(self.kernel, self.points, self._margins)

    @cached_property
    def _inverse(self) -> Floats:
        return invert_lower(self.factor)

    def _features(self, points: Points) -> Floats:
        """The partial Cholesky factor of each point, as columns."""
        if self.points is None:
            return np.zeros((0, len(points)))
        # inverse @ values, in place and at half the work, because the inverse is triangular.
        values = self.kernel(self.points, points)
        return np.asarray(dtrmm(1.0, self._inverse, values.T, side=1, lower=1, trans_a=1, overwrite_b=1).T)

    def _grown(self, points: Points, signs: Floats, new: Ints) -> "KernelSpace":
        """The Cholesky factor with a row for each new point."""
        factor = np.pad(self.factor, (0, len(new)))
        for row, column in zip(new, self.kernel(points.take(new), points), strict=True):
            known = solve_triangular(factor[:row, :row], column[:row], lower=True) if row else column[:0]
            factor[row, :row] = known
            # Rounding error grows with the kernel's values, and can exceed the jitter.
            floor = self.sampler.jitter * max(column[row], 1)
            factor[row, row] = np.sqrt(max(column[row] - known @ known, 0) + floor)
        return replace(self, points=points, signs=signs, factor=factor)

    def _with_one(self, points: Points, signs: Floats) -> "KernelSpace":
        """One more answer: the volume shrinks by its smoothed share of the vote, and the ellipsoid is reused."""
        last = np.array([len(signs) - 1])
        yes = self.probability(points.take(last))[0]
        votes = self.sampler.hypotheses
        share = ((yes if signs[-1] > 0 else 1 - yes) * votes + 0.5) / (votes + 1)
        space = self._grown(points, signs, last)
        rounding = round_by_cuts(space.walls, self.rounding.extended(), MAX_CUTS) or space._fresh_rounding()
        return replace(space, rounding=rounding, log_volume=self.log_volume + np.log(share))

    def _with_all(self, points: Points, signs: Floats, new: Ints) -> "KernelSpace":
        """Many answers at once have no votes to multiply, so expectation propagation gives the volume."""
        space = self._grown(points, signs, new)
        ones = np.ones(len(signs))
        fitted = propagate(space.walls.T, 1e-10 * ones, 0, Evidence(points, ones, 1e-9 * ones), np.zeros((2, 0)))
        return replace(space, rounding=space._fresh_rounding(fitted.mean), log_volume=fitted.log_volume)

    def _fresh_rounding(self, guess: Floats | None = None) -> Ellipsoid:
        """A `guess` at W's middle spares most of the search for its centre."""
        if guess is not None and (self.walls @ guess > 0).all():
            inside = guess
        else:  # the factor is triangular with a positive diagonal, so a point inside W can be solved for
            inside = np.pad(solve_triangular(self.factor, self.signs, lower=True), 1)
        return round_by_barrier(self.walls, inside / (2 * np.linalg.norm(inside)))
