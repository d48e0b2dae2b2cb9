"""Choosing among texts, pictures and vectors.

With far more directions than answers, the model is nearly sure of a no for every row, so none seems worth asking by the
doubt that it would remove. The row nearest the boundary is then the likeliest to be a new kind of match.
"""

import numpy as np

from ..arrays import Ints, Rng, sample_rows
from ..factvs import Factored, Rows, take
from ..spaces.linear.space import LinearSpace
from ..spaces.union import UnionSpace
from .pool import SLICE


def goes_by_margin(model: Factored, turn: int) -> bool:
    """Always if every question weighs content, and on every other turn if only some do."""
    linear = [isinstance(space, UnionSpace) and isinstance(space.shares[0][1], LinearSpace) for space in model.spaces]
    return all(linear) or (any(linear) and turn % 2 == 0)


def nearest_boundary(model: Factored, table: Rows, barred: Ints, rng: Rng) -> int | None:
    rows = rng.permutation(np.setdiff1d(sample_rows(len(table[0]), SLICE + len(barred), rng), barred))
    match = model.probability(take(table, rows), floor=0)
    return int(rows[np.minimum(match, 1 - match).argmax()]) if len(rows) else None
