"""Spot checks: rows that the model is sure about, chosen where it would be wrong if it is wrong anywhere."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints, Rng, sample_of
from ..data.points import Points
from ..factvs import Factored, Rows
from ..spaces.protocol import VersionSpace
from ..spaces.rules.rules import NONE, SEVERAL
from ..spaces.rules.space import RuleSpace
from ..spaces.union import UnionSpace
from .exploring import has_ground, least_explored
from .pool import Survey

HARMFUL = 0.05  # for each match, the rows that a missing condition must change to be looked for
CANDIDATES = 400  # in each group
FAR = 0.3  # how likely an "or" is to stand in for several conditions, against for one
FAIRLY_SURE = 0.8  # nearer the boundary, an answer says little about the noise
BENEFIT = 0.004  # the chance of yes granted to a rejected row that is right beside a yes
NEIGHBOURS = 32  # yeses that distances are measured to
WITNESSES = 1_000  # the latest answers that may dispute a row, which bounds the memory after an import
DISPUTED = 0.1  # for each match, the most disputed rows that a check is drawn from; fewer could not spoil F


@dataclass(frozen=True, eq=False)
class Known:
    """The rows that the user has seen, and those that they answered."""

    visited: Rows
    answered: Rows
    beliefs: Floats
    """Questions by answered rows: the probability of yes."""


def aimed(survey: Survey, allowed: Bools, known: Known, turn: int, rng: Rng) -> int:
    """The ways to be wrong take turns. One that has no row to offer leaves its turn to the next."""
    aims = OF_SHAPES if has_ground(survey.rows) else OF_RULES
    offers = (aims[(turn + step) % len(aims)](survey, allowed, known, rng) for step in range(len(aims)))
    return next((member for member in offers if member is not None), int(rng.choice(np.flatnonzero(allowed))))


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


def fairly_sure(survey: Survey, allowed: Bools, turn: int, rng: Rng) -> int | None:
    """A random row that is fairly sure, by turns of each label.

    Answers at the boundary are split evenly however much noise there is, so only these rows can show it.
    """
    match = survey.match
    side = allowed & (match > FAIRLY_SURE)
    side = side if turn % 2 and side.any() else allowed & (match < 1 - FAIRLY_SURE)
    weights = side * survey.pool.weights * np.sqrt(np.abs(match * (1 - match)))
    return int(rng.choice(len(weights), p=weights / weights.sum())) if weights.any() else None


def _untested(survey: Survey, allowed: Bools, known: Known, rng: Rng) -> int | None:
    """The row that would expose the most conditions which the model may lack.

    An "and" that it lacks rules out some predicted matches, and an "or" lets in some rows that fail one condition.
    Either is still possible only beyond the values that answered rows of that same group have.
    """
    offers: dict[int, float] = {}
    matches = survey.pool.weights @ (survey.match > 0.5)
    for question, points in enumerate(survey.rows):
        answered = known.answered[question].take(slice(-WITNESSES, None))
        groups, answered_groups = _groups(survey.model.spaces[question], [points, answered], rng)
        deciding = allowed & (np.abs(survey.hinges[question]) > 0.5)
        for group in np.unique(groups[deciding]):
            members: Ints = np.flatnonzero(deciding & (groups == group))
            harmful = HARMFUL * matches / survey.pool.weights[members].sum()
            if harmful >= 1:
                continue
            members = sample_of(members, CANDIDATES, rng)
            exposed = _beyond(points.take(members), answered.take(answered_groups == group), harmful)
            if exposed.any():
                best = int(members[exposed.argmax()])
                offers[best] = max(offers.get(best, 0), exposed.max() * (FAR if group == SEVERAL else 1))
    return max(offers, key=offers.__getitem__, default=None)


def _groups(space: VersionSpace, points: list[Points], rng: Rng) -> list[Ints]:
    """For each point, the one condition of a sampled rule that it fails. Of any other shape, just whether it fails."""
    family = space.shares[0][1] if isinstance(space, UnionSpace) else space
    if isinstance(family, RuleSpace) and family.rules is not None:
        rule = int(rng.integers(len(family.rules)))
        return [family.rules.failed(rule, part) for part in points]
    return [np.where(space.probability(part) > 0.5, NONE, 0) for part in points]


def _beyond(points: Points, answered: Points, harmful: float) -> Floats:
    """For each point, a measure of the conditions that it and a `harmful` share pass, and no answered point does."""
    exposed = np.zeros(len(points))
    for (_, values), (_, seen) in zip(points.numbers, answered.numbers, strict=True):
        for side in (1, -1):
            beyond = np.flatnonzero(side * values > np.fmax.reduce(side * seen, initial=-np.inf))
            if (spare := len(beyond) - harmful * len(points)) > 0:
                ranked = np.sort(side * values[beyond])
                passed = np.minimum(np.searchsorted(ranked, side * values[beyond], "right"), spare + 1)
                exposed[beyond] += np.sqrt(passed / len(points)) / 2
    for codes, met in zip(points.codes, answered.codes, strict=True):
        _, which, counts = np.unique(codes, return_inverse=True, return_counts=True)
        shares = counts[which] / len(codes)
        exposed += np.sqrt(shares) * (shares >= harmful / 2) * ~np.isin(codes, met)
    return exposed / len(points.axes)


def _least_sure(survey: Survey, allowed: Bools, known: Known, rng: Rng) -> int | None:
    """A row on the boundary itself, so that the last few in doubt need not wait for all the other checks."""
    doubts = allowed * survey.in_doubt * np.minimum(survey.match, 1 - survey.match)
    return int(doubts.argmax()) if doubts.any() else None


def _unexplored(survey: Survey, allowed: Bools, known: Known, rng: Rng) -> int | None:
    """The rejected row that covers the most ground in which a further region could hide."""
    return least_explored(survey, allowed & (survey.match < 0.5), known.visited, rng)


def _disputed(survey: Survey, allowed: Bools, known: Known, rng: Rng) -> int | None:
    """A row that the model puts on one side, though it lies nearer to an answer on the other.

    A shape of the wrong family gives itself away there, as a box does at its corners when the truth is a disc.
    """
    disputes = np.zeros(len(allowed))
    for question, points in enumerate(survey.rows):
        beliefs = known.beliefs[question, -WITNESSES:]
        answered = known.answered[question].take(slice(-WITNESSES, None))
        sides = beliefs > 0.5, beliefs < 0.5
        deciding = np.flatnonzero(allowed & (np.abs(survey.hinges[question]) > 0.5))
        if points.numbers and len(deciding) and all(side.any() for side in sides):
            distances = points.take(deciding).squared_distances(answered, "even")
            to_yes, to_no = (np.sqrt(distances[:, side].min(axis=1)) for side in sides)
            to_own = np.where(survey.chances[question, deciding] > 0.5, to_yes, to_no)
            disputes[deciding] = np.maximum(disputes[deciding], to_own / (to_yes + to_no + 1e-9))
    members = np.flatnonzero(disputes > 0.5)
    if not len(members):
        return None
    members = members[np.argsort(-disputes[members], kind="stable")]
    rows = np.cumsum(survey.pool.weights[members])
    matches = survey.pool.weights @ (survey.match > 0.5)
    return int(members[np.searchsorted(rows, rng.random() * min(DISPUTED * matches, rows[-1]))])


OF_SHAPES = (_unexplored, _least_sure, _unexplored, _untested, _unexplored, _disputed)
OF_RULES = (_untested, _untested, _untested, _disputed)
