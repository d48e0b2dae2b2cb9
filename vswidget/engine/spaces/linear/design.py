"""A question's columns as one long row of features, in blocks that are never copied side by side."""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from ...arrays import Floats
from ...data.axes import CategoryAxis
from ...data.points import Points
from ...data.vectors import Vectors


@dataclass(frozen=True, eq=False)
class Design:
    """k(x, y) = bias + Σ shareᵦ xᵦ·yᵦ, over each column of vectors and, last, the numbers and categories together."""

    shares: tuple[float, ...]
    bias: float
    stress: dict[int, Floats] = field(default_factory=dict)
    """For some blocks, a factor on each feature's part in that product, which is on its weight's prior variance."""

    def blocks(self, points: Points) -> list[Vectors]:
        blocks = [vectors for _, vectors in points.vectors]
        return blocks if len(blocks) == len(self.shares) else [*blocks, _plain_block(points.plain)]

    def kernel(self, left: list[Vectors], right: list[Vectors]) -> Floats:
        left = [block.scaled(self.stress[n]) if n in self.stress else block for n, block in enumerate(left)]
        products = (share * a.dot(b) for share, a, b in zip(self.shares, left, right, strict=True))
        return np.asarray(sum(products), float) + self.bias

    def weights(self, blocks: list[Vectors], factors: Floats) -> "Weights":
        """Those of the function Σ factorᵢ k(·, rowᵢ)."""
        slopes = [block.combined(share * factors) for share, block in zip(self.shares, blocks, strict=True)]
        return Weights(self.bias * float(factors.sum()), [s * self.stress.get(n, 1) for n, s in enumerate(slopes)])


@dataclass(frozen=True, eq=False)
class Weights:
    intercept: float
    slopes: list[Floats]

    def __add__(self, other: "Weights") -> "Weights":
        return Weights(
            self.intercept + other.intercept, [a + b for a, b in zip(self.slopes, other.slopes, strict=True)]
        )

    def at(self, blocks: list[Vectors]) -> Floats:
        products = (block.times(slope) for block, slope in zip(blocks, self.slopes, strict=True))
        return np.asarray(sum(products), float) + self.intercept


def _plain_block(points: Points) -> Vectors:
    """Numbers on their even scale, and categories one-hot with a last place for the missing and the unseen."""
    size = np.float32(1 / np.sqrt(len(points.axes)))
    numbers = size * np.ascontiguousarray(points.scaled("even").T, np.float32)
    counts = [axis.count for axis in points.axes if isinstance(axis, CategoryAxis)]
    if not counts:
        return Vectors.of(numbers)
    starts = np.cumsum([0, *counts]) + np.arange(len(counts) + 1)
    places = (np.where(np.array(points.codes).T >= 0, np.array(points.codes).T, counts) + starts[:-1]).astype(int)
    ends = np.arange(len(points) + 1) * len(counts)
    return Vectors.of(
        numbers, sparse.csr_array((np.full(places.size, size), places.ravel(), ends), (len(points), starts[-1]))
    )
