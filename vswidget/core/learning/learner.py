"""The fitted model and the next row, kept in step with a job."""

import threading
from contextlib import suppress
from dataclasses import replace
from typing import Any, cast

import numpy as np

from ...engine.answers import LONG
from ...engine.caching import Latest
from ...handover.rules.conditions import Condition
from ...handover.rules.parsing import parse_rule
from ...journal.lines import Answer, Batch, Shown
from ...table.progress import progress
from ..jobs.colleagues import held_by_others, overlap
from ..jobs.job import Job
from ..jobs.open_job import OpenJob
from ..method import Choice, Purpose, Why
from ..task import Task
from ..training import Past, TrainingSet
from .fits import Fits
from .shared_model import SharedModel

AGAIN = ("second look", "overlap")
"""Why a row that has an answer may be asked."""
LAG, MOST_LAG = 50, 100  # rows may be chosen by a model that lacks one answer in fifty, and at most so many


class Learner:
    def __init__(self, opened: OpenJob) -> None:
        self.lock = threading.RLock()
        self._opened = opened
        self._job = opened.now()
        self._fits = Fits(self._job.method)
        self.shared: SharedModel | None = None
        """The model that rows are chosen by, if several people work in this process."""
        self._snapshot: Any = None
        self._ruled = Latest[tuple[Task[Any], Any]]()
        self._recent: tuple[Job, Any] | None = None
        self._choice: Choice | None = None
        self._last = Choice(None, "opening")
        """The latest choice that has a pool for the next."""
        self._ahead: dict[bytes, Choice] = {}
        """Choices made ahead of time, by the answers that would call for them."""

    def fitted(self, steps: int | None = None) -> tuple[Job, Any]:
        """The job with its snapshot: now, or as it was after that many of the steps in force."""
        with self.lock:
            job = self._follow()
            if steps is not None:
                return job, self._fit(job, job.training_after(steps), steps)
            self._snapshot = self._snapshot or self._fit(job, job.training, len(job.saved.answering))
            return job, self._snapshot

    def result(self) -> tuple[Job, Any]:
        """As `fitted`, but with the user's own rule in the model's place, if they gave one."""
        job, snapshot = self.fitted()
        if not job.settings.rule:
            return job, snapshot
        task, ruled = self._ruled.get((snapshot, job.settings.rule), lambda: job.task.ruled(snapshot, _own_rule(job)))
        return replace(job, task=task), ruled

    def recent(self) -> tuple[Job, Any]:
        """What rows are chosen by. Where fitting is dear, or the model is shared, it may lack the last few answers."""
        job = self._opened.now()
        if self.shared is not None:
            return job, self.shared.recent(job)
        with self.lock:
            if self._recent is None or not _will_do(self._recent[0], job):
                self._recent = self.fitted()
                return self._recent
            return job, self._recent[1]

    def snapshot(self) -> Any:
        return self.fitted()[1]

    def choose(self, want: Purpose = None) -> tuple[Choice, Any]:
        """The row to show. It stays the same until it is answered or something else is wanted."""
        with self.lock:
            job, snapshot = self.recent()
            self._follow()
            if want or self._choice is None:
                choice = None if want else _remembered(job)
                while choice is None or not (choice.position is None or self._claim(choice, job, snapshot)):
                    choice = self._fresh(job, snapshot, want)
                self._choice, self._ahead = choice, {}
            return self._choice, snapshot

    def batch(self, count: int) -> dict[int, str]:
        """Rows with their ids. They are noted in the journal, so that nobody else is given them."""
        with self.lock:
            while True:
                job, snapshot = self.fitted()
                rows = self._unlike_rows(job, snapshot, count)
                with self._opened.writing() as transaction:
                    if set(rows).isdisjoint(held_by_others(transaction.job)):
                        ids = transaction.rows(rows)
                        transaction.add(Batch, rows=list(ids.values()))
                        return ids

    def look_ahead(self, position: int, answer: Answer) -> None:
        """Work out now what would follow this answer."""
        with self.lock:
            job = self._follow()
            if _lag(job):
                return
            training = job.training_if(position, self._opened.places.id_at(position) or "unsaved", answer)
            if training and (training := training.avoiding(held_by_others(job))).key not in self._ahead:
                self._ahead[training.key] = job.method.choose(training, self._fits.fit(training), self._last.pool, None)

    def _follow(self) -> Job:
        before, self._job = self._job, self._opened.now()
        if self._job.method is not self._fits.method:
            self._fits, self._last, self._ahead = Fits(self._job.method), Choice(None, "opening"), {}
        if self._job.tally is not before.tally:
            self._snapshot = self._choice = None
        return self._job

    def _fit(self, job: Job, training: TrainingSet, steps: int) -> Any:
        opened = self._opened
        fit = self._fits.fit(training)
        milestones = self._fits.milestones(training) if job.method.incremental else ()
        return job.method.snapshot(training, fit, Past(steps, lambda: opened.now().curve(steps), milestones))

    def _unlike_rows(self, job: Job, snapshot: Any, count: int) -> list[int]:
        """Each is chosen as if those before it had been skipped, which steers the choice away from their like."""
        training = job.training.avoiding(held_by_others(job))
        pool = self._last.pool
        rows: list[int] = []
        budget = max(training.budget, len(training.seen) + count)
        training = replace(training, settled=np.ones_like(training.settled), budget=budget)
        for _ in progress("Choosing rows", range(count)):
            choice = job.method.choose(training, snapshot.fit, pool, "batch")
            if choice.position is None:
                break
            rows.append(choice.position)
            pool = choice.pool
            duplicates = {**training.duplicates, **job.prepared.duplicates.of(np.array(rows[-1:]))}
            training = replace(training.avoiding(rows[-1:]), duplicates=duplicates)
        return rows

    def _fresh(self, job: Job, snapshot: Any, want: Purpose) -> Choice:
        latest = self._opened.now()
        held = held_by_others(latest)
        shared = None if want else overlap(latest)
        if shared is not None:
            return Choice(shared, "overlap")
        training = job.training.avoiding(held)
        if snapshot.training is not job.training:  # an earlier one, whose second looks may be over or another's
            settled = np.ones_like(snapshot.training.settled)
            training = replace(snapshot.training, settled=settled).avoiding(job.training.barred).avoiding(held)
        choice = None if want else self._ahead.get(training.key)
        choice = choice or job.method.choose(training, snapshot.fit, self._last.pool, want)
        left = sorted(row for row in job.training.unbarred(np.array(held, int)).tolist() if job.table.admits[row])
        if choice.position is None and left:
            return Choice(left[0], "overlap")  # whoever has it may have gone home
        self._last = self._last if choice.pool is None else choice
        return choice

    def _claim(self, choice: Choice, job: Job, snapshot: Any) -> bool:
        """Note the row in the journal. False if a colleague has just been shown it."""
        position = cast(int, choice.position)
        shown = job.saved.on_screen.get(job.who)
        if (shown and job.positions.get(shown.row or "") == position) or self._opened.journal.is_outdated:
            return True
        with (
            suppress(OSError),
            self._opened.writing(durable=False) as transaction,
        ):  # a read-only journal can be looked at
            if transaction.job.id != job.id:
                return True
            if choice.why not in (*AGAIN, "review", "chosen") and position in held_by_others(transaction.job):
                return False
            transaction.add(
                Shown,
                row=transaction.rows([position])[position],
                why=choice.why,
                chance=choice.chance and round(choice.chance, 4),
                notes=dict(choice.notes),
                bits={id: round(bits, 3) for id, bits in zip(job.curve_ids, snapshot.bits, strict=False)},
                doubt=round(self._last.doubt, 1),
            )
        return True


