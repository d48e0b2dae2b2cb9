"""A fitted model of several classes with its table, read-only."""

import numpy as np

from ...core.named.method import NamedSnapshot
from ...engine.arrays import Floats, Ints
from ...engine.caching import cached_property
from .model.fitting import ClassFit
from .model.model import UNKNOWN


class ClassSnapshot(NamedSnapshot[ClassFit]):
    @property
    def answered(self) -> Ints:
        return self.training.answers.positions

    @property
    def labeled(self) -> Ints:
        return self._labels[0]

    @property
    def predictions(self) -> Ints:
        """For the whole table, with the user's own label wherever there is one. UNKNOWN outside the limits."""
        return self._likeliest[0]

    @property
    def confidences(self) -> Floats:
        """The probability of each prediction."""
        return self._likeliest[1]

    def modelled(self, positions: Ints) -> Floats:
        return self.fit.model.probabilities(self.points.take(positions))

    def chances(self, positions: Ints) -> Floats:
        answers = self.fit.answers
        chances = self.modelled(positions)
        _, here, said = np.intersect1d(positions, answers.positions, assume_unique=True, return_indices=True)
        possible = ~answers.ruled_out[said]
        possible[~possible.any(axis=1)] = True  # it is of a class that has no name yet
        weights = possible * (chances[here] + 1e-300)
        chances[here] = weights / weights.sum(axis=1, keepdims=True)
        _, here, said = np.intersect1d(positions, self.labeled, return_indices=True)
        chances[here] = self._labels[1][said, None] == np.arange(len(self.names))
        return chances

    @cached_property
    def _labels(self) -> tuple[Ints, Floats]:
        return self.training.with_duplicates(self.training.labels, self.table.admits)

    @cached_property
    def _likeliest(self) -> tuple[Ints, Floats]:
        labels, confidences = self.fit.model.likeliest(self.points)
        if len(said := np.union1d(self.fit.answers.positions, self.labeled)):
            chances = self.chances(said)
            labels[said] = chances.argmax(axis=1)
            confidences[said] = chances.max(axis=1)
        return self.table.masked(labels, UNKNOWN), self.table.masked(confidences)
