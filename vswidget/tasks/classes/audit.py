"""An audit of the predicted classes."""

from collections import Counter
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from ...core.audit import BaseAudit
from ...core.names import name_index
from ...engine.arrays import Bools, Ints, Rng
from ...engine.strata import Estimate
from .audit_design import ClassSample
from .model.model import UNKNOWN
from .snapshot import ClassSnapshot


class ClassAudit(BaseAudit):
    """Measures accuracy, for the predictions as they were when it began. `Session.audit` makes these.

    Its answers are the session's like any others: they are saved, can be undone, and teach the model.
    """

    def __repr__(self) -> str:
        return f"ClassAudit(remaining={self.remaining}, accuracy={self.accuracy})"

    def __str__(self) -> str:
        text, scores = f"Accuracy {self.accuracy}, with a 90% interval. {self.measured}", self.by_class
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
        said, sample, classes = self._classes_said(), self._sample(), list(self._opened.now().labels.classes.values())
        checked, parts = Counter(sample.predicted[: len(said)]), Counter(self._numbers())
        cells = [
            (checked[n], sample.precision(n, said, merged=parts[n] > 1), sample.recall(n, said))
            for n in range(len(classes))
        ]
        return pd.DataFrame(cells, name_index(classes).rename("class"), ["checked", "precision", "recall"])

    @staticmethod
    def _plan(snapshot: ClassSnapshot, among: Bools, count: int, rng: Rng) -> tuple[Ints, dict[str, Any]]:
        if not snapshot.fit.answers.counts.any():
            raise ValueError("No row has a class yet, so there is nothing to audit.")
        predictions, labeled = np.where(among, snapshot.predictions, UNKNOWN), snapshot.labeled[among[snapshot.labeled]]
        rows, sample = ClassSample.draw(predictions, labeled, len(snapshot.names), count, rng)
        return rows, {"sample": asdict(sample), "classes": list(snapshot.training.class_ids)}

    def _estimates(self) -> dict[str, Estimate]:
        return {"Rows that have the right class": self.accuracy}

    def _sample(self) -> ClassSample:
        return ClassSample(**self._design["sample"]).renumbered(self._numbers(), len(self._opened.now().labels.classes))

    def _numbers(self) -> list[int]:
        """Today's number for each of its classes. One that an undo has taken away is nobody's answer."""
        job = self._opened.now()
        present, ids = list(job.labels.classes), map(job.saved.vocabulary.now, self._design["classes"])
        return [present.index(id) if id in present else len(present) for id in ids]

    def _classes_said(self) -> Ints:
        labels = self._opened.now().labels
        return np.array([UNKNOWN if said.label is None else labels.number(said.label) for said in self._said()], int)
