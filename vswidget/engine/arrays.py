"""Array types, and the few array helpers that several modules share."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Rng: TypeAlias = np.random.Generator


def sample_rows(rows: int, size: int, rng: Rng) -> Ints:
    """At most `size` distinct positions below `rows`, in ascending order."""
    if rows <= size:
        return np.arange(rows)
    return np.sort(rng.choice(rows, size, replace=False, shuffle=False))


def sample_of(positions: Ints, size: int, rng: Rng) -> Ints:
    """At most `size` of these, in their order."""
    return positions[sample_rows(len(positions), size, rng)]


def resample(weights: Floats, count: int, rng: Rng) -> Ints:
    """Systematic resampling: each index appears within one of its expected number of times."""
    edges = np.cumsum(weights)
    return np.searchsorted(edges, (rng.random() + np.arange(count)) / count * edges[-1])


def choose_per_row(log_weights: Floats, rng: Rng) -> Ints:
    """One column index for each row, drawn in proportion to exp(log_weights)."""
    edges = np.cumsum(np.exp(log_weights - log_weights.max(axis=1, keepdims=True)), axis=1)
    chosen: Ints = (edges > rng.random((len(edges), 1)) * edges[:, -1:]).argmax(axis=1)
    return chosen


def log_sum_exp(values: Floats) -> float:
    """log Σ exp(values), without the overhead of scipy's general version."""
    top = values.max()
    return float(top + np.log(np.exp(values - top).sum()))


def largest(values: Floats, count: int) -> Ints:
    """Positions of the `count` largest values, in no particular order."""
    if len(values) <= count:
        return np.arange(len(values))
    return np.argpartition(values, -count)[-count:]
