"""Work for a view that must never delay an answer: plots, progress, results and looking ahead.

It runs on another thread, and the view collects it by asking again, because some hosts drop messages that are sent
from any thread but the handler's.
"""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from contextvars import copy_context
from typing import Any, NamedTuple

from ..engine.interruption import Interrupted

KEPT = 32  # more than one screen asks for


class Work(NamedTuple):
    rank: float
    work: Callable[[], Any]
    outcome: Future[Any]


class Background:
    def __init__(self, in_spare_time: Callable[[Callable[[], None]], None]) -> None:
        self._in_spare_time = in_spare_time
        self._queue: dict[Hashable, Work] = {}
        self._version: Hashable = None
        self._lock = threading.Lock()
        self._running = False

    def collect(self, version: Hashable, key: Hashable, rank: float, work: Callable[[], Any]) -> Any:
        """The result if it is ready, and otherwise None. The lowest rank runs first; a new version drops the rest."""
        with self._lock:
            if version != self._version:
                self._queue, self._version = {}, version
            item = self._queue.pop(key, None) or Work(rank, work, Future())
            self._queue = dict(list(self._queue.items())[-KEPT:]) | {key: item._replace(rank=rank)}
            if not item.outcome.done() and not self._running:
                self._running = True
                threading.Thread(target=copy_context().run, args=[self._run], name="vswidget", daemon=True).start()
        return item.outcome.result() if item.outcome.done() else None

    def clear(self) -> None:
        with self._lock:
            self._queue = {}

    def _run(self) -> None:
        while self._next(stopping=True):
            self._in_spare_time(self._do_next)

    def _next(self, stopping: bool = False) -> Work | None:
        with self._lock:
            waiting = [item for item in self._queue.values() if not item.outcome.done()]
            self._running = bool(waiting) or not stopping
        return min(waiting, key=lambda item: item.rank, default=None)

    def _do_next(self) -> None:
        if item := self._next():
            try:
                item.outcome.set_result(item.work())
            except Interrupted:
                raise
            except Exception as error:
                item.outcome.set_exception(error)
