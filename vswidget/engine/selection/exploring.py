"""Rows chosen for the ground that they cover, where no hypothesis yet suspects anything."""

import numpy as np

from ..arrays import Bools, Floats, Ints, Rng, largest, sample_rows
from ..data.points import Points
from ..factvs import Rows
from .pool import Survey

EXPLORERS, GROUND = 200, 300  # sample sizes that trade noise in a choice for time
RECENT = 256  # visited rows that count, which bounds the time of a round
COVERABLE = 6  # columns; in more, all rows are far apart, and covering the ground only picks the most ordinary


def most_different(survey: Survey, allowed: Bools, visited: Rows, rng: Rng, within: bool = False) -> int:
    """The member that covers the most unexplored ground over all questions: of the table, or `within` the allowed."""
    members = np.flatnonzero(allowed)
    members = members[sample_rows(len(members), 2 * EXPLORERS, rng)]
    ground = members if within else _ground(survey, rng)
    covered = sum(_coverage(survey, k, members, seen, ground) for k, seen in enumerate(visited))
    return int(members[np.argmax(covered)])


def best_lead(survey: Survey, allowed: Bools, visited: Rows, led: Bools, rng: Rng) -> int:
    """The member likeliest to be a first match. `led` marks the questions that have had the answer a match needs.

    The others give no lead. For them, a rare answer is either at some extreme, where the model's own chance is
    highest, or in a pocket that only even coverage finds. Extremes are few, so they are soon given up.
    Among many columns every other row is a random one, so the hunt takes at most twice as long as chance.
    """
    members, tries = np.flatnonzero(allowed), len(visited[0])
    if tries % 2 and not led.any() and all(len(points.axes) > COVERABLE for points in visited):
        return int(rng.choice(members, p=survey.pool.weights[members] / survey.pool.weights[members].sum()))
    by_chance = largest(survey.match[members] * rng.uniform(0.9, 1, len(members)), 2 * EXPLORERS)
    leads = np.where(led[:, None], survey.chances[:, members], 0.5)
    by_lead = largest(survey.model.logic.probability(leads) * rng.uniform(0.2, 1, len(members)), 3 * EXPLORERS)
    members = members[np.union1d(by_chance, by_lead)]
    chances = survey.chances[:, members]
    for question in np.flatnonzero(~led).tolist():
        points = survey.rows[question]
        if not (points.numbers or points.vectors):
            continue
        wanted = survey.hinges[question, members].sum() >= 0
        chance = chances[question] if wanted else 1 - chances[question]
        covered = _coverage(survey, question, members, visited[question], _ground(survey, rng, size=5 * GROUND))
        extreme = tries % 2 == 0 and (len(points.axes) == 1 or tries <= 4 * len(points.axes) + 2)
        lead = chance if extreme else covered
        lead = 0.5 * lead / max(lead.max(), 1e-300) + 1e-3
        chances[question] = lead if wanted else 1 - lead
    return int(members[survey.model.logic.probability(chances).argmax()])


def has_ground(rows: Rows) -> bool:
    """Some question has so few columns that a few dozen rows can cover them."""
    return any(points.numbers and len(points.axes) <= COVERABLE for points in rows)


def least_explored(survey: Survey, rejected: Bools, visited: Rows, rng: Rng) -> int | None:
    """The member covering the most ground that one question alone rules out. A further region could hide there."""
    members = survey.fresh[rejected[survey.fresh]]
    deciding = np.abs(survey.hinges[:, members]).sum(axis=0) + 1e-9
    members = members[largest(deciding / rng.exponential(size=len(members)), EXPLORERS)]
    worth = np.zeros(len(members))
    for question, seen in enumerate(visited):
        hinge = survey.hinges[question, survey.fresh]
        open_ground = np.abs(hinge) * ((survey.chances[question, survey.fresh] < 0.5) == (hinge > 0))
        if open_ground.any() and len(members) and has_ground([seen]):
            worth += (
                open_ground.mean() * _coverage(survey, question, members, seen, _ground(survey, rng, open_ground)) ** 2
            )
    return int(members[worth.argmax()]) if worth.any() else None


def _ground(survey: Survey, rng: Rng, weights: Floats | None = None, size: int = GROUND) -> Ints:
    """Members drawn from the (weighted) table."""
    totals = np.arange(1, len(survey.fresh) + 1) if weights is None else np.cumsum(weights)
    return survey.fresh[np.searchsorted(totals, (1 - rng.random(size)) * totals[-1])]


def _coverage(survey: Survey, question: int, members: Ints, visited: Points, ground: Ints) -> Floats:
    """The share of the ground that each member would cover in one question."""
    points = survey.rows[question]
    return ground_covered(points.take(members), points.take(ground), np.full(len(ground), 1 / len(ground)), visited)


def ground_covered(candidates: Points, ground: Points, weights: Floats, visited: Points) -> Floats:
    """The weight of `ground` that each candidate is nearer to than any visited point, by how much nearer.

    A point counts fully when the candidate is on it, and not at all when a visited point is as near.
    """
    distances = ground.squared_distances(candidates, "even")
    if len(visited):
        nearest = ground.squared_distances(visited.take(slice(-RECENT, None)), "even").min(axis=1)
    else:
        nearest = distances.mean(axis=1)
    gains = np.maximum(np.sqrt(nearest)[:, None] - np.sqrt(distances), 0)
    # Dividing by the mean gap rather than each point's own prefers wide gaps to crowded ones.
    typical_gap = weights @ np.sqrt(nearest) / max(weights.sum(), 1e-300)
    return weights @ gains / max(typical_gap, 1e-6)
