"""How alike two rows are, with each feature weighed by how much it tells of the label."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import cho_factor, lapack

from ..arrays import Floats, Ints
from ..data.points import Points

MAX_LEVELS = 48  # of one category column; the rest have met too few answers to say much
BEND = 2.0  # deviations from the median past which a tail is drawn in
LENGTH = 2.0  # in deviations of a typical column; from 1 to 4 the accuracy hardly moves
NOISE = 0.02  # of an answer, against a prior variance of 1
STEPS = 10  # of gradient ascent; later ones fit the answers' noise
RATE = 0.6  # so that a weight can move about tenfold in those steps


@dataclass(frozen=True, eq=False)
class Features:
    levels: Sequence[Floats]
    """For each category column, the codes that get a feature."""

    @classmethod
    def of(cls, points: Points) -> "Features":
        counted = (np.unique(codes, return_counts=True) for codes in points.codes)
        return cls([codes[np.argsort(-counts, kind="stable")[:MAX_LEVELS]] for codes, counts in counted])

    def __call__(self, points: Points) -> Floats:
        """Rows by features. Ranks spread out a crowd, and values keep an outlier apart, so a number is half of each."""
        count = len(points.numbers) + len(points.missing)  # any vectors come after them
        ranks = points.scaled("even")[:count]
        values = points.scaled("robust")[:count].astype(np.float32)
        hot = [levels[:, None] == codes for codes, levels in zip(points.codes, self.levels, strict=True)]
        return np.vstack([(ranks + BEND * np.arcsinh(values / BEND)) / 2, *hot]).T.astype(np.float32, order="C")

    def columns(self, points: Points) -> Ints:
        """For each feature, a number that those of one column share."""
        sizes = [1] * (len(points.numbers) + len(points.missing)) + [len(levels) for levels in self.levels]
        return np.repeat(np.arange(len(sizes)), sizes)


@dataclass(frozen=True, eq=False)
class RowKernel:
    """share·Matérn₃⸝₂(√Σ wᵢ(xᵢ - yᵢ)²) over numbers and categories + (1 - share)·the kernel of text and pictures."""

    features: Features
    weights: Floats
    share: float

    @classmethod
    def untrained(cls, points: Points) -> "RowKernel":
        features = Features.of(points)
        columns = features.columns(points)
        weights = np.full(len(columns), 1 / (LENGTH**2 * (columns.max(initial=0) + 1)))
        return cls(features, weights, 1.0 if not points.vectors else 0.5 if len(columns) else 0.0)

    def __call__(self, left: Points, right: Points) -> Floats:
        values: Floats = np.zeros((len(left), len(right)), np.float32)
        if self.share:
            values += self.share * _matern(self.distances(left, right))
        if self.share < 1:
            values += (1 - self.share) * left.content_dot(right)
        return values

    def distances(self, left: Points, right: Points) -> Floats:
        return _distances(self._stretched(left), self._stretched(right))

    def trained(self, points: Points, targets: Floats, freedom: int) -> "RowKernel":
        """Up the log evidence of the targets, under a standard normal prior on each log weight.

        They are rows by classes or tags, about zero, and `freedom` of their columns vary freely.
        """
        if not self.share or not freedom:
            return self
        x = self._stretched(points)
        content = points.content_dot(points) if self.share < 1 else 0.0
        logs, momentum, squares = np.zeros((3, x.shape[1] + 1))
        for _ in range(STEPS):
            stretched = x * np.exp(logs[:-1] / 2)
            share = self._shifted_share(logs[-1])
            distances = _distances(stretched, stretched)
            smooth = _matern(distances)
            inverse = np.linalg.inv(share * smooth + (1 - share) * content + NOISE * np.eye(len(x)))
            dual = inverse @ targets
            amplitude = np.sum(dual * targets) / (len(x) * freedom)
            # The targets are far from independent, so they count as the root of their number.
            by_entry = (dual @ dual.T / amplitude - freedom * inverse) / (2 * np.sqrt(freedom))
            by_square = by_entry * -1.5 * share * np.exp(-np.sqrt(3) * distances)
            by_weight = 2 * (by_square.sum(axis=1) @ stretched**2 - np.sum(by_square @ stretched * stretched, axis=0))
            by_share = np.sum(by_entry * (smooth - content)) * share * (1 - share)
            gradient = np.append(by_weight, 2 * by_share) - logs
            momentum = (momentum + gradient) / 2
            squares = squares + gradient**2
            logs = logs + RATE * momentum / np.sqrt(squares + 1)
        return replace(self, weights=self.weights * np.exp(logs[:-1]), share=self._shifted_share(logs[-1]))

    def _shifted_share(self, log: float) -> float:
        raised = self.share * np.exp(2 * log)
        return float(raised / (raised + 1 - self.share))

    def _stretched(self, points: Points) -> Floats:
        return self.features(points) * np.sqrt(self.weights, dtype=np.float32)


def noisy_inverse(gram: Floats, noise: Floats) -> Floats:
    if not len(gram):
        return gram
    upper = np.triu(lapack.dpotri(cho_factor(gram + np.diag(noise))[0])[0])
    inverse: Floats = upper + np.triu(upper, 1).T
    return inverse


def _distances(left: Floats, right: Floats) -> Floats:
    squares = left @ (-2 * right.T)
    squares += np.sum(left**2, axis=1)[:, None]
    squares += np.sum(right**2, axis=1)
    distances: Floats = np.sqrt(np.maximum(squares, 0, out=squares), out=squares)
    return distances


def _matern(distances: Floats) -> Floats:
    """(1 + s)·exp(-s), where s = √3·distance."""
    scaled = 3**0.5 * distances
    np.minimum(scaled, 60, out=scaled)  # farther would give subnormal numbers, which are slow
    values: Floats = np.negative(scaled)
    np.exp(values, out=values)
    values *= np.add(scaled, 1, out=scaled)
    return values
