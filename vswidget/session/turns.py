"""One thread at a time in the engine.

Widget messages arrive on several threads. The matrices are small, so BLAS threads only get in each other's way;
that limit is process-wide, hence one lock for all sessions.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from ..engine.interruption import Interrupted, should_stop

_LOCK = threading.RLock()
_WAITING: list[None] = []


@contextmanager
def turn() -> Iterator[None]:
    _WAITING.append(None)
    try:
        with _LOCK, _blas().limit(limits=1, user_api="blas"):
            yield
    finally:
        _WAITING.pop()


def in_spare_time(work: Callable[[], bool]) -> threading.Thread:
    """Call `work` on another thread until it returns False. Anyone who wants a turn interrupts it."""

    def run() -> None:
        should_stop.set(lambda: bool(_WAITING))
        more = True
        while more:
            while _WAITING:
                time.sleep(0.01)
            with _LOCK, _blas().limit(limits=1, user_api="blas"), suppress(Interrupted):
                more = work()

    thread = threading.Thread(target=run, name="vswidget-look-ahead", daemon=True)
    thread.start()
    return thread


@cache
def _blas() -> ThreadpoolController:
    # glibc maps and unmaps every large temporary array until it has once freed a larger block (mallopt(3),
    # M_MMAP_THRESHOLD). Those page faults would be a third of each answer's time.
    np.empty(30 << 20, np.uint8)
    return ThreadpoolController()
