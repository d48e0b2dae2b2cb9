"""One Gibbs sweep over a population of boxes: each edge, set and style is redrawn given all the others."""

import numpy as np
from scipy.special import expit

from ...arrays import Bools, Floats, Rng, choose_per_row
from .boxes import LOG_EDGES, LOG_RATES, PARTICLES, RATES, REACH, Boxes, Offsets, style_weights

HOPELESS = 25.0  # nats below a box's best gap; such a gap is never drawn
FEW_GAPS = 64  # up to here, looking for those costs more than it saves
LOG_NO_EDGE = LOG_EDGES[:, 0] - LOG_EDGES[:, 1]  # by style, and by whether the column has its other edge
_TRIANGLE = np.tri(FEW_GAPS, dtype=np.float32)


def sweep(boxes: Boxes, offsets: Offsets, gains: Floats, rng: Rng) -> Bools:
    """Move `boxes` in place, and return which points each now contains.

    `gains` is the log likelihood that a box earns by containing a point: points by boxes, or one column for all.
    """
    # How many of a box's conditions each point fails. A condition matters only to points that fail no other.
    failures = np.zeros((len(offsets.points), PARTICLES), np.int8)
    for column, offset in enumerate(offsets.numbers):
        failures += (-offset[:, None] >= boxes.reach[:, column, 0]) | (offset[:, None] >= boxes.reach[:, column, 1])
    for admitted, (_, numbers, _) in zip(boxes.admitted, offsets.categories, strict=True):
        failures += ~admitted.T[numbers]

    for column, offset in enumerate(offsets.numbers):
        for side, distance in enumerate((-offset, offset)):
            beyond = np.flatnonzero(distance > 0)
            beyond = beyond[np.argsort(distance[beyond])]
            steps = distance[beyond]
            others = failures[beyond] - (steps[:, None] >= boxes.reach[:, column, side])
            heard = others.min(axis=1) == 0 if len(steps) > FEW_GAPS else slice(None)
            reach = _redraw_edge(boxes, column, side, steps[heard], gains[beyond[heard]] * (others[heard] == 0), rng)
            boxes.reach[:, column, side] = reach
            failures[beyond] = others + (steps[:, None] >= reach)

    for column, (values, numbers, is_anchor) in enumerate(offsets.categories):
        failures -= ~boxes.admitted[column].T[numbers]
        by_value = (numbers == np.arange(len(values))[:, None]) @ (gains * (failures == 0))
        _redraw_set(boxes, column, by_value.T, is_anchor, rng)
        failures += ~boxes.admitted[column].T[numbers]

    _redraw_style(boxes, rng)
    inside: Bools = (failures == 0).T
    return inside


def _redraw_edge(boxes: Boxes, column: int, side: int, steps: Floats, gains: Floats, rng: Rng) -> Floats:
    """The likelihood is constant between answers, so pick a gap (or no edge), then a place in it."""
    totals = np.zeros((len(steps) + 1, PARTICLES), np.float32)
    totals[1:] = _running_sums(gains)
    bounds = np.concatenate([[0], steps, [np.inf]])
    widths = bounds[1:] - bounds[:-1]
    gaps = np.flatnonzero(widths > 0)
    if len(gaps) > FEW_GAPS:
        gaps = gaps[(totals[gaps] > totals[gaps].max(axis=0) - HOPELESS).any(axis=1)]
    gap_shares = -np.expm1(-widths[gaps, None] / REACH)
    log_gaps = (np.log(gap_shares) - bounds[gaps, None] / REACH).astype(np.float32)

    weights = np.empty((len(gaps) + 1, PARTICLES), np.float32)
    weights[:-1] = totals[gaps] + log_gaps.take(boxes.style, axis=1)
    weights[-1] = totals[-1] + LOG_NO_EDGE[boxes.style, np.isfinite(boxes.reach[:, column, 1 - side]).view(np.int8)]
    weights -= weights.max(axis=0)
    # Lower logs would give subnormal numbers, which are many times slower to add.
    edges = _running_sums(np.exp(weights.clip(-60, 0, out=weights), out=weights))
    which, where = 1 - rng.random((2, PARTICLES))
    choice = (edges[:-1] < (which * edges[-1]).astype(np.float32)).sum(axis=0)

    gap = np.minimum(choice, len(gaps) - 1)
    within = -REACH[boxes.style] * np.log1p(-where * gap_shares[gap, boxes.style] * (1 - 1e-12))
    return np.where(choice == len(gaps), np.inf, bounds[gaps[gap]] + within)


def _running_sums(rows: Floats) -> Floats:
    """Down each column. For a few rows, a product is several times faster than `cumsum`."""
    return _TRIANGLE[: len(rows), : len(rows)] @ rows if len(rows) <= FEW_GAPS else np.cumsum(rows, axis=0)


def _redraw_set(boxes: Boxes, column: int, gains: Floats, is_anchor: Bools, rng: Rng) -> None:
    """Given the rate the values are independent, so they can be summed out to draw the rate first."""
    by_rate = np.logaddexp(np.log(RATES)[:, None, None] + gains[:, ~is_anchor], np.log1p(-RATES)[:, None, None])
    rate = choose_per_row(LOG_RATES[boxes.style] + by_rate.sum(axis=2).T, rng)
    boxes.rate[:, column] = rate
    chances = expit(np.log(RATES / (1 - RATES))[rate, None] + gains)
    boxes.admitted[column] = (rng.random(gains.shape) < chances) | is_anchor


def _redraw_style(boxes: Boxes, rng: Rng) -> None:
    present = np.isfinite(boxes.reach)
    lower, upper = present.astype(int).transpose(2, 0, 1)
    log_weights = (
        np.log(style_weights(len(boxes.anchor.axes)))
        + LOG_EDGES[:, lower, upper].sum(axis=2).T
        + LOG_RATES[:, boxes.rate].sum(axis=2).T
        - np.outer(present.sum(axis=(1, 2)), np.log(REACH))
        - np.outer(np.where(present, boxes.reach, 0).sum(axis=(1, 2)), 1 / REACH)
    )
    boxes.style = choose_per_row(log_weights, rng)
