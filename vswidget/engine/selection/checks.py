"""Spot checks: rows that the model is sure about, chosen where it would be wrong if it is wrong anywhere."""

import numpy as np

from ..arrays import Bools, Floats, Rng, largest
from ..factvs import Factored, Rows
from .doubt import EXPLORERS, explorers_of, hidden_matches, most_different
from .pool import Survey

SURE = 0.9  # a row given this chance of its label could have proved the model wrong
SHOCK = 0.02  # an answer given less than this voids the checks before it, as a failed check does
CHANCE_CHECK = 0.25  # a sure row that was asked for another reason counts as this much of a check
BENEFIT = 0.004  # the chance of yes granted to a rejected row that is right beside a yes
NEIGHBOURS = 32  # yeses that distances are measured to
HALO = 2.0  # rejected rows that count as near misses, for each match


def checks_passed(chances: Floats, checked: Bools) -> float:
    """Since the model was last caught out. `chances` are what it gave each row's label before it was told."""
    failed = np.flatnonzero(chances < np.where(checked, 0.5, SHOCK))
    recent = slice(failed[-1] + 1 if len(failed) else 0, None)
    return float(np.where(checked, chances >= 0.5, CHANCE_CHECK * (chances > SURE))[recent].sum())


def suspicion(model: Factored, rows: Rows, chances: Floats, matches: Rows) -> Floats:
    """The probability of a match, but never zero: rows that are ruled out rank by how near they are to `matches`."""
    needed, softened = dict(model.logic.required), chances.copy()
    for question, (points, known) in enumerate(zip(rows, matches, strict=True)):
        nearness: Floats | float = 1.0
        if len(known):
            spread = known.take(np.unique(np.linspace(0, len(known) - 1, NEIGHBOURS).astype(int)))
            nearness = 1 / (1 + 4 * points.squared_distances(spread, "even").min(axis=1) / len(points.axes))
        softened[question] += BENEFIT * nearness * (needed.get(question, True) - chances[question])
    return model.logic.probability(softened)


def spot_check(survey: Survey, allowed: Bools, visited: Rows, matches: Rows, turn: int, rng: Rng) -> int:
    """Every other one is from far unexplored ground, and the rest by turns near misses and predicted matches."""
    rejected = allowed & (survey.match < 0.5)
    if turn % 4 == 3 and (allowed & ~rejected).any():
        return most_different(survey, allowed & ~rejected, visited, rng, within=True)
    if not rejected.any():
        return most_different(survey, allowed, visited, rng)
    if turn % 2 == 0 and len(members := explorers_of(survey, rejected, rng)):
        worth = hidden_matches(survey, members, visited, rng).sum(axis=0)
        if worth.max() > 0:
            return int(members[worth.argmax()])
    scores = np.where(rejected, suspicion(survey.model, survey.rows, survey.chances, matches), -1)
    count = max(HALO * (survey.match[survey.fresh] > 0.5).sum(), EXPLORERS / 10)
    near = np.isin(np.arange(len(scores)), largest(scores, int(count)))
    return most_different(survey, rejected & near, visited, rng, within=True)
