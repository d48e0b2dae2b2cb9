"""A kernel that sums over columns, and the slope of the evidence in each column's weight."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Ints, sample_rows
from ...caching import cached_property
from ...data.kernels import invert_lower
from ...data.points import Points
from .effects import Curve, Effect, Levels, Line

SAMPLE = 5_000  # rows; enough for ranks and shares
KNOTS = 12  # about half a deviation apart
CATEGORIES = 32  # a rarer one is seldom answered twice
FEATURES = 1_024  # in all, which bounds the time to score a row of a wide table
LEAST_KNOTS = 4  # a curve with fewer is little more than a line


@dataclass(frozen=True, eq=False)
class AdditiveKernel:
    """bias + s(x, y) + joint·exp(-reach·d²(x, y) / Σw), where s = Σ w·k over columns and d is its distance.

    It reads numbers and categories, in that order. A column's weight is w = exp(log_weight) / columns.
    """

    effects: tuple[Effect, ...]
    log_weights: Floats
    bias: float = 0.5  # the variance of the common level, so that matches may be rare or not
    joint: float = 1.2  # the variance of what columns do only together
    reach: float = 0.15  # two random rows are then about half alike

    @classmethod
    def measure(cls, table: Points) -> "AdditiveKernel":
        sample = table.take(sample_rows(len(table), SAMPLE, np.random.default_rng(0)))
        room = max(2, FEATURES // len(table.axes))
        curves = [
            Curve.measure(axis, values, min(room, KNOTS)) if room >= LEAST_KNOTS else Line(axis.mean, axis.deviation)
            for axis, values in sample.numbers
        ]
        effects = (*curves, *(Levels.measure(codes, min(room, CATEGORIES)) for codes in sample.codes))
        return cls(effects, np.zeros(len(effects)))

    def __call__(self, left: Points, right: Points) -> Floats:
        return self.between(self.embed(left), self.embed(right))

    def diagonal(self, points: Points) -> Floats:
        return self.variances(self.embed(points))

    def embed(self, points: Points) -> Floats:
        """A row of unweighted features for each point. Of a wide table they stay in single precision, for speed."""
        features = points.derived(self.effects, self._features)
        return features if points.is_wide else features.astype(float)

    def between(self, left: Floats, right: Floats) -> Floats:
        sums = self._sums(left, right)
        values = self._together(sums, self._norms(left), self._norms(right))
        values += sums
        values += self.bias
        return values

    def variances(self, embedded: Floats) -> Floats:
        return self.bias + self.joint + self._norms(embedded)

    def slopes(self, embedded: Floats, sites: Floats) -> tuple[Floats, float]:
        """∂ log evidence = ½ tr((ααᵀ - (K + 1/τ)⁻¹) ∂K) at the sites (τ, ν): in the log weights, and in the noise."""
        tau, nu = sites
        sums, norms = self._sums(embedded, embedded), self._norms(embedded)
        joint = self._together(sums, norms, norms)
        gram, root_tau = self.bias + sums + joint, np.sqrt(tau)
        root = invert_lower(np.linalg.cholesky(np.eye(len(tau)) + root_tau[:, None] * gram * root_tau)) * root_tau
        inverse = root.T @ root
        alpha = nu - inverse @ (gram @ nu)
        pull = np.outer(alpha, alpha) - inverse
        in_noise = float(np.trace(pull)) / 2
        # The joint term moves with a column's own distances, and against the sum that normalizes them.
        through = self._gamma * pull * joint
        pull += 2 * (through - np.diag(through.sum(axis=1)))
        by_feature = np.einsum("ij,ij->j", pull.astype(embedded.dtype) @ embedded, embedded)
        own = np.bincount(self._owners, by_feature * self._weights, len(self.effects))
        shares = np.exp(self.log_weights) / np.exp(self.log_weights).sum()
        return np.asarray(own + shares * (through * (norms[:, None] + norms - 2 * sums)).sum()) / 2, in_noise

    def moved(self, steps: Floats) -> "AdditiveKernel":
        return replace(self, log_weights=self.log_weights + steps)

    @cached_property
    def _owners(self) -> Ints:
        return np.repeat(np.arange(len(self.effects)), [effect.width for effect in self.effects])

    @cached_property
    def _weights(self) -> Floats:
        return np.asarray(np.exp(self.log_weights)[self._owners] / len(self.effects))

    @cached_property
    def _gamma(self) -> float:
        return float(self.reach / np.exp(self.log_weights).mean())

    def _features(self, points: Points) -> Floats:
        columns = [values for _, values in points.numbers] + points.codes
        return np.hstack([effect(x) for effect, x in zip(self.effects, columns, strict=True)], dtype=np.float32)

    def _sums(self, left: Floats, right: Floats) -> Floats:
        return np.asarray((left * self._weights.astype(left.dtype)) @ right.T, float)

    def _norms(self, embedded: Floats) -> Floats:
        return np.asarray((embedded * embedded) @ self._weights.astype(embedded.dtype), float)

    def _together(self, sums: Floats, left: Floats, right: Floats) -> Floats:
        exponents = sums * (2 * self._gamma)
        exponents -= self._gamma * left[:, None] - np.log(self.joint)
        exponents -= self._gamma * right
        return np.asarray(np.exp(exponents, out=exponents))
