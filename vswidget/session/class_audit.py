"""Checking the predicted classes on random rows, labeled blind."""

from dataclasses import replace
from itertools import takewhile
from typing import Any

import numpy as np
import pandas as pd

from ..engine.classes.model import UNKNOWN
from ..methods.classes.predictor import class_index
from ..methods.classes.snapshot import ClassSnapshot
from ..results.classes.sampling import ClassSample, Truth
from ..results.strata import Estimate
from ..table.names import whole_number
from .job import Job
from .parsing import parse
from .query import Query, position_of


class ClassAudit:
    """Measures the predictions as they were when it began. `Session.audit` makes these.

    Its answers are the session's like any others: they are saved, can be undone, and teach the model.
    """

    def __init__(self, job: Job, snapshot: ClassSnapshot, count: int) -> None:
        if not len(snapshot.labeled):
            raise ValueError("No row has a class yet, so there is nothing to audit.")
        self._job, self._snapshot = job, snapshot
        self._sample = self._draw(count)

    def __len__(self) -> int:
        return len(self._sample.order)

    def __repr__(self) -> str:
        return f"ClassAudit(remaining={self.remaining}, accuracy={self.accuracy})"

    def __str__(self) -> str:
        text, scores = f"Accuracy {self.accuracy}, with a 90% interval.", self.by_class
        for measure in ("precision", "recall"):
            values = scores[measure].map(lambda estimate: estimate.value)
            if values.min() < 1:
                text += (
                    f' The lowest {measure} is that of "{values.idxmin()}": {scores[measure].iloc[values.argmin()]}.'
                )
        return text

    @property
    def remaining(self) -> int:
        return len(self) - len(self._truth())

    @property
    def accuracy(self) -> Estimate:
        """The share of rows that have the right class."""
        return self._present().accuracy(self._truth())

    @property
    def by_class(self) -> pd.DataFrame:
        """For each class: the rows "checked" that were predicted to be in it, its "precision" and its "recall"."""
        sample, truth, classes = self._present(), self._truth(), self._job.situation.classes
        checked = np.bincount(sample.predictions[list(truth)], minlength=len(classes))
        cells = [(checked[n], sample.precision(n, truth), sample.recall(n, truth)) for n in range(len(classes))]
        return pd.DataFrame(cells, class_index(classes).rename("class"), ["checked", "precision", "recall"])

    def extend(self, n: int) -> None:
        """Add `n` more rows, to narrow the intervals."""
        self._sample = self._draw(len(self) + whole_number("n", n, 1))

    def ask(self) -> Query | None:
        """The next row, without the model's guesses; None at the end."""
        waiting = self._sample.order[len(self._truth()) :]
        return Query(int(waiting[0]), "audit", self._job.table, None) if len(waiting) else None

    def answer(self, row: Query, answers: Any) -> None:
        """As `Session.answer`. An unsure label widens the intervals."""
        with self._job.open():
            position = position_of(row, self._job.table)
            if position not in self._sample.order:
                raise ValueError(f"{row!r} is not part of this audit. Give it to session.answer instead.")
            self._job.answer({position: parse(self._job, answers)})

    def _draw(self, count: int) -> ClassSample:
        snapshot = self._snapshot
        rng = np.random.default_rng([self._job.settings.seed, len(snapshot.situation.seen)])
        return ClassSample.draw(snapshot.predictions, snapshot.labeled, count, rng)

    def _present(self) -> ClassSample:
        """With the classes' numbers of today. One that was renamed or merged is where most of its answers now are."""
        before, now = self._snapshot.situation, self._job.situation
        labels = dict(zip(now.said, now.labels, strict=True))
        numbers = []
        for number, name in enumerate(before.classes):
            moved = pd.Series([labels.get(row) for row in before.answers.positions[before.labels == number]]).mode()
            numbers.append(now.classes.index(name) if name in now.classes else int(moved.get(0, len(now.classes))))
        return replace(self._sample, predictions=np.array(numbers)[self._sample.predictions])

    def _truth(self) -> Truth:
        """Only an unbroken run from the start of the order is a random sample."""
        with self._job.open():
            situation = self._job.situation
        labels = dict(zip(situation.said, np.nan_to_num(situation.labels, nan=UNKNOWN).astype(int), strict=True))
        done = takewhile(set(situation.seen.tolist()).__contains__, self._sample.order.tolist())
        return {row: labels.get(row, UNKNOWN) for row in done}
