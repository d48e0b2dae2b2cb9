"""Where to cut the probabilities for the highest expected F."""

import numpy as np

from .arrays import Bools, Floats, Ints, Rng, resample
from .data.points import Points
from .factvs import Factored, Rows, take
from .scores import Tradeoff
from .selection.pool import Pool
from .spaces.protocol import VersionSpace
from .spaces.union import shares_of

CUTS, ROWS, TRUTHS = 8, 400, 128  # tried, sampled and drawn
WORTHWHILE = 0.005  # the expected F that another cut must add to that of a half


def best_threshold(model: Factored, rows: Rows, positions: Ints, chances: Floats, weight: float, matches: int) -> float:
    """For the unlabeled rows at `positions`, each of which stands for `weight` rows, beside the labeled `matches`.

    If rows were independent, the best cut would be low wherever doubt is spread thin. But the rows in doubt about a
    sharp boundary stand or fall together, so the cuts from there up to a half are tried against whole hypotheses.
    """
    lowest = Tradeoff.of(chances, weight, matches).best
    if lowest > 0.5 - WORTHWHILE or all(family.fuzzy for space in model.spaces for _, family in shares_of(space)):
        return lowest if model.is_noisy else 0.5
    rng, cuts = np.random.default_rng(0), np.linspace(0.5, lowest, CUTS)
    # Even a handful of rows at the top must be seen, so the sample thins out with the rank.
    by_rank = 1 / (10 + np.argsort(np.argsort(-chances)))
    everyone = Pool(positions, np.full(len(positions), weight))
    members, weights = everyone.thinned(chances / chances.sum() + by_rank / by_rank.sum(), ROWS, rng)
    pairs = zip(model.spaces, take(rows, positions[members]), strict=True)
    truths = model.logic.probability(np.array([_truths(space, points, rng) for space, points in pairs]))
    expected = expected_f(truths, weights, chances[members] > cuts[:, None], matches)
    return float(cuts[expected.argmax()]) if expected.max() > expected[0] + WORTHWHILE else 0.5


def expected_f(truths: Floats, weights: Floats, predictions: Bools, matches: int) -> Floats:
    """Of each line of `predictions`, averaged over the lines of `truths`. To find none of none scores 1."""
    found = matches + truths @ (predictions * weights).T
    sizes = 2 * matches + predictions @ weights + (truths @ weights)[:, None]
    return np.asarray(np.divide(2 * found, sizes, out=np.ones_like(sizes), where=sizes > 0).mean(axis=0))


def _truths(space: VersionSpace, points: Points, rng: Rng) -> Floats:
    """Hypotheses by points. A sharp one says 0 or 1, and a noisy family stands for each of its own by its chances."""
    shares = shares_of(space)
    counts = np.bincount(resample(np.array([share for share, _ in shares]), TRUTHS, rng), minlength=len(shares))
    lines = [
        np.tile(family.probability(points), (count, 1)) if family.fuzzy else family.draw(points, count, rng) > 0
        for (_, family), count in zip(shares, counts.tolist(), strict=True)
        if count
    ]
    return rng.permutation(np.vstack(lines, dtype=float))
