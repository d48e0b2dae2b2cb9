"""Uniform samples of W = {w : ‖w‖ ≤ 1 and walls·w ≥ 0} from one Markov chain."""

from math import sqrt

import numpy as np
from scipy.linalg.blas import daxpy, ddot

from ..arrays import Floats, Rng
from ..interruption import checkpoint
from .ellipsoid import Ellipsoid


def hit_and_run(walls: Floats, rounding: Ellipsoid, count: int, burn_in: int, thinning: int, rng: Rng) -> Floats:
    """Start at the ellipsoid's centre and stretch directions by its axes, so that a thin W mixes like a round one."""
    point, axes = rounding.centre.copy(), rounding.axes
    samples = np.empty((count, len(point)))
    for number in range(count):
        checkpoint()
        directions = rng.standard_normal((thinning if number else burn_in, len(point))) @ axes
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        slack, room = walls @ point, 1 - float(point @ point)
        for direction, rates, share in zip(
            directions, directions @ walls.T, rng.random(len(directions)).tolist(), strict=True
        ):
            along = ddot(point, direction)  # on vectors this short, numpy's overhead exceeds the arithmetic
            half_chord = sqrt(max(along * along + room, 0))
            low, high = -along - half_chord, -along + half_chord
            if len(walls):
                # A step s keeps a wall while 1 + s·rate/slack ≥ 0.
                speeds = rates / slack
                fastest, slowest = speeds.item(speeds.argmax()), speeds.item(speeds.argmin())
                low = max(low, -1 / fastest) if fastest > 0 else low
                high = min(high, -1 / slowest) if slowest < 0 else high
            step = low + share * (high - low)
            point, room = daxpy(direction, point, a=step), room - step * (2 * along + step)
            slack = daxpy(rates, slack, a=step) if len(walls) else slack
        samples[number] = point
    return samples
