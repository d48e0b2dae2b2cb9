"""Finite features of a Gaussian process: written out for polynomials, taken from the answers for kernels."""

from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal, Protocol

import numpy as np

from ...arrays import Floats, Rng, largest
from ...data.kernels import TOLERANCE, Kernel, draw_unexplained, pivoted_factor, squared_columns
from ...data.points import Points, Scale

MAX_RANK = 160  # scoring a row costs the square of this


class Basis(Protocol):
    def around(self, answered: Points, importance: Floats) -> "Basis":
        """The basis to use for these answers."""

    def features(self, points: Points) -> tuple[Floats, Floats]:
        """A column of features for each point, and the prior variance that they leave unexplained."""

    def draw_rest(self, points: Points, features: Floats, count: int, rng: Rng) -> Floats | float:
        """Joint draws of that unexplained part."""


@dataclass(frozen=True)
class Monomials:
    """Lines ("flat"), circles in the columns' own units ("round"), upright conics ("upright") or any conic."""

    terms: Literal["flat", "round", "upright", "conic"]
    scale: Scale = "robust"
    lines: tuple[int, ...] | None = None
    """The numeric columns that matter, if not all."""

    def around(self, answered: Points, importance: Floats) -> "Monomials":
        return self

    def features(self, points: Points) -> tuple[Floats, Floats]:
        lines = list(self.lines or range(len(points.numbers)))
        scaled = points.scaled(self.scale)
        x = scaled[lines]
        parts = [np.ones((1, len(points))), x, scaled[len(points.numbers) :]]
        if self.terms == "round":
            spreads = np.array([points.numbers[line][0].spread for line in lines])
            parts.append(((spreads / spreads.max()) ** 2 @ (x * x))[None])
        elif self.terms == "upright":
            parts.append(x * x)
        elif self.terms == "conic":
            parts += [x[i] * x[i:] for i in range(len(x))]
        return np.concatenate(parts), np.zeros(len(points))

    def draw_rest(self, points: Points, features: Floats, count: int, rng: Rng) -> float:
        return 0.0


@dataclass(frozen=True, eq=False)
class Landmarks:
    """The pivoted Cholesky factor of a kernel on the answered points that matter most."""

    kernel: Kernel
    points: Points | None = None
    inverse: Floats = field(default_factory=lambda: np.zeros((0, 0)))
    tolerance: ClassVar[float] = TOLERANCE

    def around(self, answered: Points, importance: Floats) -> "Landmarks":
        if len(answered) > MAX_RANK:
            answered = answered.take(largest(importance, MAX_RANK))
        inverse, kept = pivoted_factor(self.kernel(answered, answered), self.tolerance)
        return replace(self, points=answered.take(kept), inverse=inverse)

    def features(self, points: Points) -> tuple[Floats, Floats]:
        if self.points is None:
            return np.zeros((0, len(points))), self.kernel.diagonal(points)
        features = self.inverse @ self.kernel(self.points, points)
        return features, np.maximum(self.kernel.diagonal(points) - squared_columns(features), 0)

    def draw_rest(self, points: Points, features: Floats, count: int, rng: Rng) -> Floats:
        return draw_unexplained(self.kernel, points, features, count, rng)
