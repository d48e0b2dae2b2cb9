"""A source whose rows are worked out from other tables, by a job's options and its answers."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ...engine.arrays import Ints
from ..consent import Permission
from ..encoders.encoder import Encoder
from ..identity import Fingerprint
from ..reading import Reading
from ..table import Table
from .source import Batch, Needs, Source

_postpones = ContextVar("postpones", default=False)


@contextmanager
def postponing() -> Iterator[None]:
    """For a caller that will run a source's `postponed` on another thread, and call `derive` again afterwards."""
    token = _postpones.set(True)
    try:
        yield
    finally:
        _postpones.reset(token)


@dataclass(frozen=True)
class Demand:
    reading: Reading
    """How to read the tables that the rows come from."""
    granted: Collection[str]
    """The options of `reading` that a call or a click has asked for."""
    compare: Mapping[str, Any]
    answered: Collection[Fingerprint] = ()
    matched: Collection[Fingerprint] = ()
    named: Collection[Hashable] = ()
    """The index labels of more rows that must be there."""


class Derived(Source):
    """One session's, since it remembers its latest table."""

    withheld: list[Permission]
    postponed: Callable[[], None] | None = None
    """It is set for as long as its result is wanted."""
    _complete: pd.DataFrame

    def do_or_postpone(self, work: Callable[[], None]) -> None:
        """For work that gives a better table, and may take minutes."""
        if _postpones.get():
            self.postponed = work
        else:
            work()

    @abstractmethod
    def derive(self, demand: Demand) -> Table:
        """The same object as last time, if that will do."""

    @abstractmethod
    def indexed(self, labels: Any) -> Any:
        """A table of labels, with the index labels of its rows if it names them in another way."""

    @property
    def rows(self) -> int:
        return len(self._complete)

    def _load(self, needs: Needs, copy: bool) -> pd.DataFrame:
        raise ValueError("vs.pairs(...) goes to a Session, or to a model that learned from pairs.")

    def batches(self, encoders: Sequence[Encoder], *, whole: bool = True) -> Iterator[Batch]:
        raise ValueError("This model did not learn from pairs, so it cannot take vs.pairs(...).")

    def rows_of(self, batch: Batch, kept: Ints) -> pd.DataFrame:
        return batch.frame.take(kept)
