"""After a change of mind: which old answers no longer hold, and which to ask again first.

Geometry alone decides, since the model is the very thing in doubt.
"""

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..data.points import Points

MOST_CONFIRMED = 25  # if so many answers at the boundary still hold, it has not moved


def review(points: Points, old: Floats, new: Floats, again: Bools) -> tuple[Bools, Ints]:
    """The answers to set aside, and those to ask again, in order. `again` marks the rows whose `new` answer is in.

    An old answer is set aside when its neighbour among the re-asked rows that shared it has been overturned.
    """
    overturned, aside = again & (new == 1 - old), np.zeros(len(old), bool)
    for value in np.unique(old[overturned]):
        waiting, asked = np.flatnonzero(~again & (old == value)), np.flatnonzero(again & (old == value))
        aside[waiting] = (_neighbours(points.take(waiting), points.take(asked)) & overturned[asked]).any(axis=1)
    group = points.groups[1]
    due = ~again & ~np.isin(group, group[again & ~overturned])
    boundary = _boundary(points, old) & due & (np.sum(again & ~overturned) < MOST_CONFIRMED)
    # The boundary tells whether anything has changed. After it, each farthest row halves the stretch in doubt.
    order = np.flatnonzero(boundary & ~aside), np.flatnonzero(aside)
    return aside, np.concatenate([_farthest_first(points, rows, again) for rows in order])


def _neighbours(points: Points, others: Points) -> Bools:
    """Gabriel's: two points are neighbours if no third lies inside the ball that has them as its diameter."""
    to, between = points.squared_distances(others, "even"), others.squared_distances(others, "even")
    blocked = [(to + between[other] < to[:, other, None] - 1e-9).any(axis=1) for other in range(len(others))]
    return ~np.array(blocked).T


def _boundary(points: Points, answers: Floats) -> Bools:
    """The rows that are nearest to some row with the opposite answer; all, if there is none."""
    yes, boundary = answers == 1, np.ones(len(answers), bool)
    if yes.any() and not yes.all():
        distances = points.take(yes).squared_distances(points.take(~yes), "even")
        boundary[yes] = (distances <= distances.min(axis=0) + 1e-9).any(axis=1)
        boundary[~yes] = (distances <= distances.min(axis=1, keepdims=True) + 1e-9).any(axis=0)
    return boundary


def _farthest_first(points: Points, rows: Ints, asked: Bools) -> Ints:
    if not len(rows) or not asked.any():
        return rows[::-1]  # later answers lie nearer the boundary
    nearest = points.take(rows).squared_distances(points.take(asked), "even").min(axis=1)
    return rows[np.argsort(-nearest, kind="stable")]
