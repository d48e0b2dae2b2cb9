"""Uniform samples of W = {w : ‖w‖ ≤ 1 and walls·w ≥ 0} from one Markov chain."""

from math import sqrt

import numpy as np
from scipy.linalg.blas import daxpy

from ..arrays import Floats, Rng
from ..data.kernels import squared_columns
from ..interruption import checkpoint
from .ellipsoid import Ellipsoid

BLOCK = 100  # steps prepared at once, at a cost that is quadratic in their number


def hit_and_run(walls: Floats, rounding: Ellipsoid, count: int, burn_in: int, thinning: int, rng: Rng) -> Floats:
    """Start at the ellipsoid's centre and stretch directions by its axes, so that a thin W mixes like a round one."""
    point, axes = rounding.centre, rounding.axes
    samples = np.empty((count, len(point)))
    for number in range(count):
        steps = thinning if number else burn_in
        for done in range(0, steps, BLOCK):
            checkpoint()
            directions = rng.standard_normal((min(BLOCK, steps - done), len(point))) @ axes
            directions /= np.sqrt(squared_columns(directions.T))[:, None]
            point = _walk(walls, point, directions, rng.random(len(directions)))
        samples[number] = point
    return samples


def _walk(walls: Floats, start: Floats, directions: Floats, shares: Floats) -> Floats:
    """Along each unit direction in turn, move to that share of the chord through W.

    On vectors this short a call to numpy costs more than its arithmetic, so a step makes only four. It needs the
    point only through its products with the walls and the directions, and one update keeps all of those.
    """
    watched = np.vstack([walls, directions])
    products, changes = watched @ start, directions @ watched.T
    slack, alongs, speeds = products[: len(walls)], products[len(walls) :].data, np.zeros(len(walls))
    speed, argmax, argmin, divide = speeds.data, speeds.argmax, speeds.argmin, np.divide
    room, size, walled, steps = 1 - float(start @ start), len(watched), len(walls) > 0, []
    # `alongs` is a live view, so each value is read after the steps before it.
    for change, rates, along, share in zip(changes, changes[:, : len(walls)], alongs, shares.tolist(), strict=True):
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
        steps.append(step)
    end: Floats = start + np.array(steps) @ directions
    return end
