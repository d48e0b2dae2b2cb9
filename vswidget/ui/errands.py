"""Work for a view that must never delay an answer: plots, progress, results and looking ahead.

It runs on another thread, and the view collects it by asking again, because some hosts drop messages that are sent
from any thread but the handler's.
"""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any, NamedTuple

from ..engine.interruption import Interrupted
from ..session.turns import in_spare_time

KEPT = 32


class Errand(NamedTuple):
    rank: float
    work: Callable[[], Any]
    outcome: Future[Any]


class Errands:
    def __init__(self) -> None:
        self._errands: dict[Hashable, Errand] = {}
        self._version: Hashable = None
        self._lock = threading.Lock()
        self._running = False

    def collect(self, version: Hashable, key: Hashable, rank: float, work: Callable[[], Any]) -> Any:
        """The result if it is ready, and otherwise None. The lowest rank runs first; a new version drops the rest."""
        with self._lock:
            if version != self._version:
                self._errands, self._version = {}, version
            errand = self._errands.pop(key, None) or Errand(rank, work, Future())
            self._errands = dict(list(self._errands.items())[-KEPT:]) | {key: errand._replace(rank=rank)}
            if not errand.outcome.done() and not self._running:
                self._running = True
                threading.Thread(target=self._run, name="vswidget", daemon=True).start()
        return errand.outcome.result() if errand.outcome.done() else None

    def clear(self) -> None:
        with self._lock:
            self._errands = {}

    def _run(self) -> None:
        while self._next(stopping=True):
            in_spare_time(self._do_next)

    def _next(self, stopping: bool = False) -> Errand | None:
        with self._lock:
            waiting = [errand for errand in self._errands.values() if not errand.outcome.done()]
            self._running = bool(waiting) or not stopping
        return min(waiting, key=lambda errand: errand.rank, default=None)

    def _do_next(self) -> None:
        if errand := self._next():
            try:
                errand.outcome.set_result(errand.work())
            except Interrupted:
                raise
            except Exception as error:
                errand.outcome.set_exception(error)
