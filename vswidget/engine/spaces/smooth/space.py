"""Smooth boundaries: the sign of a Gaussian process, fitted by expectation propagation."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from scipy.special import ndtr

from ...arrays import Floats, Rng
from ...caching import cached_property
from ...data.kernels import squared_columns
from ...data.points import Points
from ..protocol import Evidence
from .bases import Basis, Landmarks
from .propagation import Posterior, propagate

BLOCK = 120_000  # kernel values; a larger block leaves the processor's cache
SHARP = 1e-10  # no fuzz, but for keeping a variance above zero


@dataclass(frozen=True, eq=False)
class SmoothSpace:
    """A point is a yes if offset + f(x) + N(0, fuzz) > 0.

    A negative `offset` says that matches are rare; `fuzz` allows for judgement that the columns do not explain.
    """

    shape: str
    basis: Basis
    offset: float = 0.0
    fuzz: float = SHARP
    posterior: Posterior | None = None
    log_volume: float = 0.0
    beliefs: Floats = field(default_factory=lambda: np.zeros(0))

    @property
    def fuzzy(self) -> bool:
        return self.fuzz > SHARP

    def narrow(self, evidence: Evidence) -> Self:
        if not len(evidence):
            return self
        distinct, log_factor = evidence.merged
        sites = np.zeros((2, 0)) if self.posterior is None else self.posterior.sites
        importance = np.concatenate([sites[0], np.full(len(distinct) - sites.shape[1], np.inf)])
        basis = self.basis.around(distinct.points, importance)
        features, unexplained = basis.features(distinct.points)
        posterior = propagate(features, unexplained + self.fuzz, self.offset, distinct, sites)
        beliefs = posterior.beliefs[evidence.points.groups[1]]
        log_volume = posterior.log_volume + log_factor
        return replace(self, basis=basis, posterior=posterior, log_volume=log_volume, beliefs=beliefs)

    def probability(self, points: Points) -> Floats:
        if isinstance(self.basis, Landmarks) and self.posterior is not None and len(points):
            size = len(points) if points.is_wide else BLOCK // (len(self.basis.inverse) + 1)
            blocks = (points.take(slice(start, start + size)) for start in range(0, len(points), size))
            return np.concatenate([self._from_landmarks(block) for block in blocks])
        features, unexplained = self.basis.features(points)
        mean, root = self._weights(len(features))
        variance = squared_columns(root @ features) + unexplained + self.fuzz
        probability: Floats = ndtr((self.offset + mean @ features) / np.sqrt(variance))
        return probability

    def draw(self, points: Points, count: int, rng: Rng) -> Floats:
        features, _ = self.basis.features(points)
        mean, root = self._weights(len(features))
        weights = mean + rng.standard_normal((count, len(mean))) @ root
        return weights @ features + (self.offset + self.basis.draw_rest(points, features, count, rng))

    def _from_landmarks(self, points: Points) -> Floats:
        basis = self.basis
        assert isinstance(basis, Landmarks)
        assert basis.points is not None
        scores = self._projection @ basis.kernel(basis.points, points)
        variance = np.maximum(basis.kernel.diagonal(points) - squared_columns(scores[1:]), 0) + self.fuzz
        return np.asarray(ndtr((self.offset + scores[0]) / np.sqrt(variance)))

    @cached_property
    def _projection(self) -> Floats:
        """From kernel values in one product: the mean, then roots of fᵀ(I - Σ)f, the variance that answers remove."""
        assert isinstance(self.basis, Landmarks)
        mean, root = self._weights(len(self.basis.inverse))
        removed, directions = np.linalg.eigh(np.eye(len(mean)) - root.T @ root)
        kept = removed > SHARP / 100
        return np.asarray(np.vstack([mean, (directions[:, kept] * np.sqrt(removed[kept])).T]) @ self.basis.inverse)

    def _weights(self, rank: int) -> tuple[Floats, Floats]:
        if self.posterior is None:
            return np.zeros(rank), np.eye(rank)
        return self.posterior.mean, self.posterior.root