def _own_rule(job: Job) -> Condition:
    try:
        return parse_rule(job.settings.rule, job.table)
    except ValueError as error:
        remedy = "Give another with use_rule, or return to the model with use_rule(None)."
        raise ValueError(f"This job's result is a rule that does not fit this table. {error} {remedy}") from None


def _lag(job: Job) -> int:
    """How many answers may go by before the model that chooses rows is fitted again."""
    return min(len(job.answered) // LAG, MOST_LAG) if job.method.may_lag and len(job.answered) > LONG else 0


def _will_do(fitted: Job, job: Job) -> bool:
    steps = job.revision - fitted.revision
    rows = len(job.answered) - len(fitted.answered)
    return job.edition == fitted.edition and 0 <= rows <= steps <= _lag(job)


def _remembered(job: Job) -> Choice | None:
    """The row that an undo brought back, one that is under review, or the one that was on screen."""
    shown = job.saved.on_screen.get(job.who)
    training = job.training
    on_screen = None
    position = job.positions.get(shown.row or "") if shown else None
    is_inside = position is not None and job.table.admits[position]
    if shown and is_inside and (shown.why in AGAIN or position not in training.barred):
        on_screen = Choice(position, cast(Why, shown.why), chance=shown.chance, notes=shown.notes)
    if len(training.review) and not (on_screen and job.who in job.saved.returned):
        return Choice(int(training.review[0]), "review")
    return on_screen
