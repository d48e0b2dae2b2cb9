"""An ellipsoid E with γE ⊂ W ⊂ E, for W = {w : ‖w‖ ≤ 1 and walls·w ≥ 0}."""

import numpy as np
from scipy.linalg import solve_triangular

from ..arrays import Floats
from ..data.kernels import squared_columns
from ..interruption import checkpoint
from .ellipsoid import Ellipsoid

REFRESH = 32
"""Cuts between exact recomputations of the ellipsoid's width across each wall."""


def threshold(dimension: int) -> float:
    return float(1 / ((dimension + 1) * np.sqrt(dimension)))


def round_by_cuts(walls: Floats, ellipsoid: Ellipsoid, max_cuts: int) -> Ellipsoid | None:
    """The paper's optimized rounding, from any ellipsoid around W. None if `max_cuts` are not enough."""
    gamma = threshold(len(ellipsoid.centre))
    since_exact = REFRESH
    for _ in range(max_cuts):
        if since_exact >= REFRESH:
            checkpoint()
            widths, since_exact = squared_columns(ellipsoid.axes @ walls.T), 0
        centre = ellipsoid.centre
        depths = -(walls @ centre) / np.sqrt(np.maximum(widths, 1e-300))
        wall = int(depths.argmax())
        sphere_depth = _sphere_depth(ellipsoid)
        if depths[wall] > -gamma and depths[wall] >= sphere_depth:
            normal, bound = -walls[wall], 0.0
        elif sphere_depth > -gamma:
            normal, bound = centre / np.sqrt(centre @ centre), 1.0
        elif since_exact:
            since_exact = REFRESH
            continue
        elif (outside := _outside_ball(ellipsoid, gamma)) is not None:
            normal, bound = outside, 1.0
        else:
            return ellipsoid
        ellipsoid, removed, growth = ellipsoid.cut(normal, bound)
        widths = growth * (widths - (walls @ removed) ** 2)
        since_exact += 1
    return None


def round_by_barrier(walls: Floats, inside: Floats) -> Ellipsoid:
    """The Dikin ellipsoid at W's analytic centre, enlarged to hold W.

    With ν = walls + 1, the factor ν + 2√ν is enough (Nesterov and Nemirovski), and it is below 1/γ. This needs
    no earlier ellipsoid, so it serves a reopened session, where cutting from the unit ball would take minutes.
    """
    centre = inside
    for _ in range(500):
        room, slack = 1 - centre @ centre, walls @ centre
        scaled = np.vstack([walls / slack[:, None], 2 * centre / room, np.sqrt(2 / room) * np.eye(len(centre))])
        # The Hessian is too ill-conditioned to form. Reversing the columns makes its inverse's factor lower.
        factor = np.asarray(np.linalg.qr(scaled[:, ::-1], mode="r"))[::-1, ::-1]
        whitened = solve_triangular(factor.T, 2 * centre / room - walls.T @ (1 / slack))
        if np.linalg.norm(whitened) < 1e-4:
            break
        centre = centre + _line_search(walls, centre, -solve_triangular(factor, whitened, lower=True))
    root = solve_triangular(factor, np.eye(len(centre)), lower=True)
    nu = len(walls) + 1
    return Ellipsoid(centre, (root / root.diagonal()).T.copy(), ((nu + 2 * np.sqrt(nu)) * root.diagonal()) ** 2)


def _line_search(walls: Floats, centre: Floats, direction: Floats) -> Floats:
    steps = 2.0 ** np.arange(-12, 4)[:, None] * direction
    slack = np.column_stack([(centre + steps) @ walls.T, 1 - squared_columns((centre + steps).T)])
    barrier = np.where(slack.min(axis=1) > 0, -np.log(np.maximum(slack, 1e-300)).sum(axis=1), np.inf)
    step: Floats = steps[barrier.argmin()]
    return step


def _sphere_depth(ellipsoid: Ellipsoid) -> float:
    """The depth of the cut by the plane that touches the unit sphere above the centre."""
    norm = np.sqrt(ellipsoid.centre @ ellipsoid.centre)
    if norm == 0:
        return -np.inf
    return float(norm * (norm - 1) / np.sqrt(ellipsoid.diagonal @ (ellipsoid.upper @ ellipsoid.centre) ** 2))


def _outside_ball(ellipsoid: Ellipsoid, gamma: float) -> Floats | None:
    """The direction of the farthest point of γE, if that point lies outside the unit ball."""
    axes = gamma * ellipsoid.axes
    # ‖z + uA‖² ≤ ‖z‖² + 2‖Az‖ + ‖A‖² for every u in the unit ball, which mostly spares the eigenvalues.
    if ellipsoid.centre @ ellipsoid.centre + 2 * np.linalg.norm(axes @ ellipsoid.centre) + np.sum(axes**2) <= 1:
        return None
    from scipy.optimize import brentq  # slow to import, and seldom needed

    squares, directions = np.linalg.eigh(axes.T @ axes)
    squares = np.maximum(squares, 0)
    centre = directions.T @ ellipsoid.centre
    centre[-1] = np.copysign(max(abs(centre[-1]), 1e-9), centre[-1])
    # The farthest point is z + s·z/(λ - s) along each axis, for the λ above every s that puts it on the surface.
    pulls, gaps = np.sqrt(squares) * centre, squares[-1] - squares
    low, high = np.log(abs(pulls[-1]) / 2), np.log(2 * np.linalg.norm(pulls))
    excess = np.exp(brentq(lambda log: np.linalg.norm(pulls / (np.exp(log) + gaps)) - 1, low, high))
    farthest = directions @ (centre + squares * centre / (excess + gaps))
    norm = np.linalg.norm(farthest)
    return farthest / norm if norm > 1 else None
