"""Agreement between two labelings, the doubt that is left in one, and where to cut its probabilities."""

from dataclasses import dataclass

import numpy as np
from scipy.special import entr

from .arrays import Bools, Floats


def precision_recall_f(predicted: Bools, truth: Bools) -> tuple[float, float, float]:
    """A ratio of nothing to nothing is 1: there was nothing to get wrong."""
    both, found, wanted = (int(np.count_nonzero(rows)) for rows in (predicted & truth, predicted, truth))
    return (
        both / found if found else 1.0,
        both / wanted if wanted else 1.0,
        2 * both / (found + wanted) if found + wanted else 1.0,
    )


def bits_per_member(chances: Floats) -> list[float]:
    """From rows by labels: the entropy of which rows have each label, for each row that is expected to have it."""
    entropy = (entr(chances) + entr(1 - chances)).sum(axis=0) / np.log(2)
    return list((entropy / np.maximum(chances.sum(axis=0), 1e-9)).tolist())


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
