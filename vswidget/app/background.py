"""Work for a view that must never delay an answer: plots, progress, results and looking ahead.

It runs on another thread, and the view collects it by asking again, because some hosts drop messages that are sent
from any thread but the handler's.
"""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any, NamedTuple

from ..engine.interruption import Interrupted

KEPT = 32  # more than one screen asks for


class Task(NamedTuple):
    rank: float
    work: Callable[[], Any]
    outcome: Future[Any]


class Background:
    def __init__(self, in_spare_time: Callable[[Callable[[], None]], None]) -> None:
        self._in_spare_time = in_spare_time
        self._tasks: dict[Hashable, Task] = {}
        self._version: Hashable = None
        self._lock = threading.Lock()
        self._running = False

    def collect(self, version: Hashable, key: Hashable, rank: float, work: Callable[[], Any]) -> Any:
        """The result if it is ready, and otherwise None. The lowest rank runs first; a new version drops the rest."""
        with self._lock:
            if version != self._version:
                self._tasks, self._version = {}, version
            task = self._tasks.pop(key, None) or Task(rank, work, Future())
            self._tasks = dict(list(self._tasks.items())[-KEPT:]) | {key: task._replace(rank=rank)}
            if not task.outcome.done() and not self._running:
                self._running = True
                threading.Thread(target=self._run, name="vswidget", daemon=True).start()
        return task.outcome.result() if task.outcome.done() else None

    def clear(self) -> None:
        with self._lock:
            self._tasks = {}

    def _run(self) -> None:
        while self._next(stopping=True):
            self._in_spare_time(self._do_next)

    def _next(self, stopping: bool = False) -> Task | None:
        with self._lock:
            waiting = [task for task in self._tasks.values() if not task.outcome.done()]
            self._running = bool(waiting) or not stopping
        return min(waiting, key=lambda task: task.rank, default=None)

    def _do_next(self) -> None:
        if task := self._next():
            try:
                task.outcome.set_result(task.work())
            except Interrupted:
                raise
            except Exception as error:
                task.outcome.set_exception(error)
