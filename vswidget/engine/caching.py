"""Keeping results, without a lock."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

if TYPE_CHECKING or sys.version_info >= (3, 12):
    from functools import cached_property
else:

    class cached_property:
        """Python 3.11's has one lock for all instances, so that one session's slow result would hold up another's."""

        def __init__(self, compute: Callable[[Any], Any]) -> None:
            self._compute, self.__doc__ = compute, compute.__doc__

        def __get__(self, instance: Any, owner: type | None = None) -> Any:
            if instance is None:
                return self
            return vars(instance).setdefault(self._compute.__name__, self._compute(instance))


__all__ = ["Latest", "cached_property"]


Result = TypeVar("Result")


class Latest(Generic[Result]):
    """One result, kept for as long as the inputs that it follows from stay equal."""

    def __init__(self) -> None:
        self._known: tuple[Any, Result] | None = None

    def get(self, inputs: Any, compute: Callable[[], Result]) -> Result:
        if (known := self._known) is None or known[0] != inputs:
            known = self._known = inputs, compute()
        return known[1]
