"""DA² (Cao, Tsang, Xu and Xu): representative rows without labels, by halving and then splitting into balls."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg.blas import dsymv

from .arrays import Floats, Ints, Rng, choose_per_row, sample_rows
from .data.axes import NumberAxis
from .data.kernels import squared_columns
from .data.points import Points

SIGMA = 1.8  # the paper's setting
PENALTY = 0.001
GROWTH = 1.1
EXACT_ROWS = 2_500  # halving holds a square kernel matrix: 50 MB at this size
MAX_ONE_HOT = 64  # rarer categories would add columns and hardly any distance
CHUNK = 4_096  # bounds the memory of a block of distances

Tick = Callable[[float], object]
"""Told the share of the work done so far."""


@dataclass(frozen=True, eq=False)
class Splitting:
    chosen: Ints
    half: Ints
    centres: Floats
    radius: float
    embed: Callable[[Ints], Floats]
    """The coordinates of rows in the space of the centres."""


def represent(points: Points, count: int, *, quick_rows: int | None = None, tick: Tick = lambda _: None) -> Splitting:
    """Both steps. Past `EXACT_ROWS` they run on a uniform sample, and every row competes to be nearest a centre.

    With `quick_rows` nothing outside a sample of that size is read.
    """
    rng = np.random.default_rng(0)
    sample = sample_rows(len(points), max(quick_rows or EXACT_ROWS, count), rng)
    embed = _embedding(points, sample)
    coordinates = embed(sample)
    half = halve(coordinates, max((len(sample) + 1) // 2, count), lambda done: tick(0.6 * done))
    centres, radius = split(coordinates[half], count, rng)
    eligible = sample[half] if len(sample) == len(points) or quick_rows else np.arange(len(points))
    chosen = _nearest_distinct(centres, eligible, sample[half], embed, lambda done: tick(0.7 + 0.3 * done))
    return Splitting(chosen, sample[half], centres, radius, embed)


def spread_out(splitting: Splitting) -> Ints:
    """The chosen rows, the most central first and then each the farthest from those before it."""
    centres = splitting.centres
    order, gaps = [int(squared_columns((centres - centres.mean(axis=0)).T).argmin())], np.full(len(centres), np.inf)
    while len(order) < len(centres):
        gaps = np.minimum(gaps, squared_columns((centres - centres[order[-1]]).T))
        gaps[order[-1]] = -1
        order.append(int(gaps.argmax()))
    return splitting.chosen[order]


def halve(x: Floats, count: int, tick: Tick = lambda _: None) -> Ints:
    """Repeatedly take the row with the highest ‖K[:, i]‖²/(K[i, i] + u), and deflate K by it.

    K is kept as a base minus a low-rank part. With K' = K - vvᵀ the squared norms change by
    v²‖v‖² - 2v·Kv, so a step costs one product with K. Every so often the low-rank part is folded into the
    base and the norms are recomputed, before cancellation can eat their digits.
    """
    base = np.exp(-_squared_distances(x, x) / (2 * SIGMA**2))
    taken: list[int] = []
    while len(taken) < count:
        norms, diagonal = squared_columns(base), base.diagonal().copy()
        norms[taken] = -np.inf
        factors, floor = np.empty((min(128, count - len(taken)), len(x))), 1e-5 * norms.max()
        for rank in range(len(factors)):
            best = int(np.argmax(norms / (np.maximum(diagonal, 0) + PENALTY)))
            known = factors[:rank]
            v = (base[best] - known[:, best] @ known) / np.sqrt(max(diagonal[best], 0) + PENALTY)
            product = dsymv(1.0, base.T, v)  # reads half of the matrix, and reading it is the whole cost
            norms += v * (v * (v @ v) - 2 * (product - (known @ v) @ known))
            diagonal -= v * v
            factors[rank], norms[best] = v, -np.inf
            taken.append(best)
            if norms.max() < floor:
                break
        base -= factors[: rank + 1].T @ factors[: rank + 1]
        tick(len(taken) / count)
    return np.array(taken)


def split(x: Floats, count: int, rng: Rng) -> tuple[Floats, float]:
    """From k-means centres, move each to the mean of its ball and grow the balls, until two would overlap."""
    centres = _k_means(x, count, rng)
    if count == 1:
        return centres, float(np.sqrt(_squared_distances(x, centres).max()))
    radius, objective = _smallest_gap(centres) / 4, np.inf
    for _ in range(100):
        distances = np.sqrt(_squared_distances(centres, x))
        inside = distances <= radius
        sizes = inside.sum(axis=1, keepdims=True)
        centres = np.where(sizes > 0, inside @ x / np.maximum(sizes, 1), centres)
        terms = np.exp(2 * np.minimum(distances, radius) / SIGMA) * inside
        earlier, objective = objective, (terms.sum(axis=0) / (1 + inside.sum(axis=0))).sum()
        if 2 * GROWTH * radius >= _smallest_gap(centres) or (sizes.all() and abs(objective - earlier) < 1e-9):
            break
        radius *= GROWTH
    return centres, float(radius)


def _embedding(points: Points, sample: Ints) -> Callable[[Ints], Floats]:
    """Numbers scaled to [0, 1], common categories one-hot, and dense vectors: a column spans a distance of about 1."""
    commonest = []
    for codes in points.take(sample).codes:
        values, counts = np.unique(codes, return_counts=True)
        commonest.append(values[np.argsort(-counts, kind="stable")[:MAX_ONE_HOT]])

    def embed(rows: Ints) -> Floats:
        part = points.take(rows)
        columns = [_unit_range(axis, values) for axis, values in part.numbers] + part.missing
        hot = [np.sqrt(0.5) * (codes[:, None] == values) for codes, values in zip(part.codes, commonest, strict=True)]
        # A missing value is all zeros, which without a flag would be the most typical of all.
        dense = [np.sqrt(0.5) * np.column_stack([cells.dense, 2.0 * ~cells.present]) for _, cells in part.vectors]
        return np.column_stack([*columns, *hot, *dense]).astype(float, copy=False)

    return embed


def unit_bounds(axis: NumberAxis) -> tuple[float, float]:
    """The values that become 0 and 1. Without the clip one wild value would squeeze the other rows into a point."""
    return max(axis.low, axis.median - 8 * axis.spread), min(axis.high, axis.median + 8 * axis.spread)


def _unit_range(axis: NumberAxis, values: Floats) -> Floats:
    low, high = unit_bounds(axis)
    return (np.where(np.isnan(values), axis.median, values).clip(low, high) - low) / ((high - low) or 1)


def _squared_distances(left: Floats, right: Floats) -> Floats:
    distances = left @ (-2 * right.T)
    distances += squared_columns(left.T)[:, None]
    distances += squared_columns(right.T)
    np.maximum(distances, 0, out=distances)
    return distances


def _smallest_gap(points: Floats) -> float:
    distances = _squared_distances(points, points)
    np.fill_diagonal(distances, np.inf)
    return float(np.sqrt(distances.min()))


def _k_means(x: Floats, count: int, rng: Rng) -> Floats:
    """Lloyd's algorithm from a k-means++ start. scipy's version fails when rows repeat."""
    centres, nearest = np.empty((count, x.shape[1])), np.full(len(x), 1e300)
    for number in range(count):
        centres[number] = x[choose_per_row(np.log(nearest[None] + 1e-300), rng)[0]]
        nearest = np.minimum(nearest, squared_columns((x - centres[number]).T))
    for _ in range(50):
        members = _squared_distances(centres, x).argmin(axis=0) == np.arange(count)[:, None]
        sizes = members.sum(axis=1, keepdims=True)
        earlier, centres = centres, np.where(sizes > 0, members @ x / np.maximum(sizes, 1), centres)
        if np.allclose(earlier, centres):
            break
    return centres


def _nearest_distinct(centres: Floats, rows: Ints, spare: Ints, embed: Callable[[Ints], Floats], tick: Tick) -> Ints:
    """The row nearest each centre. Where two centres want one row, the later takes the nearest that is free."""
    best, gaps = np.zeros(len(centres), int), np.full(len(centres), np.inf)
    for start in range(0, len(rows), CHUNK):
        distances = _squared_distances(centres, embed(rows[start : start + CHUNK]))
        closest = distances.min(axis=1)
        best = np.where(closest < gaps, rows[start + distances.argmin(axis=1)], best)
        gaps = np.minimum(gaps, closest)
        tick(min(start + CHUNK, len(rows)) / len(rows))
    reserves = embed(spare)
    for number in range(len(best)):
        if best[number] in best[:number]:
            distances = squared_columns((reserves - centres[number]).T)
            best[number] = spare[np.where(np.isin(spare, best[:number]), np.inf, distances).argmin()]
    return best
