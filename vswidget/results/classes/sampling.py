"""A random sample of the predicted classes, and intervals from it that assume nothing about the model."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import scipy  # loads scipy.stats, which is slow to import, on first use

from ...engine.arrays import Ints, Rng
from ...engine.classes.model import UNKNOWN
from ..strata import TAIL, Estimate, Stratum

TOP_UP = 4  # every fourth row may go to a small class, which a uniform sample would leave unchecked

Truth = Mapping[int, int]
"""By position, the class that the user gave, or UNKNOWN."""


@dataclass(frozen=True, eq=False)
class ClassSample:
    """Rows that the user had labeled are counted, not sampled."""

    predictions: Ints
    labeled: Ints
    order: Ints
    uniform: Ints
    """The rows that were drawn whatever their class. The others count only toward their own class's precision."""

    @classmethod
    def draw(cls, predictions: Ints, labeled: Ints, count: int, rng: Rng) -> "ClassSample":
        """A larger `count` only adds rows at the end."""
        shuffled = rng.permutation(np.setdiff1d(np.arange(len(predictions)), labeled))
        classes, taken = predictions[shuffled], np.zeros(len(shuffled), bool)
        sizes = np.bincount(classes)
        drawn, order, reached = np.zeros(len(sizes)), [], 0
        for turn in range(1, min(count, len(shuffled)) + 1):
            neediest = np.where(drawn < sizes, drawn, np.inf).argmin()
            if turn % TOP_UP == 0 and drawn[neediest] < turn / (2 * len(sizes)):
                place = int(((classes == neediest) & ~taken).argmax())
            else:
                place = int(taken.argmin())
                reached = place + 1
            taken[place] = True
            drawn[classes[place]] += 1
            order.append(place)
        return cls(predictions, labeled, shuffled[order], shuffled if taken.all() else shuffled[:reached])

    def accuracy(self, truth: Truth) -> Estimate:
        stratum = Stratum(len(self.predictions) - len(self.labeled), self._uniform(truth))
        return self._share(stratum, len(self.labeled), truth)

    def precision(self, label: int, truth: Truth) -> Estimate:
        known = int(np.sum(self.predictions[self.labeled] == label))
        drawn = self.order[self.predictions[self.order] == label]
        return self._share(Stratum(int(np.sum(self.predictions == label)) - known, drawn), known, truth)

    def recall(self, label: int, truth: Truth) -> Estimate:
        """Clopper and Pearson's interval for the unlabeled rows of the class, whose number is itself only bounded."""
        rows = self._uniform(truth)
        said, predicted = np.array([truth[row] for row in rows], int), self.predictions[rows] == label
        found, missed = int(np.sum((said == label) & predicted)), int(np.sum((said == label) & ~predicted))
        unsure_found, unsure_missed = (int(np.sum((said == UNKNOWN) & side)) for side in (predicted, ~predicted))
        known, unlabeled = (
            int(np.sum(self.predictions[self.labeled] == label)),
            len(self.predictions) - len(self.labeled),
        )
        low = scipy.stats.beta.ppf(TAIL, found, missed + unsure_missed + 1) if found else 0.0
        high = scipy.stats.beta.ppf(1 - TAIL, found + unsure_found + 1, missed) if missed else 1.0

        def overall(share: float, size: float) -> float:
            return float((known + share * size) / (known + size)) if known + size else share

        met = found + missed
        value = overall(found / met, met * unlabeled / len(rows)) if met else np.nan if unlabeled else 1.0
        return Estimate(value, overall(low, unlabeled - len(rows) + met + unsure_missed), overall(high, met))

    def _uniform(self, truth: Truth) -> Ints:
        """Only an unbroken run from the start is a random sample."""
        return self.uniform[np.logical_and.accumulate(np.isin(self.uniform, list(truth)))]

    def _share(self, stratum: Stratum, known: int, truth: Truth) -> Estimate:
        if not known + stratum.size:
            return Estimate(np.nan, 0.0, 1.0)
        right = {row: None if said == UNKNOWN else bool(said == self.predictions[row]) for row, said in truth.items()}
        return Estimate(*((known + count) / (known + stratum.size) for count in stratum.matches(right, TAIL)))
