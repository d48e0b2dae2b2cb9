"""Choosing among texts, pictures and vectors.

With far more directions than answers, the model is nearly sure of a no for every row, so a sample of the table holds
too little doubt to steer by. Only the rows nearest the boundary are therefore compared.
"""

import numpy as np

from ..arrays import Ints, Rng, sample_of
from ..factvs import Factored, Rows, hinges, take
from ..spaces.linear.space import LinearSpace
from ..spaces.protocol import VersionSpace
from ..spaces.union import shares_of
from .noisy import variance_explained
from .pool import SLICE

NEAR, CANDIDATES = 300, 100  # rows; three times as many gain nothing
SPREAD = 0.25
"""The share of the posterior variance by which a row is in doubt.

With all of it every candidate seems as likely as the next, and sure noes are asked while a rare match waits.
"""


def goes_by_margin(model: Factored, rng: Rng) -> bool:
    """Always if every question weighs content, and half of the time if only some do."""
    linear = [_linear(space) is not None for space in model.spaces]
    return all(linear) or (any(linear) and rng.random() < 0.5)


def near_boundary(model: Factored, table: Rows, inside: Ints, barred: Ints, rng: Rng) -> int | None:
    """Of the rows nearest the boundary, the one whose answer says most about the others."""
    rows = rng.permutation(np.setdiff1d(sample_of(inside, SLICE + len(barred), rng), barred))
    if not len(rows):
        return None
    match = model.probability(take(table, rows), floor=0)
    rows = rows[np.argsort(-np.minimum(match, 1 - match), kind="stable")[:NEAR]]
    near, worth = take(table, rows), np.zeros(len(rows))
    for space, points, hinge in zip(model.spaces, near, hinges(model.logic, model.chances(near)), strict=True):
        if linear := _linear(space):
            scores = linear.scores(points)
            worth += variance_explained(scores._replace(variances=SPREAD * scores.variances), np.abs(hinge))
    return int(rows[worth[:CANDIDATES].argmax()])


def _linear(space: VersionSpace) -> LinearSpace | None:
    leader = shares_of(space)[0][1]
    return leader if isinstance(leader, LinearSpace) else None
