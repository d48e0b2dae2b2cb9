"""The default method's choice of row: the one whose answers remove the most doubt from the rest of the table."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints, Rng, largest, sample_rows
from ..data.points import Points
from ..factvs import Rows
from ..spaces.additive.space import AdditiveSpace
from ..threshold import Tradeoff
from .coverage import ground_covered
from .noisy import expected_gain, noisy_family, unlike_last, variance_explained
from .pool import MATURE, Survey

DRAWS = 128  # this and the next four are sample sizes that trade noise in a choice for time
TARGETS = 500
SPLITTERS = 400
EXPLORERS = 200
GROUND = 300
ANSWER_NOISE = 0.01  # keeps a nearly certain answer from dividing by nothing
HIDDEN_REGION = {0: 0.0, 1: 0.02, 2: 0.25}
"""The chance of matches far from all known ones, by a question's numeric columns (the last stands for more)."""
HIDING_ROOM = 2.0  # a gap can hide a region of up to this many times its own rows
LARGE_REGION = 6.0  # the weight of a region that fills a gap, against one like the known matches
GOOD_SPLIT = 0.15  # p(1 - p) at about 18% against 82%
COVERABLE = 6  # columns; in more, all rows are far apart, and covering the ground only picks the most ordinary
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


def most_bisecting(survey: Survey, allowed: Bools, habits: Habits, rng: Rng) -> int | None:
    """The member that most nearly halves the version spaces, each counted by its doubt. None if that is no use.

    It tests shapes at their extremes, where few rows are at stake but a wrong family gives itself away.
    """
    if noisy_family(survey.model.spaces[int(survey.doubts.argmax())], rng):
        return None  # an even split may be mere noise
    if any(len(points) for points in habits.unsure) and rng.random() < 0.5:
        return None  # it would keep returning to where the user cannot judge
    if habits.bare_share > 0.5:
        splits, enough = survey.match * (1 - survey.match), GOOD_SPLIT
    else:
        splits, enough = survey.doubts @ survey.splits, GOOD_SPLIT * survey.doubts.max()
    scores = np.where(allowed, splits * rng.uniform(0.97, 1, len(allowed)), 0)
    return int(scores.argmax()) if scores.max() > enough else None


def most_informative(survey: Survey, allowed: Bools, habits: Habits, rng: Rng) -> int:
    """A member of the survey, by expected reduction in variance plus the worth of the ground it explores."""
    noisy = [noisy_family(space, rng) for space in survey.model.spaces]
    fewer = 2 if all(noisy) or len(habits.visited[0]) > MATURE else 1
    targets, weights = survey.pool.thinned(survey.importance * allowed, TARGETS // fewer, rng)
    promise = np.where(allowed, (survey.doubts @ survey.splits) * rng.uniform(0.7, 1, len(allowed)), -1)
    # A noisy family rules out no region, so its own doubt already pays for exploring.
    explorers = targets[:0] if all(noisy) else explorers_of(survey, allowed, rng)
    members = np.concatenate([targets, largest(promise, SPLITTERS // fewer**2), explorers])

    worth = _doubt_removed(survey, members, weights, noisy, habits, rng)
    if len(explorers):
        heard = 1 - habits.bare_share * (1 - np.abs(survey.hinges[:, explorers]))
        worth[-len(explorers) :] += (heard * hidden_matches(survey, explorers, habits.visited, rng)).sum(axis=0)
    if worth.max() <= 0:
        return most_different(survey, allowed, habits.visited, rng)
    return int(members[np.where(allowed[members], worth, -1).argmax()])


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


def hidden_matches(survey: Survey, members: Ints, visited: Rows, rng: Rng) -> Floats:
    """Questions by members: the matches that asking would be expected to reveal in a region not yet found.

    Such a region may be anywhere that the question now rules out. Either it is like the known matches in size, if the
    gaps between visited rows can hide that, or it fills a whole gap. Finding it is worth at most the known matches.
    """
    known = _known_matches(survey)
    revealed = np.zeros((len(visited), len(members)))
    for question, seen in enumerate(visited):
        hinge = survey.hinges[question, survey.fresh]
        open_ground = np.abs(hinge) * ((survey.chances[question, survey.fresh] < 0.5) == (hinge > 0))
        size = open_ground.mean() * survey.pool.weights.sum()
        if size > 0 and (chance := HIDDEN_REGION[min(len(seen.numbers) + 2 * len(seen.vectors), 2)]):
            share = _coverage(survey, question, members, seen, _ground(survey, rng, open_ground))
            alike = np.minimum(known, HIDING_ROOM * share * size) * np.minimum(share, known / size)
            revealed[question] = chance * (alike + LARGE_REGION * min(known, size) * share**2)
    return revealed


def unexplored_share(survey: Survey, visited: Rows, rng: Rng) -> float:
    """The most hidden matches that one row could be expected to reveal, as a share of the known ones."""
    members = explorers_of(survey, np.ones(len(survey.match), bool), rng)
    return float(hidden_matches(survey, members, visited, rng).max() / _known_matches(survey))


def _known_matches(survey: Survey) -> float:
    return max(float(survey.pool.weights @ (survey.match * (survey.match > 0.1))), 1.0)


def explorers_of(survey: Survey, allowed: Bools, rng: Rng) -> Ints:
    members = survey.fresh[allowed[survey.fresh]]
    weights = np.abs(survey.hinges[:, members]).sum(axis=0) + 1e-9
    return members[largest(weights / rng.exponential(size=len(members)), EXPLORERS)]


def _ground(survey: Survey, rng: Rng, weights: Floats | None = None, size: int = GROUND) -> Ints:
    """Members drawn from the (weighted) table."""
    totals = np.arange(1, len(survey.fresh) + 1) if weights is None else np.cumsum(weights)
    return survey.fresh[np.searchsorted(totals, (1 - rng.random(size)) * totals[-1])]


def _coverage(survey: Survey, question: int, members: Ints, visited: Points, ground: Ints) -> Floats:
    """The share of the ground that each member would cover in one question."""
    points = survey.rows[question]
    return ground_covered(points.take(members), points.take(ground), np.full(len(ground), 1 / len(ground)), visited)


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
