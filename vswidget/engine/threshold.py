"""Where to cut the probabilities."""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats


@dataclass(frozen=True, eq=False)
class Tradeoff:
    predicted: Floats
    """For each k from zero, the rows predicted when the k likeliest unlabeled rows are, with the labeled matches."""
    found: Floats
    """How many of those are expected to match."""

    @classmethod
    def of(cls, probabilities: Floats, weight: Floats | float, labeled_matches: int) -> "Tradeoff":
        """Each probability stands for `weight` rows."""
        order = np.argsort(-probabilities)
        descending, weights = probabilities[order], np.broadcast_to(weight, order.shape)[order]
        predicted, found = (labeled_matches + np.append(0, np.cumsum(part)) for part in (weights, weights * descending))
        return cls(predicted, found)

    @property
    def best(self) -> float:
        """A row raises the expected F exactly if its probability is above half of it, so cut at half the best F."""
        if not self.found[-1]:
            return 0.5
        return float(np.max(self.found / (self.predicted + self.found[-1])))
