"""An audit of the predicted classes: a random sample, and intervals from it that assume nothing about the model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...core.audit import BaseAudit
from ...core.named.names import name_index
from ...engine.arrays import Bools, Ints, Rng
from ...engine.strata import TAIL, Estimate, Stratum, share_found
from .model.model import UNKNOWN
from .snapshot import ClassSnapshot

TOP_UP = 4  # every fourth row may go to a small class, which a uniform sample would leave unchecked


@dataclass(frozen=True)
class ClassSample:
    """Plain data, for the journal. Rows that the user had labeled are counted, not sampled.

    `said` has the user's class, or UNKNOWN, for the first so many rows that were drawn.
    """

    known: list[int]
    """By class, the rows that were labeled."""
    sizes: list[int]
    """By predicted class, the others."""
    predicted: list[int]
    """For each row drawn, as is the next."""
    uniform_from: list[int]
    """From how many answers on it belongs to a sample drawn whatever the class. Before, it tells only of precision."""

    @classmethod
    def draw(cls, predictions: Ints, labeled: Ints, classes: int, count: int, rng: Rng) -> tuple[Ints, "ClassSample"]:
        """The rows to ask, in order, and their sample. It is valid wherever the answers stop."""
        shuffled = rng.permutation(np.setdiff1d(np.flatnonzero(predictions != UNKNOWN), labeled))
        predicted = predictions[shuffled]
        taken = np.zeros(len(shuffled), bool)
        sizes = np.bincount(predicted, minlength=classes)
        drawn = np.zeros(classes)
        order, reached = list[int](), [0]
        for turn in range(1, min(count, len(shuffled)) + 1):
            neediest = np.where(drawn < sizes, drawn, np.inf).argmin()
            topping = turn % TOP_UP == 0 and drawn[neediest] < turn / (2 * np.count_nonzero(sizes))
            order.append(int(((predicted == neediest) & ~taken).argmax() if topping else taken.argmin()))
            taken[order[-1]] = True
            drawn[predicted[order[-1]]] += 1
            reached.append(turn if turn == len(shuffled) else reached[-1] if topping else order[-1] + 1)
        known = np.bincount(predictions[labeled], minlength=classes)
        uniform_from = np.searchsorted(reached, order, "right")
        return shuffled[order], cls(known.tolist(), sizes.tolist(), predicted[order].tolist(), uniform_from.tolist())

    def renumbered(self, numbers: Sequence[int], classes: int) -> "ClassSample":
        """Classes that get the same number are merged, and their rows are then no longer drawn alike."""
        known, sizes = (
            np.bincount(numbers, counts, classes).astype(int).tolist() for counts in (self.known, self.sizes)
        )
        return ClassSample(known, sizes, [numbers[number] for number in self.predicted], self.uniform_from)

    def accuracy(self, said: Ints) -> Estimate:
        return self._share(Stratum(sum(self.sizes), self._uniform(said)), sum(self.known), said)

    def precision(self, label: int, said: Ints, merged: bool = False) -> Estimate:
        """A `merged` class has been topped up unevenly, so only the uniform rows count."""
        places = self._uniform(said) if merged else np.arange(len(said))
        drawn = places[np.array(self.predicted, int)[places] == label]
        return self._share(Stratum(self.sizes[label], drawn), self.known[label], said)

    def recall(self, label: int, said: Ints) -> Estimate:
        places = self._uniform(said)
        known = self.known[label]
        unlabeled = sum(self.sizes)
        said = said[places]
        predicted = np.array(self.predicted, int)[places] == label
        found, missed = (int(np.sum((said == label) & side)) for side in (predicted, ~predicted))
        unsure_found, unsure_missed = (int(np.sum((said == UNKNOWN) & side)) for side in (predicted, ~predicted))
        return share_found(known, unlabeled, len(places), (found, missed), (unsure_found, unsure_missed))

    def _uniform(self, said: Ints) -> Ints:
        return np.flatnonzero(np.array(self.uniform_from) <= len(said))

    def _share(self, stratum: Stratum, known: int, said: Ints) -> Estimate:
        if not known + stratum.size:
            return Estimate(np.nan, 0.0, 1.0)
        pairs = enumerate(zip(said.tolist(), self.predicted, strict=False))
        right = {place: None if own == UNKNOWN else own == predicted for place, (own, predicted) in pairs}
        return Estimate(*((known + count) / (known + stratum.size) for count in stratum.matches(right, TAIL)))


class ClassAudit(BaseAudit):
    """Measures accuracy, for the predictions as they were when it began. `Session.audit` makes these.

    Its answers are the session's like any others: they are saved, can be undone, and teach the model.
    """

    def __repr__(self) -> str:
        return f"ClassAudit(remaining={self.remaining}, accuracy={self.accuracy})"

    def __str__(self) -> str:
        text = f"Accuracy {self.accuracy}, with a 90% interval. {self.measured}"
        scores = self.by_class
        for measure in ("precision", "recall"):
            values = scores[measure].map(lambda estimate: estimate.value)
            if values.min() < 1:
                worst = int(values.argmin())
                text += f' The lowest {measure} is that of "{scores.index[worst]}": {scores[measure].iloc[worst]}.'
        return text

    @property
    def accuracy(self) -> Estimate:
        """The share of rows that have the right class, as (value, low, high) at 90%."""
        return self._sample().accuracy(self._classes_said())

    @property
    def by_class(self) -> pd.DataFrame:
        """For each class: the rows "checked" that were predicted to be in it, its "precision" and its "recall"."""
        said = self._classes_said()
        sample = self._sample()
        classes = list(self._opened.now().labels.classes.values())
        checked = Counter(sample.predicted[: len(said)])
        parts = Counter(self._numbers())
        cells = [
            (checked[n], sample.precision(n, said, merged=parts[n] > 1), sample.recall(n, said))
            for n in range(len(classes))
        ]
        return pd.DataFrame(cells, name_index(classes).rename("class"), ["checked", "precision", "recall"])

    @staticmethod
    def _plan(snapshot: ClassSnapshot, among: Bools, count: int, rng: Rng) -> tuple[Ints, dict[str, Any]]:
        if not snapshot.fit.answers.counts.any():
            raise ValueError("No row has a class yet, so there is nothing to audit.")
        predictions = np.where(among, snapshot.predictions, UNKNOWN)
        labeled = snapshot.labeled[among[snapshot.labeled]]
        rows, sample = ClassSample.draw(predictions, labeled, len(snapshot.names), count, rng)
        return rows, {"sample": asdict(sample), "classes": list(snapshot.training.class_ids)}

    def _estimates(self) -> dict[str, Estimate]:
        return {"Rows that have the right class": self.accuracy}

    def _sample(self) -> ClassSample:
        return ClassSample(**self._design["sample"]).renumbered(self._numbers(), len(self._opened.now().labels.classes))

    def _numbers(self) -> list[int]:
        """Today's number for each of its classes. One that an undo has taken away is nobody's answer."""
        job = self._opened.now()
        present = list(job.labels.classes)
        ids = map(job.saved.vocabulary.now, self._design["classes"])
        return [present.index(id) if id in present else len(present) for id in ids]

    def _classes_said(self) -> Ints:
        labels = self._opened.now().labels
        return np.array([UNKNOWN if said.label is None else labels.number(said.label) for said in self._said()], int)
