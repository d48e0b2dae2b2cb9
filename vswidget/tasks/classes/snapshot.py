"""A fitted model of several classes with its table, read-only."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...core.training import CurvePoint, TrainingSet
from ...engine.arrays import Floats, Ints
from ...engine.caching import cached_property
from ...engine.data.points import Points
from ...engine.scores import bits_per_member
from ...table.questions import Questions
from ...table.table import Table
from .model.fitting import ClassFit
from .model.model import UNKNOWN
from .predictor import ClassPredictor, scored

PROBED_ROWS = 500  # for the curve of doubt, which is noted at every answer


@dataclass(frozen=True, eq=False)
class ClassSnapshot:
    """Classes go by their number in `classes`."""

    table: Table
    questions: Questions
    points: Points
    fit: ClassFit
    training: TrainingSet
    steps: int
    recorded_curve: Callable[[], list[CurvePoint]]
    has_budget: bool = False

    @property
    def classes(self) -> Sequence[Any]:
        return self.training.classes

    @property
    def answered(self) -> Ints:
        return self.training.answers.positions

    @property
    def labeled(self) -> Ints:
        """With the rows that equal them."""
        return self._labels[0]

    @property
    def predictions(self) -> Ints:
        """For the whole table, with the user's own label wherever there is one. UNKNOWN outside the limits."""
        return self._likeliest[0]

    @property
    def confidences(self) -> Floats:
        """The probability of each prediction."""
        return self._likeliest[1]

    @cached_property
    def bits(self) -> list[float]:
        return bits_per_member(self.chances(self.table.sample(PROBED_ROWS)))

    def chances(self, positions: Ints) -> Floats:
        """Rows by classes, given what the user said about these very rows. `positions` are distinct."""
        answers, chances = self.fit.answers, self.fit.model.probabilities(self.points.take(positions))
        _, here, said = np.intersect1d(positions, answers.positions, assume_unique=True, return_indices=True)
        possible = ~answers.ruled_out[said]
        possible[~possible.any(axis=1)] = True  # it is of a class that has no name yet
        weights = possible * (chances[here] + 1e-300)
        chances[here] = weights / weights.sum(axis=1, keepdims=True)
        _, here, said = np.intersect1d(positions, self.labeled, return_indices=True)
        chances[here] = self._labels[1][said, None] == np.arange(len(self.classes))
        return chances

    def guesses(self, position: int) -> dict[Any, float]:
        """The model's probability of each class."""
        chances = self.fit.model.probabilities(self.points.take(np.array([position])))[0]
        return dict(zip(self.classes, chances.tolist(), strict=True))

    def predictor(self) -> ClassPredictor:
        return ClassPredictor(self.questions, list(self.classes), self.fit.model)

    def scored(self) -> pd.DataFrame:
        return scored(self.classes, *self._likeliest, self.table.frame.index)

    @cached_property
    def _labels(self) -> tuple[Ints, Floats]:
        return self.training.with_duplicates(self.training.labels, self.table.admits)

    @cached_property
    def _likeliest(self) -> tuple[Ints, Floats]:
        labels, confidences = self.fit.model.likeliest(self.points)
        if len(said := np.union1d(self.fit.answers.positions, self.labeled)):
            chances = self.chances(said)
            labels[said], confidences[said] = chances.argmax(axis=1), chances.max(axis=1)
        return self.table.masked(labels, UNKNOWN), self.table.masked(confidences)
