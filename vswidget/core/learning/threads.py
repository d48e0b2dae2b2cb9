"""What runs where, and what each lock guards.

Calls come from the notebook's thread and, with subshells, from the widget's message threads. Each widget also has a
background thread for plots, results and looking ahead. Every lock belongs to one session:

- `Workspace.lock` guards the journal and what is derived from it. It is held to write a step, never to fit.
- `Learner.lock` guards the cached fits and the chosen row. It is held to fit and to choose. It may take
  `Workspace.lock`, but not the other way round.
- `Page.acting` lets one action of a page end before the next begins. It is taken before either.

A `Snapshot` is immutable, so predicting, plotting and exporting hold no lock. Background work is dropped at its next
`checkpoint()` whenever someone waits for the same session.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from ...engine.interruption import Interrupted, should_stop

POLL_SECONDS = 0.005  # far below what anyone notices


class Priority:
    """Lets the calls that someone waits for go before one session's background work."""

    def __init__(self) -> None:
        self._waiting: list[None] = []  # append and pop are atomic

    @contextmanager
    def foreground(self) -> Iterator[None]:
        """Inside background work this changes nothing: that stays interruptible."""
        waiting = [] if should_stop.get() == self._anyone_waits else self._waiting
        waiting.append(None)
        try:
            with ONE_BLAS_THREAD:
                yield
        finally:
            waiting.pop()

    def background(self, work: Callable[[], None]) -> None:
        """Call `work` once nobody waits, and abandon it as soon as somebody does."""
        while self._waiting:
            time.sleep(POLL_SECONDS)
        should_stop.set(self._anyone_waits)
        with ONE_BLAS_THREAD, suppress(Interrupted):
            work()

    def _anyone_waits(self) -> bool:
        return bool(self._waiting)


class _OneBlasThread:
    """The matrices are small, so BLAS threads get in each other's way. The limit is the process's, hence the count."""

    def __init__(self) -> None:
        self._users = 0
        self._counting = threading.Lock()

    def __enter__(self) -> None:
        with self._counting:
            if not self._users:
                self._limit: Any = _libraries().limit(limits=1, user_api="blas")
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._counting:
            self._users -= 1
            if not self._users:
                self._limit.restore_original_limits()


ONE_BLAS_THREAD = _OneBlasThread()


@cache
def _libraries() -> ThreadpoolController:
    # glibc maps and unmaps each large temporary array, and the page faults cost a third of an answer's time. Freeing
    # one block of under 32 MB raises its threshold for that to the block's size: see M_MMAP_THRESHOLD in mallopt(3).
    np.empty(30 << 20, np.uint8)
    return ThreadpoolController()
