"""Vectors around the origin with a length of about 1, so that one prior suits them all.

A direction is also drawn towards what its nearest neighbours have in common, which is more its subject and less its
accidents.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from ...engine.arrays import Floats, Ints, sample_of, sample_rows
from ...engine.caching import cached_property
from ...engine.interruption import checkpoint
from ..progress import progress

PULL = 0.7  # of the neighbours, against the row itself; accuracy is level from 0.4 to 1
ANCHORS = 2_000  # rows; each is kept in a saved model, and compared with every row
PER_NEIGHBOUR = 250  # anchors, so that a row's neighbours can all be of a class that has 1% of the rows
SAMPLE = 20_000  # rows, which place the mean closely enough
CHUNK = 256  # rows, whose products then stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Scaling:
    mean: Floats
    length: float | None
    """The usual distance from the mean. None keeps only each vector's direction, which is where meaning lies."""
    anchors: Ints | None = None
    """Directions of the table's rows, towards the nearest of which each vector is drawn."""

    @classmethod
    def of_directions(cls, vectors: Floats) -> "Scaling":
        rng = np.random.default_rng(0)
        present = unit(vectors[sample_of(np.flatnonzero(vectors.any(axis=1)), SAMPLE, rng)])
        # The extra row at the origin keeps a table of one text from being centred to nothing.
        centred = cls(present.sum(axis=0, dtype=float).astype(np.float32) / (len(present) + 1), None)
        if len(present) < 2 * PER_NEIGHBOUR:  # a row would have no neighbour but itself
            return centred
        return replace(
            centred, anchors=_rounded(centred(present[sample_rows(len(present), ANCHORS, rng)])).astype("i1")
        )

    @classmethod
    def of_places(cls, vectors: Floats) -> "Scaling":
        """NaN is missing."""
        known = np.isfinite(vectors)
        mean = np.where(known, vectors, 0).sum(axis=0, dtype=float) / np.maximum(known.sum(axis=0), 1)
        distances = np.linalg.norm(np.where(known, vectors - mean.astype(vectors.dtype), 0), axis=1)
        return cls(mean, float(np.median(distances[distances > 0])) if distances.any() else 1.0)

    def __call__(self, vectors: Floats) -> Floats:
        if self.length is None:
            directions = np.empty(vectors.shape, np.float32)
            with progress("Comparing rows", total=len(vectors)) as bar:
                for start in range(0, len(vectors), CHUNK):
                    checkpoint()
                    directions[start : start + CHUNK] = part = self._directions(vectors[start : start + CHUNK])
                    bar.update(len(part))
            return directions
        scaled = (vectors - self.mean.astype(vectors.dtype)) / self.length
        # The clip keeps the squares of sentinels such as 1e30 finite.
        return np.nan_to_num(scaled, copy=False, posinf=0, neginf=0).clip(-1e3, 1e3).astype(np.float32, copy=False)

    def _directions(self, vectors: Floats) -> Floats:
        directions = unit((unit(vectors) - self.mean) * (present := vectors.any(axis=1, keepdims=True)))
        if self.anchors is None:
            return directions
        return unit(directions + PULL * present * unit(nearest_sum(directions, self._anchors)))

    @cached_property
    def _anchors(self) -> Floats:
        return np.asarray(self.anchors, np.float32)


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30), np.float32)


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    """In place."""
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    matrix.data /= np.repeat(np.maximum(lengths, 1e-30), np.diff(matrix.indptr))
    return matrix


def nearest_sum(directions: Floats, anchors: Floats) -> Floats:
    likeness, rows = _rounded(directions) @ anchors.T, np.arange(len(directions))
    total = np.zeros_like(directions)
    for _ in range(len(anchors) // PER_NEIGHBOUR):  # for so few, several times quicker than a partition
        nearest = likeness.argmax(axis=1)
        total += anchors[nearest]
        likeness[rows, nearest] = -np.inf
    return total


def _rounded(directions: Floats) -> Floats:
    """Products of whole numbers are exact, so a row has the same neighbours whatever rows are scored beside it."""
    return np.rint(127 * directions)
