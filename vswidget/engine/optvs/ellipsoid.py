"""Ellipsoids {w : (w - z)ᵀP⁻¹(w - z) ≤ 1}, with P kept as LDLᵀ so that it stays positive definite."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats


@dataclass(frozen=True, eq=False)
class Ellipsoid:
    centre: Floats
    upper: Floats
    """Lᵀ, unit upper triangular."""
    diagonal: Floats

    @classmethod
    def ball(cls, dimension: int) -> "Ellipsoid":
        return cls(np.zeros(dimension), np.eye(dimension), np.ones(dimension))

    @property
    def axes(self) -> Floats:
        """Jᵀ with P = JJᵀ: it maps row vectors in the unit ball onto the ellipsoid."""
        return np.sqrt(self.diagonal)[:, None] * self.upper

    def extended(self) -> "Ellipsoid":
        """An ellipsoid one dimension up that holds this one × [-1, 1]. This is what lets it be cached."""
        n = len(self.centre)
        diagonal = (n + 1) * np.append(self.diagonal / n, 1)
        upper = np.eye(n + 1)
        upper[:n, :n] = self.upper
        return Ellipsoid(np.append(self.centre, 0), upper, diagonal)

    def cut(self, normal: Floats, bound: float) -> tuple["Ellipsoid", Floats, float]:
        """The smallest ellipsoid around the part where normal·w ≤ bound (Goldfarb and Todd, 1982).

        Also returns v and δ with P' = δ(P - vvᵀ), from which a caller can update any aᵀPa cheaply.
        """
        n = len(self.centre)
        projected = self.upper @ normal
        p = self.diagonal * projected
        width = np.sqrt(p @ projected)
        p /= width
        depth = min(float((normal @ self.centre - bound) / width), 1 - 1e-9)
        tau = (1 + n * depth) / (n + 1)
        sigma = 2 * tau / (1 + depth)
        delta = n * n * (1 - depth * depth) / (n * n - 1)

        ratio = sigma * p / self.diagonal
        t = np.full(n + 1, (n - 1) / (n + 1) * (1 - depth) / (1 + depth))
        t[:-1] += np.cumsum((ratio * p)[::-1])[::-1]
        # Row j of `tails` is Σ p_r·L[:, r] over r ≥ j; its first row is Lp.
        tails = np.cumsum((p[:, None] * self.upper)[::-1], axis=0)[::-1]
        upper = self.upper.copy()
        upper[:-1] -= (ratio / t[1:])[:-1, None] * tails[1:]
        smaller = Ellipsoid(self.centre - tau * tails[0], upper, delta * self.diagonal * t[1:] / t[:-1])
        return smaller, np.sqrt(sigma) * tails[0], delta
