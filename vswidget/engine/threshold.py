"""Where to cut the probabilities, and what precision and recall to expect from a cut."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .arrays import Floats


class Expected(NamedTuple):
    """If the probabilities are right. Precision is 1 where nothing is predicted, and recall where nothing matches."""

    matches: int
    precision: float
    recall: float

    @property
    def f(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)


@dataclass(frozen=True, eq=False)
class Tradeoff:
    descending: Floats
    """The probabilities of unlabeled rows."""
    predicted: Floats
    """For each k from zero, the rows predicted when the first k are, with the labeled matches."""
    found: Floats
    """How many of those are expected to match."""

    @classmethod
    def of(cls, probabilities: Floats, weight: Floats | float, labeled_matches: int) -> "Tradeoff":
        """Each probability stands for `weight` rows."""
        order = np.argsort(-probabilities)
        descending, weights = probabilities[order], np.broadcast_to(weight, order.shape)[order]
        predicted, found = (labeled_matches + np.append(0, np.cumsum(part)) for part in (weights, weights * descending))
        return cls(descending, predicted, found)

    @property
    def best(self) -> float:
        """A row raises the expected F exactly if its probability is above half of it, so cut at half the best F."""
        if not self.found[-1]:
            return 0.5
        return float(np.max(self.found / (self.predicted + self.found[-1])))

    def at(self, threshold: float) -> Expected:
        k = len(self.descending) - np.searchsorted(self.descending[::-1], threshold, side="right")
        predicted, found, wanted = self.predicted[k], self.found[k], self.found[-1]
        precision, recall = found / predicted if predicted else 1, found / wanted if wanted else 1
        return Expected(round(predicted), float(precision), float(recall))
