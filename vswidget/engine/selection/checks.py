"""Spot checks: rows that the model is sure about, chosen where it would be wrong if it is wrong anywhere."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Rng, largest
from ..factvs import Factored, Rows
from .doubt import EXPLORERS, explorers_of, hidden_matches, most_different
from .pool import Survey

SURE = 0.9  # a row given this chance of its label could have proved the model wrong
FAIRLY_SURE = 0.8  # nearer the boundary, an answer says little about the noise
SHOCK = 0.02  # an answer given less than this voids the checks before it, as a failed check does
CHANCE_CHECK = 0.25  # a sure row that was asked for another reason counts as this much of a check
BENEFIT = 0.004  # the chance of yes granted to a rejected row that is right beside a yes
NEIGHBOURS = 32  # yeses that distances are measured to
WITNESSES = 1_000  # the latest answers that may dispute a row, which bounds the memory after an import
DISPUTED = 0.1  # for each match, the most disputed rows that a check is drawn from; fewer could not spoil F
FEW_EXCEPTIONS = 0.05  # of the rows; fewer non-matches count as this many, or a table without any would never be done
HALO = 2.0  # rejected rows that count as near misses, for each match


@dataclass(frozen=True, eq=False)
class Known:
    """The rows that the user has seen, those that they answered, and the matches among them."""

    visited: Rows
    answered: Rows
    beliefs: Floats
    """Questions by answered rows: the probability of yes."""
    matches: Rows


def rarer_side(matches: float, rows: float) -> float:
    """The number of rows that errors are measured against."""
    return min(matches, max(rows - matches, FEW_EXCEPTIONS * rows))


def checks_passed(chances: Floats, checked: Bools, steered: Bools) -> float:
    """Since the model was last caught out. `chances` are what it gave each row's label before it was told.

    Rows that it `steered` to for their doubt share its blind spots, so they count for no more than the checks do.
    """
    failed = np.flatnonzero(chances < np.where(checked, 0.5, SHOCK))
    recent = np.arange(len(chances)) > failed.max(initial=-1)
    checks, by_chance = np.sum(recent & checked), CHANCE_CHECK * (recent & ~checked & (chances > SURE))
    return float(checks + by_chance[~steered].sum() + min(by_chance[steered].sum(), checks))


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


def spot_check(survey: Survey, allowed: Bools, known: Known, turn: int, rng: Rng) -> int:
    """By turns from far unexplored ground and a disputed row; failing those, a near miss or a predicted match."""
    visited, rejected = known.visited, allowed & (survey.match < 0.5)
    if turn % 2:
        member = _disputed(survey, allowed, known, rng)
    elif np.average(survey.match, weights=survey.pool.weights) > 0.5 and (allowed & ~rejected).any():
        member = most_different(survey, allowed & ~rejected, visited, rng, within=True)  # the ground is then matches
    else:
        member = _unexplored(survey, rejected, visited, rng)
    if member is not None:
        return member
    if not rejected.any() or (turn % 4 == 3 and (allowed & ~rejected).any()):
        return most_different(survey, allowed & ~rejected, visited, rng, within=True)
    scores = np.where(rejected, suspicion(survey.model, survey.rows, survey.chances, known.matches), -1)
    count = max(HALO * (survey.match[survey.fresh] > 0.5).sum(), EXPLORERS / 10)
    near = np.isin(np.arange(len(scores)), largest(scores, int(count)))
    return most_different(survey, rejected & near, visited, rng, within=True)


def wide_check(survey: Survey, allowed: Bools, known: Known, turn: int, rng: Rng) -> int:
    """The least sure row or, every fourth time, the predicted match least like those seen.

    Among many columns all rows are far apart, so neither unexplored ground nor a near answer points to an error.
    """
    accepted = survey.match > 0.5
    if turn % 4 == 3 and (allowed & accepted).any():
        return most_different(survey, allowed & accepted, known.visited, rng, within=True)
    doubts = np.abs(suspicion(survey.model, survey.rows, survey.chances, known.matches) - accepted)
    return int(np.where(allowed, doubts, -1).argmax())


def noise_check(survey: Survey, allowed: Bools, turn: int, rng: Rng) -> int | None:
    """A random row that is fairly sure, by turns of each label.

    Answers at the boundary are split evenly however much noise there is, so only these rows can show it.
    """
    match = survey.match
    side = allowed & (match > FAIRLY_SURE)
    side = side if turn % 2 and side.any() else allowed & (match < 1 - FAIRLY_SURE)
    weights = side * survey.pool.weights * np.sqrt(np.abs(match * (1 - match)))
    return int(rng.choice(len(weights), p=weights / weights.sum())) if weights.any() else None


def _unexplored(survey: Survey, rejected: Bools, visited: Rows, rng: Rng) -> int | None:
    if not len(members := explorers_of(survey, rejected, rng)):
        return None
    worth = hidden_matches(survey, members, visited, rng).sum(axis=0)
    return int(members[worth.argmax()]) if worth.max() > 0 else None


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
