"""Lets work that is only done ahead of time give way at once to work that someone is waiting for."""

from collections.abc import Callable
from contextvars import ContextVar

should_stop: ContextVar[Callable[[], bool]] = ContextVar("should_stop", default=bool)


class Interrupted(Exception):
    """Nothing has changed: the engine's values are immutable."""


def checkpoint() -> None:
    if should_stop.get()():
        raise Interrupted
