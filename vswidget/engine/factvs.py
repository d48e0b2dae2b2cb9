"""FactVS: one version space per question, and the logic that combines their answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np

from .arrays import Bools, Floats, Ints
from .data.points import Points
from .spaces.protocol import VersionSpace

Loss = Literal["product", "greedy", "squared"]
Rows = Sequence[Points]
"""The same rows, once for each question."""

CHUNK = 8192  # rows scored at once: a kernel block of this size stays small
NEGLIGIBLE = 1e-9  # too small to add up to one row, even over millions


class Logic(Protocol):
    @property
    def required(self) -> Sequence[tuple[int, bool]]:
        """Questions, each with the answer without which no row can match."""

    def probability(self, chances: Floats) -> Floats:
        """The chance of a match, given a row of independent chances of yes for each question."""


def take(rows: Rows, positions: Ints | slice) -> Rows:
    return [points.take(positions) for points in rows]


def given(logic: Logic, chances: Floats, question: int) -> tuple[Floats, Floats]:
    """The chance of a match if one question's answer is yes, and if it is no."""
    fixed = chances.copy()
    fixed[question] = 1
    if_yes = logic.probability(fixed).copy()
    fixed[question] = 0
    return if_yes, logic.probability(fixed)


def hinges(logic: Logic, chances: Floats) -> Floats:
    """For each question, how much a yes adds to the chance of a match. Near zero where others decide the row."""
    return np.array([np.subtract(*given(logic, chances, question)) for question in range(len(chances))])


@dataclass(frozen=True, eq=False)
class Factored:
    spaces: tuple[VersionSpace, ...]
    logic: Logic
    by_vote: bool
    """Predict by combining each question's majority vote, as the paper does, rather than their probabilities."""
    threshold: float = 0.5
    """Otherwise a match is a row whose probability is above this."""

    @property
    def is_noisy(self) -> bool:
        return any(space.fuzzy for space in self.spaces)

    def chances(self, rows: Rows) -> Floats:
        """The probability of yes: questions by rows."""
        chances = np.empty((len(rows), len(rows[0])))
        for start in range(0, len(rows[0]), CHUNK):
            part = slice(start, start + CHUNK)
            chances[:, part] = [space.probability(p.take(part)) for space, p in zip(self.spaces, rows, strict=True)]
        return chances

    def probability(self, rows: Rows, floor: float = NEGLIGIBLE) -> Floats:
        """The probability of a match. Where it is at most `floor` it may be given as zero."""
        return self._combined(rows, floor, vote=False)

    def predict(self, rows: Rows) -> Bools:
        return self._combined(rows, self.threshold, vote=self.by_vote) > self.threshold

    def _combined(self, rows: Rows, floor: float, vote: bool) -> Floats:
        """Score the most selective questions first, and drop each row as soon as they rule it out."""
        needed = dict(self.logic.required)
        order = sorted(range(len(rows)), key=lambda question: question not in needed)
        passed = np.array([0.0 if question in needed else np.inf for question in range(len(rows))])
        combined = np.zeros(len(rows[0]))
        for start in range(0, len(combined), CHUNK):
            alive = np.arange(start, min(start + CHUNK, len(combined)))
            chances, bound = np.zeros((len(rows), len(alive))), np.ones(len(alive))
            for question in order:
                points = rows[question].take(alive)
                chance = self.spaces[question].probability(points)
                chances[question, alive - start] = chance = (chance > 0.5).astype(float) if vote else chance
                if question in needed:
                    bound = bound * (chance if needed[question] else 1 - chance)
                    passed[question] = 0.8 * passed[question] + np.mean(bound > floor)
                    alive, bound = alive[bound > floor], bound[bound > floor]
                if not len(alive):
                    break
            combined[alive] = self.logic.probability(chances[:, alive - start])
            order.sort(key=passed.__getitem__)
        return combined


def split_scores(model: Factored, rows: Rows, loss: Loss) -> Floats:
    """How nearly each row halves the version space, by the paper's losses.

    product: 2p̃(1 - p̃) for the chance p̃ of a match; squared: Σ 2p(1 - p); greedy: 1 - Π(1 - 2p(1 - p)).
    """
    if loss == "product":
        match = model.probability(rows, floor=0)
        return 2 * match * (1 - match)
    chances = model.chances(rows)
    splits = 2 * chances * (1 - chances)
    return np.asarray(splits.sum(axis=0) if loss == "squared" else 1 - (1 - splits).prod(axis=0))
