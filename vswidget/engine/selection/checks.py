"""Spot checks: rows that the model is sure about, chosen where it would be wrong if it is wrong anywhere."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Rng
from ..factvs import Factored, Rows, take
from .exceptions import HARMFUL, exposure
from .exploring import RECENT, has_ground, least_explored
from .pool import Survey

FAIRLY_SURE = 0.8  # nearer the boundary, an answer says little about the noise
BENEFIT = 0.004  # the chance of yes granted to a rejected row that is right beside a yes
NEIGHBOURS = 32  # yeses that distances are measured to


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
    """The row that would expose the most exceptions, such as an "and" or an "or" that the model lacks."""
    latest = take(known.answered, slice(-RECENT, None))
    exposed = np.sum([exposure(survey, allowed, number, points, rng) for number, points in enumerate(latest)], axis=0)
    return int(exposed.argmax()) if exposed.any() else None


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
        beliefs = known.beliefs[question, -RECENT:]
        answered = known.answered[question].take(slice(-RECENT, None))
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
    return int(members[np.searchsorted(rows, rng.random() * min(HARMFUL * matches, rows[-1]))])


OF_SHAPES = (_unexplored, _least_sure, _unexplored, _untested, _unexplored, _disputed)
OF_RULES = (_untested, _untested, _untested, _disputed)
