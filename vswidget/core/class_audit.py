"""Checking the predicted classes on random rows, labeled blind."""

from collections import Counter
from contextlib import suppress
from dataclasses import asdict
from functools import reduce
from itertools import takewhile
from typing import Any
from uuid import uuid4

import numpy as np
import pandas as pd

from ..engine.arrays import Ints
from ..engine.strata import Estimate
from ..journal.classes import moved
from ..table.names import whole_number
from ..tasks.classes.audit_design import ClassSample
from ..tasks.classes.model.model import UNKNOWN
from ..tasks.classes.predictor import class_index
from ..tasks.classes.snapshot import ClassSnapshot
from .audit import PLANNED
from .job import Job
from .parsing import parse
from .query import Query, position_of
from .steps import save_audit, saved_audit


class ClassAudit:
    """Measures the predictions as they were when it began. `Session.audit` makes these.

    Its answers are the session's like any others: they are saved, can be undone, and teach the model.
    """

    def __init__(self, job: Job, name: str, planned: list[int], design: dict[str, Any]) -> None:
        """`design` has the "count" of rows, the "sample", the "classes" then, and the "moves" of names until then."""
        self._job, self._name, self._planned, self._design = job, name, planned, design

    def __len__(self) -> int:
        return int(min(self._design["count"], len(self._planned)))

    def __repr__(self) -> str:
        return f"ClassAudit(remaining={self.remaining}, accuracy={self.accuracy})"

    def __str__(self) -> str:
        return f"Accuracy {self.accuracy}, with a 90% interval.{weakest_classes(self)}"

    @property
    def remaining(self) -> int:
        return len(self) - len(self._said())

    @property
    def accuracy(self) -> Estimate:
        """The share of rows that have the right class."""
        said = self._said()
        return self._sample().accuracy(said)

    @property
    def by_class(self) -> pd.DataFrame:
        """For each class: the rows "checked" that were predicted to be in it, its "precision" and its "recall"."""
        said, sample, classes = self._said(), self._sample(), self._job.situation.classes
        checked, parts = Counter(sample.predicted[: len(said)]), Counter(self._numbers())
        cells = [
            (checked[n], sample.precision(n, said, merged=parts[n] > 1), sample.recall(n, said))
            for n in range(len(classes))
        ]
        return pd.DataFrame(cells, class_index(classes).rename("class"), ["checked", "precision", "recall"])

    def extend(self, n: int) -> None:
        """Add `n` more rows, or as many as are left, to narrow the intervals."""
        self._design = self._design | {"count": len(self) + whole_number("n", n, 1)}
        self._save()

    def ask(self) -> Query | None:
        """The next row, without the model's guesses; None at the end."""
        place = len(self._said())
        return Query(self._planned[place], "audit", self._job.table, None) if place < len(self) else None

    def answer(self, row: Query, answers: Any) -> None:
        """As `Session.answer`. An unsure label widens the intervals."""
        with self._job.open():
            position = position_of(row, self._job.table)
            if position not in self._planned[: len(self)]:
                raise ValueError(f"{row!r} is not part of this audit. Give it to session.answer instead.")
            self._job.answer({position: parse(self._job, answers)})

    def _sample(self) -> ClassSample:
        return ClassSample(**self._design["sample"]).renumbered(self._numbers(), len(self._job.classes))

    def _numbers(self) -> list[int]:
        """Today's number for each of its classes. One that an undo has taken away is nobody's answer."""
        moves, now = self._job.saved.histories.names.moves[self._design["moves"] :], list(self._job.classes)
        names = (reduce(moved, moves, name) for name in self._design["classes"])
        return [now.index(name) if name in now else len(now) for name in names]

    def _said(self) -> Ints:
        """Only an unbroken run from the start of the order is a random sample."""
        with self._job.open():
            situation = self._job.situation
        labels = dict(zip(situation.said, np.nan_to_num(situation.labels, nan=UNKNOWN), strict=True))
        done = takewhile(set(situation.seen.tolist()).__contains__, self._planned[: len(self)])
        return np.array([labels.get(row, UNKNOWN) for row in done], int)

    def _save(self) -> None:
        with self._job.open(), suppress(OSError):  # a journal that cannot be written can still be looked at
            save_audit(self._job, self._name, self._planned, self._design)


def weakest_classes(audit: ClassAudit) -> str:
    """A sentence for each measure that is short of perfect, with a space before it."""
    text, scores = "", audit.by_class
    for measure in ("precision", "recall"):
        values = scores[measure].map(lambda estimate: estimate.value)
        if values.min() < 1:
            worst = int(values.argmin())
            text += f' The lowest {measure} is that of "{scores.index[worst]}": {scores[measure].iloc[worst]}.'
    return text


def start_class_audit(job: Job, snapshot: ClassSnapshot, count: int) -> ClassAudit:
    """A new one, unless one was left unfinished and nothing else has been answered since."""
    if not len(snapshot.labeled):
        raise ValueError("No row has a class yet, so there is nothing to audit.")
    with job.open():
        saved, audit = saved_audit(job), last_class_audit(job)
        names = {"classes": list(job.classes), "moves": len(job.saved.histories.names.moves)}
    if saved and audit is not None and saved.latest and 0 < audit.remaining < len(audit):
        if count > len(audit):
            audit.extend(count - len(audit))
        return audit
    rng = np.random.default_rng([job.settings.seed, len(snapshot.situation.seen)])
    classes, planned = len(snapshot.classes), max(count, PLANNED)
    rows, sample = ClassSample.draw(snapshot.predictions, snapshot.labeled, classes, planned, rng)
    audit = ClassAudit(job, uuid4().hex, rows.tolist(), {"count": count, "sample": asdict(sample), **names})
    audit._save()
    return audit


def last_class_audit(job: Job) -> ClassAudit | None:
    """The journal's, unless rows of it have left the table, which is then another than it measured."""
    with job.open():
        saved = saved_audit(job)
    if saved is None or None in saved.rows:
        return None
    return ClassAudit(job, saved.name, [row for row in saved.rows if row is not None], dict(saved.design))
