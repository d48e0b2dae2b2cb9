"""Settles the votes of most rows from those at the nodes of a grid, under the radial kernel on one or two columns.

Inside a cell, a row's kernel function k(x, ·) is within ε = √12·γ·Σh²/8 of a weighted mean of the corners', because
its second derivatives have norm √12·γ. Hypotheses lie in the unit ball, so no margin is off by more than √2·ε.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Bools, Floats
from ..data.kernels import Kernel, Radial
from ..data.points import Points

CELLS = 28  # along each column: more would cost as much as the rows that they settle
REACH = 3.5  # in deviations; the few rows beyond would make every cell coarse
MIN_ROWS = 2 * CELLS**2  # for fewer, the nodes cost about as much as the rows


@dataclass(frozen=True, eq=False)
class Grid:
    origin: Floats
    sides: Floats
    votes: Floats
    """For each cell, 1 or 0 if every hypothesis says so all over it, and otherwise NaN. So is a border of cells."""

    @classmethod
    def over(cls, kernel: Kernel, like: Points, margins: Callable[[Points], tuple[Floats, Floats]]) -> "Grid | None":
        """None where the bound does not apply. `margins` gives each hypothesis's explained part, and the rest."""
        if not isinstance(kernel, Radial) or kernel != Radial(kernel.gamma, "standard"):
            return None
        if not len(like.axes) == len(like.numbers) <= 2 or like.missing:
            return None
        axes = [axis for axis, _ in like.numbers]
        lows, highs = np.array([axis.standard(np.array([axis.low, axis.high])) for axis in axes]).clip(-REACH, REACH).T
        sides = np.maximum(highs - lows, 1e-3) / (CELLS - 1)
        origin = lows - sides / 2
        nodes = np.meshgrid(*(origin + sides * np.arange(CELLS + 1)[:, None]).T, indexing="ij")
        standard = [replace(axis, mean=0.0, deviation=1.0) for axis in axes]
        explained, rest = margins(Points(standard, [node.ravel() for node in nodes]))
        doubt = np.abs(rest) + np.sqrt(24) * kernel.gamma * (sides @ sides) / 8

        def throughout(holds: Bools) -> Bools:
            corners = sliding_window_view(holds.all(axis=0).reshape(nodes[0].shape), (2,) * len(axes))
            return np.asarray(corners.all(axis=tuple(range(-len(axes), 0))))

        votes = np.select([throughout(explained > doubt), throughout(explained < -doubt)], [1.0, 0.0], np.nan)
        return cls(origin - sides, sides, np.pad(votes, 1, constant_values=np.nan))

    def __call__(self, points: Points) -> Floats:
        cells = (points.scaled("standard") - self.origin[:, None]) / self.sides[:, None]
        return np.asarray(self.votes[tuple(cells.clip(0, CELLS + 1).astype(np.intp))])
