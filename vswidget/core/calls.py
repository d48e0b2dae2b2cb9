"""What the two halves of `Session` stand on."""

import warnings
from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeAlias, TypeVar

from .job import Job
from .learner import Learner
from .notices import JournalNotice, restored
from .threads import Priority

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Owner = TypeVar("Owner", bound="Parts")
Call: TypeAlias = Callable[Concatenate[Owner, Arguments], Result]


class Parts:
    _job: Job
    _learner: Learner
    _priority: Priority


def foreground(method: Call[Owner, Arguments, Result]) -> Call[Owner, Arguments, Result]:
    """Background work gives way, and the caller hears if the journal had to be restored."""

    @wraps(method)
    def first(self: Owner, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        before = self._job.journal.restored
        with self._priority.foreground():
            result = method(self, *args, **kwargs)
        if self._job.journal.restored > before:
            warnings.warn(restored(self._job)[0], JournalNotice, stacklevel=2)
        return result

    return first


def on_the_journal(method: Call[Owner, Arguments, Result]) -> Call[Owner, Arguments, Result]:
    @wraps(method)
    def opened(self: Owner, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with self._job.open():
            return method(self, *args, **kwargs)

    return foreground(opened)
