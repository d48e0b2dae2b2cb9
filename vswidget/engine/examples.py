"""Matches that the user picked out show what a match is like, and not that matches are common.

Taken as plain answers, twenty of them make every row look like a match. So random rows are set against them, each as a
slight no. That is too strong if the examples are all of one kind, or if most rows do match, as the answers then show.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from .arrays import Bools, Floats, Ints, Rng, log_sum_exp, resample
from .calibration import DRAWS, LOGITS, levels_of
from .factvs import Factored, Rows, hinges
from .spaces.protocol import Evidence

SAMPLED_NOES = 10  # with so many non-matches among them, the rows that a user brings are taken for a sample
ROWS_FOR_EACH, MOST_ROWS = 8, 1_000  # random rows, for each example and in all
SHARE = -2.2, 1.2  # the prior mean and deviation of the log odds of a match, in a table that rows are picked from


def surplus_of(brought: Floats) -> Ints:
    """Of the labels that were not asked for, along the first axis: by how many the yeses outnumber the noes."""
    yeses, noes = np.sum(brought == 1, axis=0), np.sum(brought == 0, axis=0)
    return np.where(noes < SAMPLED_NOES, np.maximum(yeses - noes, 0), 0)


class Examples(NamedTuple):
    surplus: int
    """Not counting a first match, which the families allow for."""
    weight: float
    """The log odds of each presumed no. Each unexpected match halves it."""

    @classmethod
    def among(cls, labels: Floats, foreseen: Floats) -> "Examples":
        """`foreseen` is the chance that the model gave each row when it asked, and NaN if it did not ask."""
        surplus = int(surplus_of(labels[np.isnan(foreseen)])) - 1
        if surplus <= 0:
            return cls(0, 0.0)
        running = np.nancumsum(np.append(0, labels - foreseen))
        unexpected = running[-1] - running.min()  # matches beyond those foreseen, since the model last overrated them
        return cls(surplus, float(0.5**unexpected))

    @property
    def rows(self) -> int:
        return min(ROWS_FOR_EACH * self.surplus, MOST_ROWS)

    def presumed_noes(self, model: Factored, rows: Rows) -> tuple[Evidence, ...]:
        """For each question, as far as it decides these random rows."""
        log_odds = -self.weight * hinges(model.logic, model.chances(rows))
        return tuple(
            Evidence(points, np.exp(np.minimum(odds, 0)), np.exp(-np.maximum(odds, 0)))
            for points, odds in zip(rows, log_odds, strict=True)
        )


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
