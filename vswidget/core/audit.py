"""Checking the predictions on random rows, labeled blind. Each task draws its own sample and scores it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from datetime import datetime
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd

from ..engine.arrays import Bools, Ints, Rng
from ..engine.bands import Design, Labels
from ..engine.caching import Latest
from ..engine.strata import Estimate
from ..journal.ids import content_id, person_id
from ..journal.lines import Answer, Answers, AuditPlan, AuditSize, Edit, Entry, now
from ..journal.state import SavedAudit
from ..table.display import plural
from ..table.names import whole_number
from ..table.table import Table
from .jobs import steps
from .jobs.consensus import Consensus
from .jobs.job import Job
from .jobs.open_job import OpenJob
from .query import Query, position_of

PLANNED = 1_000  # rows drawn at the start, so that the audit can grow after the model has moved on
WIDE = 0.3  # a recall interval wider than this comes with the rows that would narrow it
NARROWER = (0.75, 0.5)  # of the present interval, that more rows are offered for: a near goal and a farther one


class BaseAudit(ABC):
    """Measures the predictions as they were when it began. `Session.audit` makes these.

    Its answers are the session's like any others: they are saved, can be undone, and teach the model.
    """

    def __init__(self, opened: OpenJob, id: str) -> None:
        self._opened = opened
        self._id = id
        self._job_id = opened.now().id
        self._positions = Latest[dict[int, int | None]]()
        """By place in its order. A wider search for pairs moves every row."""

    def __len__(self) -> int:
        saved = self._saved(self._opened.now())
        return min(saved.size, len(saved.plan.rows))

    @property
    def remaining(self) -> int:
        """How many of its rows are still to be answered."""
        return len(self) - len(self._said())

    @property
    def measured(self) -> str:
        """Which model it measures."""
        plan = self._saved(self._opened.now()).plan
        day = f" on {datetime.fromisoformat(plan.at):%Y-%m-%d}" if plan.at else ""
        rows = ", on some of the rows" if plan.among else ""
        return f"It measures the model as it was{day}, after {plural(plan.answers, 'answer')}{rows}."

    def extend(self, n: int) -> None:
        """Add `n` more rows, or as many as are left, to narrow the intervals."""
        count = len(self) + whole_number("n", n, 1)
        with self._opened.writing() as transaction:
            transaction.add(AuditSize, audit=self._id, count=count)

    def ask(self) -> Query | None:
        """The next row, without the model's guesses; None at the end."""
        place = len(self._said())
        position = self._position(place) if place < len(self) else None
        return None if position is None else Query(position, "audit", self._opened.now().table, None)

    def answer(self, row: Query, answers: Any, *, note: str | None = None) -> None:
        """As `Session.answer`. An unsure label widens the intervals."""
        position = position_of(row, self._opened.now().table)
        if position not in map(self._position, range(len(self))):
            raise ValueError(f"{row!r} is not part of this audit. Give it to session.answer instead.")
        steps.record(
            self._opened, lambda job: [(position, Entry("", steps.parse(self._opened, job, answers, None, note)))]
        )

    @classmethod
    def _begin(cls, opened: OpenJob, job: Job, snapshot: Any, count: int, among: Bools | None) -> Self:
        rng = np.random.default_rng([job.settings.seed, len(job.training.seen), count, *job.who.encode()])
        admitted = job.table.admits if among is None else job.table.admits & among
        rows, design = cls._plan(snapshot, admitted, max(count, PLANNED), rng)
        with opened.writing() as transaction:
            ids = [transaction.places.id_at(row) or transaction.places.content_id(row) for row in rows.tolist()]
            sample = {"rows": ids, "positions": rows.tolist(), "design": design, "among": _slice_id(among)}
            plan = transaction.add(AuditPlan, at=now(), answers=len(job.answered), count=count, **sample)
        return cls(opened, plan.id)

    @staticmethod
    @abstractmethod
    def _plan(snapshot: Any, among: Bools, count: int, rng: Rng) -> tuple[Ints, dict[str, Any]]:
        """At most `count` of these rows in the order to ask them, and as JSON what it takes to score their labels."""

    @abstractmethod
    def _estimates(self) -> dict[str, Estimate]:
        """Its main figures, by name."""

    def _worth_adding(self) -> list[int]:
        """Numbers of rows to offer to `extend` by."""
        return [len(self)]

    @property
    def _design(self) -> dict[str, Any]:
        return self._saved(self._opened.now()).plan.design

    def _saved(self, job: Job) -> SavedAudit:
        if job.id != self._job_id:
            raise ValueError("This audit belongs to another job than the one that the session now has open.")
        return job.saved.audits[self._id]

    def _position(self, place: int) -> int | None:
        known = self._positions.get(self._opened.loaded.table, dict)
        if place not in known:
            plan = self._saved(self._opened.now()).plan
            guess = plan.positions[place] if plan.positions else None
            known[place] = self._opened.places.find(plan.rows[place], guess)
        return known[place]

    def _said(self) -> list[Answer]:
        """Only an unbroken run from the start of the order is a random sample."""
        return list(self._answers(self._opened.now()))

    def _answers(self, job: Job) -> Iterator[Answer]:
        """A row that was skipped, or that left the table unanswered, is unsure."""
        saved = self._saved(job)
        skipped = set(job.training.skipped.tolist())
        for place, row in enumerate(saved.plan.rows[: saved.size]):
            if row in job.saved.histories.answered and row not in job.positions:
                yield Consensus.of(job.saved.histories.rows[row], job.labels, {}).answer
            elif (position := self._position(place)) in job.answered:
                yield job.answered[position].answer
            elif position is None or position in skipped:
                yield Answer()
            else:
                return

    def _is_current(self, job: Job, among: Bools | None) -> bool:
        """It is this person's, of these rows, and nothing but its own rows has been answered since it began."""
        saved = self._saved(job)
        if person_id(saved.plan.by) != job.who or saved.plan.among != _slice_id(among):
            return False
        ids = list(job.saved.steps)
        if len(job.answered) < saved.plan.answers or not all(
            map(job.saved.is_active, ids[saved.began - 1 : saved.began])
        ):
            return False
        own = set(map(self._position, range(len(self))))
        since = [job.saved.steps[id].step for id in ids[saved.began :] if job.saved.is_active(id)]
        since = [step for step in since if not (isinstance(step, Edit) and step.claims)]
        mine = [step for step in since if not isinstance(step, Answers) or person_id(step.by) == job.who]
        return all(isinstance(s, Answers) and all(job.positions.get(e.row) in own for e in s.entries) for s in mine)


