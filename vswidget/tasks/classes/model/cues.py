"""What is known of a row's class before any answer: from the classes' names, and from hints."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import scipy
from scipy.special import log_softmax

from ....core.hints.hint import Hint
from ....core.named.cues import NameCues
from ....engine.arrays import Floats, Ints
from ....engine.data.points import Points
from ....engine.hints.teachers import Teacher, teach

NAME, NAME_DOUBT = 0.05, 1.5  # a score for each deviation of likeness to a name, and the prior deviation of its log
EXPLAINED, OWN = (0.65, 0.3), (0.3, 0.2)
"""The prior mean and deviation of the weight of what the columns explain of a hint, and of a row's own value."""


@dataclass(frozen=True, eq=False)
class HintCue:
    teacher: Teacher
    scores: Floats | None = None
    """For each row of the session's table, as are the numbers of the classes that the hint `says`."""
    says: Floats | None = None

    @classmethod
    def of(cls, hint: Hint, table: Points, classes: int) -> "HintCue":
        targets = (hint.says[:, None] == np.arange(classes)).astype(np.float32)
        # A rule is set against the rows on which it is silent.
        return cls(*teach(table, np.flatnonzero(hint.speaks | (hint.rule is not None)), targets), hint.says)

    def __call__(self, points: Points) -> list[Floats]:
        """Where a row has no value of its own, what the columns explain stands for that too."""
        if self.scores is None or self.says is None or points.positions is None:
            return [self.teacher(points)] * 2
        explained = self.scores[points.positions]
        says = self.says[points.positions, None]
        return [explained, np.where(np.isnan(says), explained, says == np.arange(explained.shape[1]))]


@dataclass(frozen=True, eq=False)
class ClassCues:
    """Scores, rows by classes. The process learns what the hints leave, and the names are added to both."""

    names: NameCues
    hints: Sequence[HintCue]
    name_weight: float = NAME
    hint_weights: Floats = field(default_factory=lambda: np.zeros(0))

    def __bool__(self) -> bool:
        return bool(self.hints) or self.names.knows(np.arange(len(self.names.centres)))

    @property
    def left_over(self) -> float:
        """The share of a row's class that the hints leave to be learned from the answers."""
        return float(np.clip(1 - self.hint_weights.sum(), 0, 1))

    def by_names(self, points: Points) -> Floats:
        return np.asarray(self.name_weight * self.names(points).sum(axis=2))

    def by_hints(self, points: Points) -> Floats:
        return np.asarray(self._hinted(points) @ self.hint_weights)

    def weighing_hints(self, anchors: Points, targets: Floats, inverse: Floats) -> "ClassCues":
        """By generalized least squares. `inverse` is of the process's kernel matrix."""
        priors = [(mean / len(self.hints), spread) for _ in self.hints for mean, spread in (EXPLAINED, OWN)]
        means, deviations = np.reshape(priors, (-1, 2)).T
        cues = self._hinted(anchors)
        whitened = targets.shape[1] * np.tensordot(inverse, cues, 1)  # an indicator's variance is about 1 / classes
        precision = np.einsum("rci,rcj->ij", cues, whitened) + np.diag(deviations**-2)
        pull = np.einsum("rc,rci->i", targets, whitened) + means / deviations**2
        return replace(self, hint_weights=np.linalg.solve(precision, pull))

    def weighing_names(self, points: Points, labels: Ints, held_out: Floats, sharpness: float) -> "ClassCues":
        """So that the answers are likeliest, each given the others."""
        likeness = self.names(points).sum(axis=2)
        rows = np.arange(len(labels))

        def surprise(logs: Floats) -> float:
            scores = sharpness * np.exp(logs[0]) * (held_out + NAME * np.exp(logs[1]) * likeness)
            return float(
                2 * logs[0] ** 2 + (logs[1] / NAME_DOUBT) ** 2 / 2 - log_softmax(scores, 1)[rows, labels].sum()
            )

        if not len(labels) or not likeness.any():
            return self
        best = scipy.optimize.minimize(surprise, np.zeros(2), method="L-BFGS-B", options={"ftol": 1e-4})
        return replace(self, name_weight=float(NAME * np.exp(best.x[1])))

    def _hinted(self, points: Points) -> Floats:
        """Rows by classes by cues. Only differences between classes count, so each has a mean of zero over them."""
        nothing = np.zeros((len(points), len(self.names.centres), 0), np.float32)
        cues = np.dstack([nothing, *(cue for hint in self.hints for cue in hint(points))])
        return np.asarray(cues - cues.mean(axis=1, keepdims=True))
