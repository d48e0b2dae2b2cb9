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


def in_spare_time(work: Callable[[], None]) -> None:
    """Wait until no other thread wants a turn, then call `work`, and abandon it as soon as one does."""
    while _WAITING:
        time.sleep(0.005)
    should_stop.set(lambda: bool(_WAITING))
    with _LOCK, _blas().limit(limits=1, user_api="blas"), suppress(Interrupted):
        work()


@cache
def _blas() -> ThreadpoolController:
    # glibc maps and unmaps every large temporary array until it has once freed a larger block (mallopt(3),
    # M_MMAP_THRESHOLD). Those page faults would be a third of each answer's time.
    np.empty(30 << 20, np.uint8)
    return ThreadpoolController()
