"""Checking the predictions on random rows, labeled blind."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from numbers import Real
from uuid import uuid4

import numpy as np

from ..engine.strata import Estimate
from ..table.names import whole_number
from ..tasks.match.audit_design import Design, Labels, plan_audit
from ..tasks.match.snapshot import Snapshot
from .job import Job
from .parsing import parse
from .query import Query, position_of
from .steps import save_audit, saved_audit

PLANNED = 1_000  # rows drawn at the start, so that the audit can grow after the model has moved on
WIDE = 0.3  # a recall interval wider than this comes with the rows that would narrow it


class Audit:
    """Measures the predictions as they were when it began. `Session.audit` makes these.

    Its answers are the session's like any others: they are saved, can be undone, and teach the model.
    """

    def __init__(self, job: Job, name: str, planned: Sequence[int], design: Design, count: int) -> None:
        self._job, self._name, self._planned, self._design = job, name, planned, design
        self._count = min(count, len(planned))

    def __len__(self) -> int:
        return self._count

    def __repr__(self) -> str:
        return f"Audit(remaining={self.remaining}, precision={self.precision}, recall={self.recall})"

    def __str__(self) -> str:
        recall = self.recall
        text = f"Precision {self.precision} and recall {recall}, with 90% intervals."
        if self.remaining or len(self) == sum(self._design.sizes):
            return text
        if recall.high - recall.low > WIDE and (rows := self.rows_for(WIDE)):
            text += f" About {rows:,} more rows would narrow that for recall to {100 * WIDE:.0f} points."
        return f"{text} So few rows cannot rule out rare matches that are unlike all the known ones."

    @property
    def remaining(self) -> int:
        return len(self) - len(self._labels())

    @property
    def precision(self) -> Estimate:
        """The share of predicted matches that are true ones."""
        return self._design.precision(self._labels())

    @property
    def recall(self) -> Estimate:
        """The share of true matches that are predicted. Missed ones are taken to lie mostly near the known ones."""
        return self._design.recall(self._labels())

    def rows_for(self, width: float) -> int | None:
        """About how many rows to `extend` by, for a recall interval this wide. None if no audit of 1,000 would do."""
        if isinstance(width, bool) or not isinstance(width, Real) or not 0 < width <= 1:
            raise ValueError(f"width is a share above 0 and at most 1, such as 0.2, not {width!r}.")
        _, low, high = self.recall
        rows = 0 if high - low <= width else self._design.rows_for(self._labels(), float(width))
        return rows and max(rows - len(self), 0)

    def extend(self, n: int) -> None:
        """Add `n` more rows, or as many as are left, to narrow the intervals."""
        self._count = min(self._count + whole_number("n", n, 1), len(self._planned))
        self._save()

    def ask(self) -> Query | None:
        """The next row, without the model's guesses; None at the end."""
        place = len(self._labels())
        return Query(self._planned[place], "audit", self._job.table, None) if place < len(self) else None

    def answer(self, row: Query, answers: Mapping[str, bool | None] | bool | None) -> None:
        """As `Session.answer`. An unsure label widens the intervals."""
        with self._job.open():
            position = position_of(row, self._job.table)
            if position not in self._planned[: len(self)]:
                raise ValueError(f"{row!r} is not part of this audit. Give it to session.answer instead.")
            self._job.answer({position: parse(self._job, answers)})

    def _labels(self) -> Labels:
        """Only an unbroken run from the start of the order is a random sample."""
        with self._job.open():
            situation = self._job.situation
        seen, labels = set(situation.seen.tolist()), dict[int, bool | None]()
        for place, row in enumerate(self._planned[: len(self)]):
            if row not in seen:
                break
            labels[place] = situation.said[row].label if row in situation.said else None
        return labels

    def _save(self) -> None:
        with self._job.open(), suppress(OSError):  # a journal that cannot be written can still be looked at
            save_audit(self._job, self._name, self._planned, {"count": self._count, "recall": asdict(self._design)})


def start_audit(job: Job, snapshot: Snapshot, count: int) -> Audit:
    """A new one, unless one was left unfinished and nothing else has been answered since."""
    with job.open():
        saved, audit = saved_audit(job), last_audit(job)
    if saved and audit is not None and saved.latest and 0 < audit.remaining < len(audit):
        if count > len(audit):
            audit.extend(count - len(audit))
        return audit
    rng = np.random.default_rng([job.settings.seed, len(job.situation.seen), count])
    rows, design = plan_audit(snapshot, max(count, PLANNED), rng)
    audit = Audit(job, uuid4().hex, rows.tolist(), design, count)
    audit._save()
    return audit


def last_audit(job: Job) -> Audit | None:
    """The journal's, unless rows of it have left the table, which is then another than it measured."""
    with job.open():
        saved = saved_audit(job)
    if saved is None or "recall" not in saved.design or None in saved.rows:
        return None
    rows = [row for row in saved.rows if row is not None]
    return Audit(job, saved.name, rows, Design(**saved.design["recall"]), saved.design["count"])
