"""What every source of rows can do."""

import os
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from ...engine.arrays import Ints
from ..encoders.encoder import Encoder
from ..frames import Field, find_fields
from ..identity import Fingerprint
from ..questions import by_wording
from ..table import Table

BATCH = 262_144
"""Rows: enough to hide the cost of a call, and a few megabytes a column."""
WORKERS = min(os.cpu_count() or 1, 4)
"""Each holds a batch in memory, and more would only wait for the one thread that reads and writes."""
CHANGED = "The table has changed since the session opened, and a row that was in it cannot be found. Open it again."

Score = Callable[[pd.DataFrame], Any]
Item = TypeVar("Item")
Result = TypeVar("Result")


class Batch(NamedTuple):
    whole: Any
    """The rows as the source holds them, in a pandas or Arrow table."""
    frame: pd.DataFrame
    """At least the columns that were asked for."""
    loaded: Ints
    """Each row's position in the source's latest table, or -1."""


@dataclass(frozen=True)
class Needs:
    """What a session needs of a source that may not fit in memory."""

    questions: Any
    also: Sequence[Any]
    """Further groups of columns."""
    size: int
    key: Any = None
    where: Mapping[str, Any] | None = None
    """A source may spend its sample on the rows inside these limits."""
    keep: Collection[Fingerprint] = ()
    """Rows that must be in the sample, if the source still has them."""
    named: Collection[Hashable] = ()
    """Further such rows, by their index labels."""


class Source(ABC):
    streamed: ClassVar[bool] = False
    """Whether it may be too large for memory."""
    filters: ClassVar[bool] = False
    """Whether its sample depends on the limits."""
    kind: ClassVar[str] = "rows"
    """Only the tasks for this kind of source can take it."""
    columns: list[str]
    """The names that a table's journal is found by."""
    options: Mapping[str, Any] = {}
    """Those of the session that were given with the source."""
    path: Path | None = None
    aside: Collection[str] = ()
    """Columns that describe a row's record and not its subject. Only a question that names them learns from them."""
    is_sampled = False
    """The latest table lacks rows that might be inside the limits."""
    separator = ","
    decimal: str | None = "."
    """With `separator`, how a CSV file of these rows is written."""
    _complete: pd.DataFrame | None = None
    """The latest table's frame, if that has every column."""

    @property
    @abstractmethod
    def rows(self) -> int: ...

    @property
    def known_rows(self) -> int | None:
        """For a progress bar, which is not worth a pass over a file."""
        return self.rows

    @property
    def content(self) -> list[str]:
        """The columns that a question about all of them loads."""
        return self.columns

    def table(self, questions: Any, also: Sequence[Any], size: int, *, copy: bool = True, **needs: Any) -> Table:
        """A table in memory whole; of any other, what `Needs` describes."""
        return Table(self._load(Needs(questions, also, size, **needs), copy), copy=False, aside=self.aside)

    @abstractmethod
    def _load(self, needs: Needs, copy: bool) -> pd.DataFrame: ...

    @abstractmethod
    def batches(self, encoders: Sequence[Encoder], *, whole: bool = True) -> Iterator[Batch]:
        """All rows, in at least one batch. Without `whole` they may have only the encoders' columns."""

    def scored(self, encoders: Sequence[Encoder], score: Score, workers: int) -> Iterator[tuple[Batch, Any]]:
        """Each batch with what `score` makes of it, or with None if all its rows were loaded."""
        return in_order(lambda b: score(b.frame) if (b.loaded < 0).any() else None, self.batches(encoders), workers)

    @abstractmethod
    def rows_of(self, batch: Batch, kept: Ints) -> pd.DataFrame:
        """Some of a batch's rows, with every column, for `stacked`."""

    def stacked(self, parts: list[pd.DataFrame]) -> pd.DataFrame:
        """Empty parts have no say in the dtypes."""
        return pd.concat([part for part in parts if len(part)] or parts[:1])

    def whole_rows(self, positions: Ints) -> pd.DataFrame:
        """Loaded rows with every column, in the order given."""
        if self._complete is not None:
            return self._complete.take(positions)
        parts, found = [], []
        for batch in self._batches_holding(positions):
            kept = np.flatnonzero(np.isin(batch.loaded, positions))
            parts.append(self.rows_of(batch, kept))
            found.append(batch.loaded[kept])
        found_at, first = np.unique(np.concatenate(found), return_index=True)
        if len(found_at) < len(np.unique(positions)):
            raise ValueError(CHANGED)
        return self.stacked(parts).take(first[np.searchsorted(found_at, positions)])

    def _batches_holding(self, positions: Ints) -> Iterator[Batch]:
        return self.batches([])

    def with_types(self, whole: Any) -> Any:
        """A batch's rows for a format that has types, which this source may lack."""
        return whole

    def holds(self, path: Path) -> bool:
        return self.path is not None and path.resolve().is_relative_to(self.path)


def in_order(function: Callable[[Item], Result], items: Iterable[Item], workers: int) -> Iterator[tuple[Item, Result]]:
    """On threads, as numpy and Arrow release the interpreter. It reads no further ahead than the workers need."""
    pool = ThreadPoolExecutor(workers)
    pending: deque[tuple[Item, Future[Result]]] = deque()
    try:
        for item in items:
            pending.append((item, pool.submit(function, item)))
            if len(pending) > workers:
                yield pending[0][0], pending.popleft()[1].result()
        while pending:
            yield pending[0][0], pending.popleft()[1].result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def named_labels(labels: Sequence[Hashable], groups: Sequence[Any]) -> list[Hashable]:
    """Those that some group of names refers to, in the table's order."""
    empty = pd.DataFrame(columns=pd.Index(list(labels)))
    named = {field.label for group in groups if group is not None for field in find_fields(empty, group)}
    return [label for label in labels if label in named]


def needed_labels(labels: list[Hashable], needs: Needs) -> list[Hashable]:
    groups = list(by_wording(needs.questions).values())
    if any(group is None for group in groups):
        return labels
    return named_labels(labels, [*groups, *needs.also, needs.key])


def labels_of(labels: Sequence[Hashable], fields: Sequence[Field]) -> list[Hashable]:
    """What this table calls the columns of another."""
    empty = pd.DataFrame(columns=pd.Index(list(labels), dtype=object, tupleize_cols=False))
    return list(dict.fromkeys(field.read(empty).name for field in fields))
