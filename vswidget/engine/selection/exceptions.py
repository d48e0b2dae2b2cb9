"""Exceptions that the model may have missed: rows that meet one or two conditions, and whose label is the other one.

A sample of hypotheses is too small to hold many, so they are listed here. An answer strikes out those that it is in.
"""

import numpy as np

from ..arrays import Bools, Floats, Ints, Rng
from ..data.points import Points
from ..spaces.protocol import VersionSpace
from ..spaces.rules.rules import NONE, SEVERAL
from ..spaces.rules.space import RuleSpace
from ..spaces.union import shares_of
from .pool import Survey

HARMFUL = 0.08  # for each match, the rows that must be wrong to spoil F
CONDITIONS, ROWS = 160, 3_000  # sample sizes that trade noise in a choice for time


def exposure(survey: Survey, allowed: Bools, question: int, answered: Points, rng: Rng) -> Floats:
    """For each member, a measure of the harmful exceptions to one question that its answer would be the first to test.

    An exception lies among the accepted rows, among the rejected ones, or among those that fail just one condition.
    """
    points, weights, exposed = survey.rows[question], survey.pool.weights, np.zeros(len(allowed))
    groups, answered_groups = _groups(survey.model.spaces[question], [points, answered], rng)
    deciding = allowed & (np.abs(survey.hinges[question]) > 0.5)
    totals = np.bincount(groups - SEVERAL, weights * deciding)[groups - SEVERAL]
    members, sizes = survey.pool.thinned(deciding / np.maximum(totals, 1), ROWS, rng)
    if not len(members):
        return exposed
    meets, witnessed = np.split(_conditions(points.take(members).join(answered), rng), [len(members)])
    harmful, present = HARMFUL * float(weights @ (survey.match > 0.5)), np.unique(groups[members])
    for scope in [present[present != NONE], *present[present != SEVERAL]]:
        own = np.isin(groups[members], scope)
        untested = _untested(meets[own], sizes[own], witnessed[np.isin(answered_groups, scope)], harmful)
        exposed[members[own]] += np.einsum("ij,ij->i", meets[own] @ untested, meets[own])
    return exposed


def _untested(meets: Floats, sizes: Floats, witnessed: Floats, harmful: float) -> Floats:
    """Conditions by conditions: a weight for each pair that `harmful` rows meet and no answered one does.

    Single conditions, on the diagonal, weigh as much as all pairs. The total is the root of the share that is untested,
    since a wrong rule that has fitted the answers so far is wrong just where they have not looked.
    """
    rooted = meets * np.sqrt(sizes, dtype=np.float32)[:, None]
    pairs = (rooted.T @ rooted >= harmful).astype(np.float32)
    weights = sum(part / max(part.sum(), 1) for part in (pairs, np.diag(pairs.diagonal()))) * (
        witnessed.T @ witnessed == 0
    )
    return np.asarray(weights / np.sqrt(weights.sum() + 1e-9), np.float32)


def _conditions(points: Points, rng: Rng) -> Floats:
    """Points by conditions. Each is a cut at some point's value, or being or not being of its category."""
    numbers = [values for _, values in points.numbers]
    columns, meets = numbers + points.codes, np.zeros((CONDITIONS, len(points)), np.float32)
    for line, form in zip(meets, np.tile(rng.permutation(2 * len(columns)), CONDITIONS), strict=False):
        column, is_negated = divmod(form, 2)
        tests = (np.greater, np.less_equal) if column < len(numbers) else (np.equal, np.not_equal)
        line[:] = tests[is_negated](columns[column], columns[column][rng.integers(len(points))])
    return np.ascontiguousarray(meets.T)


def _groups(space: VersionSpace, points: list[Points], rng: Rng) -> list[Ints]:
    """For each point, the one condition of a sampled rule that it fails. Of any other shape, just whether it fails."""
    family = shares_of(space)[0][1]
    if isinstance(family, RuleSpace) and family.rules is not None:
        rule = int(rng.integers(len(family.rules)))
        return [family.rules.failed(rule, part) for part in points]
    return [np.where(space.probability(part) > 0.5, NONE, SEVERAL) for part in points]
