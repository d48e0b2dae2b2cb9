"""One model for all the people at a server. It is fitted on a thread of its own, so nobody waits for a fit."""

import threading
import time
from collections.abc import Callable
from datetime import datetime
from typing import Any

from ..jobs.job import Job
from .threads import ONE_BLAS_THREAD

PATIENCE = 0.3  # seconds to wait for one's own answer to be learned, when nobody else is at work
RESTING = 9  # times as long as a fit took: with many at work, their answers need the interpreter more than it does
CROWDED = 1.0  # seconds between two people's steps, within which many are taken to be at work


class SharedModel:
    def __init__(self, fit: Callable[[], tuple[Job, Any]]) -> None:
        self._fit, self._latest = fit, fit()
        self._changed = threading.Condition()
        self._is_running = self._is_due = self._is_awaited = False
        self._waited_at = -1
        """The count of steps at which someone last waited for their own. The rest of their screen need not."""
        self._error: Exception | None = None

    def recent(self, job: Job) -> Any:
        """A snapshot that may lack the last few answers, but has this job's questions and classes."""
        with self._changed:
            missing = self._missing(job)
            if missing or not self._suits(job):
                steps = len(job.saved.active)
                is_alone = missing == 1 and steps != self._waited_at and not _is_crowded(job)
                self._start(is_awaited=is_alone or not self._suits(job))
                self._changed.wait_for(lambda: self._suits(job) or not self._is_running)
                if is_alone:
                    self._waited_at = steps
                    self._changed.wait_for(lambda: not self._missing(job), PATIENCE)
            if self._error is not None:
                error, self._error = self._error, None
                raise error
            return self._latest[1]

    def _missing(self, job: Job) -> int:
        return abs(len(job.saved.active) - len(self._latest[0].saved.active))

    def _suits(self, job: Job) -> bool:
        return _set_up(self._latest[0]) == _set_up(job)

    def _start(self, is_awaited: bool) -> None:
        self._is_due, self._is_awaited = True, self._is_awaited or is_awaited
        self._changed.notify_all()
        if not self._is_running:
            self._is_running = True
            threading.Thread(target=self._run, name="vswidget fit", daemon=True).start()

    def _run(self) -> None:
        while self._take_turn():
            start = time.thread_time()
            latest = self._latest
            error = None
            try:
                with ONE_BLAS_THREAD:
                    latest = self._fit()
            except Exception as failure:  # for whoever asks next
                error = failure
            with self._changed:
                self._latest, self._error = latest, error
                self._changed.notify_all()
                rest = _is_crowded(latest[0]) * RESTING * (time.thread_time() - start)
                self._changed.wait_for(lambda: self._is_awaited, rest)

    def _take_turn(self) -> bool:
        with self._changed:
            self._is_running, self._is_due, self._is_awaited = self._is_due, False, False
            self._changed.notify_all()
            return self._is_running


def _set_up(job: Job) -> tuple[Any, ...]:
    """Without the wording, which may be one person's own."""
    questions = [(question.id, question.columns) for question in job.asked.questions]
    return job.id, questions, job.labels.classes.keys(), job.table, job.settings.of_the_model


def _is_crowded(job: Job) -> bool:
    steps = [taken.step for taken in job.saved.active[-2:]]
    if len({step.by for step in steps}) < 2:
        return False
    earlier, later = (datetime.fromisoformat(step.at) for step in steps)
    return (later - earlier).total_seconds() <= CROWDED
