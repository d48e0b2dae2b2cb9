"""Uniform samples of W = {w : ‖w‖ ≤ 1 and walls·w ≥ 0} from one Markov chain."""

from math import sqrt

import numpy as np
from scipy.linalg.blas import daxpy

from ..arrays import Floats, Rng
from ..data.kernels import squared_columns
from ..interruption import checkpoint
from .ellipsoid import Ellipsoid


def hit_and_run(walls: Floats, rounding: Ellipsoid, count: int, burn_in: int, thinning: int, rng: Rng) -> Floats:
    """Start at the ellipsoid's centre and step along its axes, so that a thin W mixes like a round one.

    The paper draws a new direction for each step. Taking the axes in shuffled turns leaves the same distribution in
    place, and their products with the walls are worked out once.
    """
    point, directions = rounding.centre, rounding.axes
    directions = directions / np.sqrt(squared_columns(directions.T))[:, None]
    watched = np.vstack([walls, directions])
    lines = [(change, change[: len(walls)]) for change in directions @ watched.T]
    ends = burn_in + thinning * np.arange(count)
    sweeps = np.tile(np.arange(len(point)), (ends.max(initial=0) // len(point) + 1, 1))
    samples = np.empty((count, len(point)))
    for number, turns in enumerate(np.split(rng.permuted(sweeps, axis=1).ravel(), ends)[:-1]):
        checkpoint()
        steps = _walk(lines, watched @ point, 1 - float(point @ point), turns.tolist(), rng.random(len(turns)).tolist())
        samples[number] = point = point + steps @ directions
    return samples


def _walk(
    lines: list[tuple[Floats, Floats]], products: Floats, room: float, turns: list[int], shares: list[float]
) -> Floats:
    """Along each turn's direction, move to that share of the chord through W. Gives the whole move along each.

    On vectors this short a call to numpy costs more than its arithmetic, so a step makes only four. It needs the
    point only through its `products` with the walls and the directions, and the `room` that its square leaves below 1.
    """
    size, walled, steps = len(products), len(products) - len(lines), [0.0] * len(lines)
    slack, alongs, speeds = products[:walled], products[walled:].data, np.zeros(walled)
    speed, argmax, argmin, divide = speeds.data, speeds.argmax, speeds.argmin, np.divide
    for turn, share in zip(turns, shares, strict=True):
        (change, rates), along = lines[turn], alongs[turn]
        square = along * along + room
        half_chord = sqrt(square) if square > 0 else 0.0
        low, high = -along - half_chord, half_chord - along
        if walled:  # a step s keeps a wall while s·rate/slack ≥ -1
            divide(rates, slack, speeds)
            if (fastest := speed[argmax()]) * low < -1:
                low = -1 / fastest
            if (slowest := speed[argmin()]) * high < -1:
                high = -1 / slowest
        step = low + share * (high - low)
        room -= step * (2 * along + step)
        daxpy(change, products, size, step)
        steps[turn] += step
    return np.array(steps)
