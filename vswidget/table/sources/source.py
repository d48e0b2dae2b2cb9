"""What every source of rows can do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd

from ...engine.arrays import Ints
from ..frames import Field, find_fields
from ..questions import by_wording
from ..table import Table
from .parallel import in_order

BATCH = 262_144
"""Rows: enough to hide the cost of a call, and a few megabytes a column. Samples are drawn by it, so it must stay."""
Score = Callable[[pd.DataFrame], pd.DataFrame]


class Batch(NamedTuple):
    whole: Any
    """The rows as the source holds them, in a pandas or Arrow table."""
    frame: pd.DataFrame
    """At least the columns that were asked for."""
    loaded: Ints
    """Each row's position in what `load` gave, or -1."""


class Source(ABC):
    streamed: ClassVar[bool] = False
    """Whether it may be too large for memory."""
    columns: list[str]
    """The names that a table's journal is found by."""
    rows: int
    _complete: pd.DataFrame | None = None
    """What `load` gave, if that has every column."""

    @property
    def content(self) -> list[str]:
        """The columns that a question about all of them has."""
        return self.columns

    def table(self, questions: Any, also: Sequence[Any], size: int, *, copy: bool = True) -> Table:
        return Table(self.load(questions, also, size, copy=copy), copy=False)

    @abstractmethod
    def load(self, questions: Any, also: Sequence[Any], size: int, *, copy: bool = True) -> pd.DataFrame:
        """A table in memory whole; of any other, `size` rows of the columns named in `questions` and `also`."""

    @abstractmethod
    def batches(self, fields: Sequence[Field]) -> Iterator[Batch]:
        """All rows in order, and at least one batch."""

    def scored(self, fields: Sequence[Field], score: Score, workers: int) -> Iterator[tuple[Batch, Any]]:
        """Each batch with what `score` makes of it, or with None if all its rows were loaded."""
        return in_order(lambda b: score(b.frame) if (b.loaded < 0).any() else None, self.batches(fields), workers)

    @abstractmethod
    def rows_of(self, batch: Batch, kept: Ints) -> pd.DataFrame:
        """Some of a batch's rows, with every column."""

    def whole_rows(self, positions: Ints) -> pd.DataFrame:
        """Loaded rows with every column, in the order given."""
        if self._complete is not None:
            return self._complete.take(positions)
        parts, found = [], []
        for batch in self.batches([]):
            kept = np.flatnonzero(np.isin(batch.loaded, positions))
            parts.append(self.rows_of(batch, kept))
            found.append(batch.loaded[kept])
        found_at, first = np.unique(np.concatenate(found), return_index=True)
        if len(found_at) < len(np.unique(positions)):
            raise ValueError("The table has changed since the session opened. Open it again.")
        return self.stacked(parts).take(first[np.searchsorted(found_at, positions)])

    @staticmethod
    def stacked(parts: list[pd.DataFrame]) -> pd.DataFrame:
        """Empty parts have no say in the dtypes."""
        return pd.concat([part for part in parts if len(part)] or parts[:1])

    def holds(self, path: Path) -> bool:
        return False


def progress_bar(rows: int | None, doing: str) -> Any:
    from tqdm.auto import tqdm  # slow to import

    return tqdm(total=rows, unit="row", unit_scale=True, desc=doing, delay=1)


def named_labels(labels: list[Hashable], groups: Sequence[Any]) -> list[Hashable]:
    """Those that some group of names refers to, in the table's order."""
    empty = pd.DataFrame(columns=pd.Index(labels))
    named = {field.label for group in groups if group is not None for field in find_fields(empty, group)}
    return [label for label in labels if label in named]


def needed_labels(labels: list[Hashable], questions: Any, also: Sequence[Any]) -> list[Hashable]:
    groups = list(by_wording(questions).values())
    return labels if any(group is None for group in groups) else named_labels(labels, [*groups, *also])


def labels_of(labels: list[Hashable], fields: Sequence[Field]) -> list[Hashable]:
    """What this table calls the columns of another."""
    empty = pd.DataFrame(columns=pd.Index(labels, dtype=object, tupleize_cols=False))
    return list(dict.fromkeys(field.read(empty).name for field in fields))


def nested_sample(rows: int, size: int) -> Ints:
    """Uniform row numbers, always the same. A larger sample holds every smaller one, so its answers still apply."""
    if rows <= size:
        return np.arange(rows)
    rng, drawn = np.random.default_rng(0), np.zeros(0, int)
    while len(drawn) < size:
        blocks = [rng.integers(rows, size=BATCH) for _ in range(size // BATCH + 1)]
        drawn = pd.unique(np.concatenate([drawn, *blocks]))
    return np.sort(drawn[:size])


def positions_in(sampled: Ints, start: int, rows: int) -> Ints:
    """For so many rows from `start`, each one's position among the sampled row numbers, or -1."""
    first, last = np.searchsorted(sampled, [start, start + rows])
    positions = np.full(rows, -1)
    positions[sampled[first:last] - start] = np.arange(first, last)
    return positions
