"""Checking the predictions on random rows, labeled blind."""

from collections.abc import Mapping
from itertools import takewhile

import numpy as np

from ..methods.snapshot import Snapshot
from ..results.strata import Estimate, Strata
from .job import Job
from .parsing import parse
from .query import Query, position_of


class Audit:
    """Measures the predictions as they were when it began. `Session.audit` makes these.

    Its answers are the session's like any others: they are saved, can be undone, and teach the model.
    """

    def __init__(self, job: Job, snapshot: Snapshot, count: int) -> None:
        rng = np.random.default_rng([job.settings.seed, len(job.situation.seen), count])
        self._job, self._strata = job, Strata.draw(snapshot, count, rng)
        self._order: list[int] = rng.permutation(self._strata.drawn).tolist()

    def __len__(self) -> int:
        return len(self._order)

    def __repr__(self) -> str:
        return f"Audit(remaining={self.remaining}, precision={self.precision}, recall={self.recall})"

    def __str__(self) -> str:
        recall = self.recall
        text = f"Precision {self.precision} and recall {recall}, with 90% intervals."
        if recall.high - recall.low > 0.4 and not self.remaining:
            text += " The recall interval is wide because a few random rows cannot rule out rare missed matches."
        return text

    @property
    def remaining(self) -> int:
        return len(self._order) - len(self._labels())

    @property
    def precision(self) -> Estimate:
        """The share of predicted matches that are true ones."""
        return self._strata.precision(self._labels())

    @property
    def recall(self) -> Estimate:
        """The share of true matches that are predicted."""
        return self._strata.recall(self._labels())

    def ask(self) -> Query | None:
        """The next row, without the model's guesses; None at the end."""
        waiting = self._order[len(self._labels()) :]
        return Query(waiting[0], "audit", self._job.table, None) if waiting else None

    def answer(self, row: Query, answers: Mapping[str, bool | None] | bool | None) -> None:
        """As `Session.answer`. An unsure label widens the intervals."""
        with self._job.open():
            position = position_of(row, self._job.table)
            if position not in self._order:
                raise ValueError(f"{row!r} is not part of this audit. Give it to session.answer instead.")
            self._job.answer({position: parse(self._job, answers)})

    def _labels(self) -> dict[int, bool | None]:
        """Only an unbroken run from the start of the order is a random sample."""
        with self._job.open():
            situation = self._job.situation
        seen, readings = set(situation.seen.tolist()), situation.said
        return {
            row: readings[row].label if row in readings else None for row in takewhile(seen.__contains__, self._order)
        }
