"""What a row's nearest neighbours have in common, which is more its subject and less its accidents.

Directions are rounded to small whole numbers. Their products are then exact, so a row has the same neighbours whatever
rows are scored beside it.
"""

from collections.abc import Callable

import numpy as np

from ...engine.arrays import Floats, Ints, sample_rows
from ...engine.interruption import checkpoint

ANCHORS = 2_000  # rows; each is kept in a saved model, and compared with every row
PER_NEIGHBOUR = 250  # anchors, so that a row's neighbours can all be of a class that has 1% of the rows
CHUNK = 512  # rows, whose products then stay in the processor's cache


def choose_anchors(vectors: Floats, directions: Callable[[Floats], Floats]) -> Ints | None:
    """None if the table is too small for a row to have a neighbour but itself."""
    if len(vectors) < 2 * PER_NEIGHBOUR:
        return None
    return _rounded(directions(vectors[sample_rows(len(vectors), ANCHORS, np.random.default_rng(0))])).astype(np.int8)


def nearest_sum(directions: Floats, anchors: Ints) -> Floats:
    count, known, sums = len(anchors) // PER_NEIGHBOUR, anchors.astype(np.float32), np.empty_like(directions)
    for start in range(0, len(directions), CHUNK):
        checkpoint()
        likeness = _rounded(directions[start : start + CHUNK]) @ known.T
        rows, total = np.arange(len(likeness)), sums[start : start + CHUNK]
        total[:] = 0
        for _ in range(count):  # for so few, several times quicker than a partition
            nearest = likeness.argmax(axis=1)
            total += known[nearest]
            likeness[rows, nearest] = -np.inf
    return sums


def _rounded(directions: Floats) -> Floats:
    return np.rint(127 * directions)
