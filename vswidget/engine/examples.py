"""Matches that the user picked out show what a match is like, and not that matches are common.

Taken as plain answers, twenty of them make every row look like a match. So random rows are set against them, each as a
slight no. That is too strong if the examples are all of one kind, or if most rows do match, as the answers then show.
"""

from typing import NamedTuple

import numpy as np

from .arrays import Bools, Floats, Ints
from .factvs import Factored, Rows, hinges
from .spaces.protocol import Evidence

SAMPLED_NOES = 10  # with so many non-matches among them, the rows that a user brings are taken for a sample
ROWS_FOR_EACH, MOST_ROWS = 8, 1_000  # random rows, for each example and in all


def surplus_of(brought: Floats | Bools) -> Ints:
    """Of the labels that were not asked for, along the first axis: by how many the yeses outnumber the noes."""
    yeses, noes = np.sum(brought == 1, axis=0), np.sum(brought == 0, axis=0)
    return np.where(noes < SAMPLED_NOES, np.maximum(yeses - noes, 0), 0)


class Examples(NamedTuple):
    surplus: int
    """Not counting a first match, which the families allow for."""
    weight: float
    """The log odds of each presumed no. Each unexpected match halves it."""

    @classmethod
    def among(cls, labels: Floats, brought: Bools, foreseen: Floats) -> "Examples":
        """`foreseen` is the chance that the model gave each row when it was shown, or NaN."""
        surplus = int(surplus_of(labels[brought])) - 1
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
