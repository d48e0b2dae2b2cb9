"""Rows that the user brought, as by an import or a search, may or may not be a sample of the table."""

import numpy as np
from scipy.special import expit, logit

from .arrays import Bools, Floats, Rng, log_sum_exp, resample
from .calibration import DRAWS, LOGITS, levels_of
from .data.points import Points

COMPARED, DEALS = 300, 40  # rows on each side, and permutations of them
DEVIATIONS = 3  # within which a true sample nearly always lies
SHARE = -2.2, 1.2  # the prior mean and deviation of the log odds of a match, in a table that rows are picked from


def worth_as_a_sample(brought: Points, table: Points, rng: Rng) -> float:
    """The share of these rows that can count as random ones: all, unless they differ from the table's beyond chance.

    The difference is the energy distance, in deviations of what it is when the rows are dealt to the two sides anew.
    """
    both = brought.join(table)
    distances = np.sqrt(both.squared_distances(both, "even"))
    sides = np.repeat([1 / len(brought), -1 / len(table)], [len(brought), len(table)]).astype(distances.dtype)
    deals = np.vstack([sides, rng.permuted(np.tile(sides, (DEALS, 1)), axis=1)])
    energies = -np.sum(deals @ distances * deals, axis=1)
    excess, by_chance = energies[0] - energies[1:].mean(), DEVIATIONS * energies[1:].std()
    return float(by_chance / excess) ** 2 if excess > by_chance else 1.0


def draw_overstatement(matched: Bools, chances: Floats, table: Floats, rng: Rng) -> Floats:
    """Draws of δ, by which a model's log odds are too high if the rows that were brought were picked by their labels.

    Twenty matches and twenty non-matches may be a sample, and then δ is zero. If they were picked, a row with the
    chance p was brought in proportion to 1 / (1 - p + p e^-δ). `chances` are theirs, and `table` counts all rows by
    `LOGITS`. Rows from near a boundary look picked as well, so at least half of the draws are zero.
    """
    share = (matched.sum() + 1) / (len(matched) + 2)
    shifts = np.maximum(logit(share) - rng.normal(*SHARE, DRAWS), 0)
    brought_as = 1 / (1 + expit(LOGITS) * np.expm1(-shifts[:, None]))
    brought = np.bincount(levels_of(chances), minlength=len(LOGITS))
    logs = np.log(brought_as) @ brought - len(chances) * np.log(brought_as @ table / table.sum())
    picked = min(expit(log_sum_exp(logs) - np.log(DRAWS)), 0.5)
    drawn = rng.permutation(shifts[resample(np.exp(logs - logs.max()), DRAWS, rng)])
    return np.asarray(drawn * (rng.random(DRAWS) < picked))