class Audits:
    """One session's way to the audits of its job."""

    def __init__(self, opened: OpenJob) -> None:
        self._opened = opened
        self._returned: set[str] = set()
        """The ids of those that it has given out. To ask again after finishing one is to ask for another."""

    def of(self, job: Job) -> list[BaseAudit]:
        return [job.task.audit_type(self._opened, id) for id in job.saved.audits]

    def resumed_or_begun(self, job: Job, snapshot: Any, count: int, rows: Any) -> BaseAudit:
        among = _as_mask(rows, job.table)
        audit = next((audit for audit in reversed(self.of(job)) if audit._is_current(job, among)), None)
        if audit is None or (not audit.remaining and audit._id in self._returned):
            audit = job.task.audit_type._begin(self._opened, job, snapshot, count, among)
        elif count > len(audit):
            audit.extend(count - len(audit))
        self._returned.add(audit._id)
        return audit


def _slice_id(among: Bools | None) -> str:
    return "" if among is None else content_id("s", np.packbits(among).tobytes().hex())


def _as_mask(rows: Any, table: Table) -> Bools | None:
    """The `rows=` of an audit."""
    if rows is None:
        return None
    mask = pd.Series(rows(table.frame.copy()) if callable(rows) else rows)
    if isinstance(rows, pd.Series) and not mask.index.equals(table.frame.index) and mask.index.is_unique:
        mask = mask.reindex(table.frame.index, fill_value=False)
    if len(mask) != len(table) or not pd.api.types.is_bool_dtype(mask):
        raise ValueError(f"rows= takes True or False for each of the table's {len(table):,} rows, such as table.x > 1.")
    if not (among := mask.to_numpy(bool, na_value=False))[table.inside].any():
        raise ValueError("rows= selects no row inside the limits, so there is nothing to audit.")
    return among


class Audit(BaseAudit):
    """Measures precision and recall, for the predictions as they were when it began. `Session.audit` makes these.

    Its answers are the session's like any others: they are saved, can be undone, and teach the model.
    """

    def __repr__(self) -> str:
        return f"Audit(remaining={self.remaining}, precision={self.precision}, recall={self.recall})"

    def __str__(self) -> str:
        recall = self.recall
        text = f"Precision {self.precision} and recall {recall}, with 90% intervals. {self.measured}"
        if self.remaining or len(self) == sum(self._design["sizes"]):
            return text
        if recall.high - recall.low > WIDE and (rows := self.rows_for(WIDE)):
            text += f" About {rows:,} more rows would narrow the interval for recall to {100 * WIDE:.0f} points."
        return f"{text} So few rows cannot rule out rare matches that are unlike all the known ones."

    @property
    def precision(self) -> Estimate:
        """The share of predicted matches that are true ones, as (value, low, high) at 90%."""
        return Design(**self._design).precision(self._labels())

    @property
    def recall(self) -> Estimate:
        """The share of true matches that are predicted. Missed ones are taken to lie mostly near the known ones."""
        return Design(**self._design).recall(self._labels())

    def rows_for(self, width: float) -> int | None:
        """About how many rows to `extend` by, for a recall interval this wide. None if no audit of 1,000 would do."""
        if isinstance(width, bool) or not isinstance(width, Real) or not 0 < width <= 1:
            raise ValueError(f"width is a share above 0 and at most 1, such as 0.2, not {width!r}.")
        _, low, high = self.recall
        rows = 0 if high - low <= width else Design(**self._design).rows_for(self._labels(), float(width))
        return rows and max(rows - len(self), 0)

    def _estimates(self) -> dict[str, Estimate]:
        return {"Predicted matches that are right": self.precision, "True matches that are found": self.recall}

    def _worth_adding(self) -> list[int]:
        width = self.recall.high - self.recall.low
        return sorted({rows for share in NARROWER if width and (rows := self.rows_for(share * width))})

    def _labels(self) -> Labels:
        return {place: None if said.label is None else bool(said.label) for place, said in enumerate(self._said())}
