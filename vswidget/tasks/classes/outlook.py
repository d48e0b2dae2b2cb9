"""What the model expects of its own predictions, class by class."""

from dataclasses import dataclass

import numpy as np

from ...engine.arrays import Floats, Ints
from .model.model import SURE
from .snapshot import ClassSnapshot

EXACT_ROWS = 20_000  # past this, scoring every row would delay the header
FAINT = 0.02  # of the likeliest class's chance; a softmax gives up to half as much to any class, however unlike the row


@dataclass(frozen=True, eq=False)
class ClassOutlook:
    rows: Ints
    """By predicted class, as is the next."""
    in_doubt: Ints
    confusion: Floats
    """Predicted class by true class: the expected number of rows."""
    sizes: Floats
    """By true class, without the faint chances, which over a whole table would swamp a small class."""

    @classmethod
    def of(cls, snapshot: ClassSnapshot) -> "ClassOutlook":
        total, count = len(snapshot.table.inside), len(snapshot.classes)
        if not count:
            return cls(np.zeros(0, int), np.zeros(0, int), np.zeros((0, 0)), np.zeros(0))
        positions = np.union1d(snapshot.table.sample(EXACT_ROWS), snapshot.labeled)
        labeled = np.isin(positions, snapshot.labeled)
        weights = np.where(labeled, 1, (total - labeled.sum()) / max((~labeled).sum(), 1))
        chances = snapshot.chances(positions)
        predicted, confusion = chances.argmax(axis=1), np.zeros((count, count))
        np.add.at(confusion, predicted, chances * weights[:, None])
        doubtful = np.bincount(predicted, weights * (chances.max(axis=1) < SURE), count)
        sizes = weights @ (chances * (chances > FAINT * chances.max(axis=1, keepdims=True)))
        return cls(confusion.sum(axis=1).round().astype(int), doubtful.round().astype(int), confusion, sizes)

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())

    @property
    def f_scores(self) -> Floats:
        return np.asarray(2 * self.confusion.diagonal() / np.maximum(self.sizes + self.confusion.sum(axis=1), 1e-9))

    def confused(self, most: int) -> list[tuple[int, int, int]]:
        """Pairs of classes, with the rows expected to be taken for one while they are the other. The worst first."""
        mixed = np.triu(self.confusion + self.confusion.T, 1)
        pairs = zip(*np.unravel_index(np.argsort(-mixed, axis=None, kind="stable")[:most], mixed.shape), strict=True)
        return [(int(first), int(second), rows) for first, second in pairs if (rows := round(mixed[first, second]))]
