"""The part of a fit that predicts."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import softmax

from ....engine.arrays import Floats, Ints
from ....engine.data.points import Points
from ....engine.interruption import checkpoint
from ....engine.process.kernel import RowKernel
from .cues import ClassCues
from .forest import Forest

CHUNK = 2_048  # rows at a time, so that their kernel stays in the cache
UNKNOWN = -1
SURE = 0.9  # a row whose likeliest class has less is in doubt, as for a yes or no


@dataclass(frozen=True, eq=False)
class ClassModel:
    """The process regresses each class's indicator; all classes share its one matrix, so more of them cost little."""

    kernel: RowKernel
    anchors: Points
    dual: Floats
    """Anchors by classes."""
    forest: Forest | None
    sharpness: float
    cues: ClassCues | None = None

    @property
    def classes(self) -> int:
        return int(self.dual.shape[1])

    def scores(self, points: Points) -> Floats:
        """Rows by classes: about 1 for a row's class and 0 for the others."""
        scores = np.zeros((len(points), self.classes), np.float32)
        for start in range(0, len(points) if self.classes else 0, CHUNK):
            checkpoint()
            part = points.take(slice(start, start + CHUNK))
            values: Any = self.kernel(part, self.anchors) @ self.dual if len(self.anchors) else 0.0
            if self.cues:
                values = values + self.cues.by_hints(part)
            if self.forest:
                votes = self.forest.votes(self.kernel.features(part), self.classes)
                values = blended(values, votes, self.kernel, self.cues)
            scores[start : start + CHUNK] = values + (self.cues.by_names(part) if self.cues else 0)
        return scores

    def probabilities(self, points: Points) -> Floats:
        return chances_of(self.scores(points), self.sharpness)

    def likeliest(self, points: Points) -> tuple[Ints, Floats]:
        """Each row's class and its probability, without ever holding rows by classes. With no classes, UNKNOWN."""
        labels = np.full(len(points), UNKNOWN)
        chances = np.full(len(points), np.nan)
        for start in range(0, len(points) if self.classes else 0, CHUNK):
            part = slice(start, start + CHUNK)
            probabilities = self.probabilities(points.take(part))
            labels[part] = probabilities.argmax(axis=1)
            chances[part] = probabilities.max(axis=1)
        return labels, chances


def blended(scores: Floats, votes: Floats, kernel: RowKernel, cues: ClassCues | None) -> Floats:
    """The forest reads only numbers and categories, so its say follows theirs, as far as hints leave any."""
    return scores + (cues.left_over if cues else 1) * kernel.share / 2 * (votes - scores)


def chances_of(scores: Floats, sharpness: float) -> Floats:
    chances: Floats = softmax(sharpness * scores.astype(float), axis=1) if scores.size else scores.astype(float)
    return chances
