"""Kernels, and the finite bases that stand in for them."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.linalg import lapack

from ..arrays import Floats, Rng
from .points import Points, Scale

TOLERANCE = 1e-10
"""A point whose unexplained variance is below this adds no direction to a basis."""


class Kernel(Protocol):
    def __call__(self, left: Points, right: Points) -> Floats: ...

    def diagonal(self, points: Points) -> Floats: ...


@dataclass(frozen=True)
class Radial:
    """bias + exp(-γ‖x - y‖²), or with `rough` the Matérn 5/2 kernel of the same length scale."""

    gamma: float
    scale: Scale
    bias: float = 0.0
    rough: bool = False

    def __call__(self, left: Points, right: Points) -> Floats:
        values = left.squared_distances(right, self.scale)
        values *= -self.gamma
        if self.rough:
            distance = np.sqrt(-10 * values)
            values = (1 + distance * (1 + distance / 3)) * np.exp(-np.minimum(distance, 80))
        else:
            # Far points would give subnormal numbers, which are many times slower to multiply.
            np.exp(np.maximum(values, -80, out=values), out=values)
        if self.bias:
            values += self.bias
        return values

    def diagonal(self, points: Points) -> Floats:
        return np.full(len(points), 1 + self.bias)


@dataclass(frozen=True)
class Polynomial:
    """(bias + γ x·y) ^ degree."""

    gamma: float
    scale: Scale
    bias: float = 0.0
    degree: int = 1

    def __call__(self, left: Points, right: Points) -> Floats:
        return (self.bias + self.gamma * left.dot(right, self.scale)) ** self.degree

    def diagonal(self, points: Points) -> Floats:
        return (self.bias + self.gamma * points.squared_norms(self.scale)) ** self.degree


def pivoted_factor(gram: Floats, tolerance: float = TOLERANCE) -> tuple[Floats, np.ndarray]:
    """The inverse Cholesky factor of a well-conditioned subset of `gram`, and that subset."""
    tolerance = max(tolerance, 1e-13 * gram.diagonal().max(initial=0))
    if gram.diagonal().max(initial=0) <= tolerance:
        return np.zeros((0, 0)), np.zeros(0, dtype=int)
    factor, pivots, rank, _ = lapack.dpstrf(gram, tol=tolerance, lower=1)
    return invert_lower(np.tril(factor[:rank, :rank])), pivots[:rank] - 1


def invert_lower(factor: Floats) -> Floats:
    inverse: Floats = lapack.dtrtri(factor, lower=1)[0] if len(factor) else factor
    return inverse


def draw_unexplained(kernel: Kernel, points: Points, explained: Floats, count: int, rng: Rng) -> Floats:
    """Joint draws of the part of a Gaussian process that the features `explained` leave open.

    Landmarks among the points carry the correlation; what even they leave is drawn independently.
    """
    # The golden ratio spreads them evenly over a line or a grid, where a fixed stride would trace diagonals.
    landmarks = np.unique((np.arange(max(32, len(points) // 32)) * 0.6180339887 % 1 * len(points)).astype(int))
    if len(points) <= 32:
        landmarks = np.arange(len(points))
    cross = kernel(points.take(landmarks), points) - explained[:, landmarks].T @ explained
    inverse, kept = pivoted_factor(cross[:, landmarks])
    features = inverse @ cross[kept]
    rest = kernel.diagonal(points) - squared_columns(explained) - squared_columns(features)
    independent = rng.standard_normal((count, len(points)), dtype=np.float32) * np.sqrt(np.maximum(rest, 0))
    draws: Floats = rng.standard_normal((count, len(kept))) @ features + independent
    return draws


def squared_columns(matrix: Floats) -> Floats:
    sums: Floats = np.einsum("ij,ij->j", matrix, matrix)
    return sums
