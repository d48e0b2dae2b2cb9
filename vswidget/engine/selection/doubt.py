"""The default method's choice of row: the one whose answers remove the most doubt from the rest of the table."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints, Rng, largest
from ..factvs import Rows
from ..scores import Tradeoff
from ..spaces.additive.space import AdditiveSpace
from ..spaces.families import FEW_COLUMNS
from .exploring import most_different
from .noisy import Rivals, expected_gain, noisy_leader, unlike_last, variance_explained
from .pool import MATURE, Survey

DRAWS, TARGETS, SPLITTERS, SHORTLIST = 128, 500, 400, 150  # sample sizes that trade noise in a choice for time
ANSWER_NOISE = 0.01  # keeps a nearly certain answer from dividing by nothing
THRESHOLD_KNOWN = 30  # answers; before that, aiming at a noisy question's threshold gains nothing
RECENT_UNSURE = 8  # each costs a column in every draw


@dataclass(frozen=True, eq=False)
class Habits:
    """What this user has done so far that bears on which row is worth showing."""

    visited: Rows
    unsure: Rows
    """For each question, the points that they skipped or could not judge."""
    bare_share: float
    """The share of their labels that came without a reason."""


def most_informative(survey: Survey, allowed: Bools, habits: Habits, rivals: Rivals, rng: Rng) -> int:
    """A member of the survey, by the expected fall in the variance of the labels."""
    noisy = [noisy_leader(space) for space in survey.model.spaces]
    fewer = 2 if all(noisy) or len(habits.visited[0]) > MATURE else 1
    targets, weights = survey.pool.thinned(survey.importance * allowed, TARGETS // fewer, rng)
    leaning = _leaning(survey, habits)
    promise = np.where(allowed, (survey.doubts @ survey.splits) * leaning * rng.uniform(0.7, 1, len(allowed)), -1)
    members = np.concatenate([targets, largest(promise, SPLITTERS // fewer**2)])

    worth = _doubt_removed(survey, members, weights, noisy, habits, rng) * leaning[members]
    worth[~allowed[members]] = 0
    if worth.max() <= 0:
        return most_different(survey, allowed, habits.visited, rng)
    best = largest(worth, min(SHORTLIST, int(np.sum(worth > 0))))
    return int(members[best[np.argmax(worth[best] / worth.max() + _to_rivals(survey, members[best], rivals, rng))]])


def _leaning(survey: Survey, habits: Habits) -> Floats:
    """Towards the rarer label. A rare yes narrows every condition of a rule at once, and a no only one of them."""
    hears_each_answer = len(survey.rows) > 1 and habits.bare_share <= 0.5
    has_no_rule = all(space.fuzzy for space in survey.model.spaces)
    if has_no_rule or hears_each_answer or all(len(points.axes) <= FEW_COLUMNS for points in survey.rows):
        return np.ones(len(survey.match))
    is_rare = np.average(survey.match, weights=survey.pool.weights) < 0.5
    return survey.match if is_rare else 1 - survey.match


def _to_rivals(survey: Survey, members: Ints, rivals: Rivals, rng: Rng) -> Floats:
    """What each member would teach the noisy families that trail a sharp one, by their odds. They may yet lead."""
    worth, stakes = np.zeros(len(members)), survey.doubts / max(survey.doubts.sum(), 1e-9)
    for question, (share, family) in rivals.items():
        ground = rng.choice(survey.fresh, TARGETS // 2)
        scores = family.scores(survey.rows[question].take(np.concatenate([ground, members])))
        taught = variance_explained(scores, np.ones(len(ground)))[len(ground) :]
        worth += stakes[question] * share / (1 - share) * taught / max(taught.max(), 1e-300)
    return worth


def _doubt_removed(
    survey: Survey, members: Ints, weights: Floats, noisy: list[AdditiveSpace | None], habits: Habits, rng: Rng
) -> Floats:
    """Over joint draws, how much of the targets' variance each member's answers explain. Targets come first."""
    targets = members[: len(weights)]
    sure = survey.pool.weights @ survey.match - weights @ survey.match[targets]
    worth, all_draws = np.zeros(len(members)), []
    for question, (space, family) in enumerate(zip(survey.model.spaces, noisy, strict=True)):
        unsure = habits.unsure[question].take(slice(-RECENT_UNSURE, None))
        points = survey.rows[question].take(members)
        points = points.join(unsure) if len(unsure) else points
        if family is None or habits.bare_share > 0:
            draws = (space.draw(points, DRAWS, rng) > 0).astype(np.float32)
            all_draws.append(draws[:, : len(members)])
        if family is not None:
            scores = family.scores(points)
            if len(noisy) == 1 and len(family.beliefs) > THRESHOLD_KNOWN:
                taught = expected_gain(scores, weights, Tradeoff.of(survey.match, survey.pool.weights, 0).best)
            else:
                taught = variance_explained(scores, weights * survey.stakes[question, targets])
            worth += (1 - habits.bare_share) * (taught * unlike_last(scores, len(unsure)))[: len(members)]
        elif habits.bare_share < 1:
            hinge = survey.hinges[question, targets]
            helps = np.abs(draws[:, : len(targets)] - (hinge < 0))
            others = survey.match[targets] - np.abs(hinge) * helps.mean(axis=0)
            sizes = helps @ (weights * np.abs(hinge)) + np.maximum(sure + weights @ others, 0)
            explained = _explained(draws, helps, weights * survey.stakes[question, targets], sizes)
            worth += (1 - habits.bare_share) * explained[: len(members)] * _unlike(draws, len(members))
    if habits.bare_share > 0:
        labels = survey.model.logic.probability(np.array(all_draws))
        on_targets = labels[:, : len(targets)]
        worth += habits.bare_share * _explained(labels, on_targets, weights, on_targets @ weights + np.maximum(sure, 0))
    return worth


def _explained(answers: Floats, targets: Floats, weights: Floats, sizes: Floats) -> Floats:
    """Σⱼ wⱼ cov(answer, targetⱼ)² / var(answer), with each hypothesis scaled by 1/√(its matches).

    The scaling turns squared error into (about) 1 - F, so that a small hypothesis is not drowned by large ones.
    """
    sizes = sizes + 0.05 * np.median(sizes) + 1e-9
    targets = targets * (np.sqrt(np.median(sizes) / sizes)[:, None] * np.sqrt(weights)).astype(np.float32)
    targets -= targets.mean(axis=0)
    centred = answers - answers.mean(axis=0)
    covariances = np.einsum("ij,ij->j", centred, (targets @ targets.T) @ centred) / len(answers) ** 2
    return np.asarray(covariances / (np.einsum("ij,ij->j", centred, centred) / len(answers) + ANSWER_NOISE))


def _unlike(draws: Floats, count: int) -> Floats | float:
    """How little each of the first `count` columns moves with the rest, the points that the user could not judge."""
    if draws.shape[1] == count:
        return 1.0
    centred = draws - draws.mean(axis=0)
    centred /= np.linalg.norm(centred, axis=0) + 1e-9
    return np.asarray(1 - ((centred[:, :count].T @ centred[:, count:]) ** 2).max(axis=1))
