"""Tables too large to load: a Parquet file or folder, or a Dask DataFrame."""

import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from tqdm.auto import tqdm

from ..engine.arrays import Ints
from .frames import extra, find_fields
from .questions import by_wording
from .table import Table

BATCH = 262_144
DEFAULT_SAMPLE = 1_000_000


def is_dask(table: Any) -> bool:
    return "dask.dataframe" in sys.modules and isinstance(table, sys.modules["dask.dataframe"].DataFrame)


def open_table(
    table: Any, questions: Any, also: Sequence[Any], size: int, *, copy: bool = True
) -> tuple[Table, "Source | None"]:
    """A table in memory as it is; of a source, a sample with only the columns named in `questions` and `also`."""
    if not is_dask(table) and not isinstance(table, str | os.PathLike):
        return Table(table, copy=copy), None
    source = DaskSource(table) if is_dask(table) else ParquetSource(Path(table))
    groups = list(by_wording(questions).values())
    labels = source.labels
    if not any(group is None for group in groups):
        empty = pd.DataFrame(columns=pd.Index(labels))
        named = {f.label for group in [*groups, *also] if group is not None for f in find_fields(empty, group)}
        labels = [label for label in labels if label in named]
    source.sampled = nested_sample(source.rows, size)
    return Table(source.read(labels), copy=False), source


def nested_sample(rows: int, size: int) -> Ints:
    """Uniform row numbers, always the same. A larger sample holds every smaller one, so its answers still apply."""
    if rows <= size:
        return np.arange(rows)
    rng, drawn = np.random.default_rng(0), np.zeros(0, int)
    while len(drawn) < size:
        blocks = [rng.integers(rows, size=BATCH) for _ in range(size // BATCH + 1)]
        drawn = pd.unique(np.concatenate([drawn, *blocks]))
    return np.sort(drawn[:size])


class Source(ABC):
    rows: int
    labels: list[Hashable]
    sampled: Ints
    """The row number in the source of each row of the sample."""

    @property
    def columns(self) -> list[str]:
        return [str(label) for label in self.labels]

    @abstractmethod
    def read(self, labels: list[Hashable]) -> pd.DataFrame:
        """Those columns of the sampled rows."""

    @abstractmethod
    def batches(self, labels: list[Hashable]) -> Iterator[tuple[Any, pd.DataFrame]]:
        """All rows in order: each batch whole, and those columns of it."""

    def holds(self, path: Path) -> bool:
        return False

    def _within(self, start: int, rows: int) -> Ints:
        first, last = np.searchsorted(self.sampled, [start, start + rows])
        return self.sampled[first:last] - start


class ParquetSource(Source):
    """The sample's index is the row number, counting through the files in the order of their names."""

    def __init__(self, path: Path) -> None:
        self._path = path.expanduser().resolve()
        if not self._path.exists():
            raise FileNotFoundError(f"There is no Parquet file or folder at {path}.")
        self._arrow = extra("pyarrow", "parquet")
        try:
            self._dataset = extra("pyarrow.dataset", "parquet").dataset(
                self._path, format="parquet", partitioning="hive"
            )
            self.rows = self._dataset.count_rows()
        except self._arrow.ArrowInvalid as error:
            raise ValueError(
                f"{path} is not Parquet. Read other formats with pandas and pass the table. ({error})"
            ) from None
        self.labels = list(self._dataset.schema.names)

    def read(self, labels: list[Hashable]) -> pd.DataFrame:
        parts, start = [], 0
        with tqdm(total=self.rows, unit="row", unit_scale=True, desc="Sampling", delay=1) as bar:
            for batch in self._scan(labels):
                parts.append(batch.take(self._within(start, len(batch))))
                start += len(batch)
                bar.update(len(batch))
        frame: pd.DataFrame = self._arrow.concat_tables(parts).to_pandas(ignore_metadata=True)
        return frame.set_axis(pd.Index(self.sampled, name="row"))

    def batches(self, labels: list[Hashable]) -> Iterator[tuple[Any, pd.DataFrame]]:
        if self._dataset.count_rows() != self.rows:
            raise ValueError(f"{self._path} has changed since the session opened. Open it again.")
        for batch in self._scan(self.labels):
            yield batch, batch.select(labels).to_pandas(ignore_metadata=True)

    def holds(self, path: Path) -> bool:
        return path.resolve().is_relative_to(self._path)

    def _scan(self, labels: list[Hashable]) -> Iterator[Any]:
        """One row group at a time: the dataset's own scanner reads ahead without bound when its consumer is slow."""
        schema = self._dataset.schema
        yield schema.empty_table().select(labels)
        for fragment in sorted(self._dataset.get_fragments(), key=lambda fragment: fragment.path):
            for group in fragment.split_by_row_group(schema=schema):
                for batch in group.to_batches(schema, columns=labels, batch_size=BATCH, batch_readahead=0):
                    yield self._arrow.Table.from_batches([batch])


class DaskSource(Source):
    """The sample keeps the DataFrame's own index."""

    def __init__(self, table: Any) -> None:
        self._table = table
        self.labels = list(table.columns)
        self._lengths = list(table[self.labels[:1]].map_partitions(len).compute())
        self.rows = sum(self._lengths)

    def read(self, labels: list[Hashable]) -> pd.DataFrame:
        starts = np.cumsum([0, *self._lengths[:-1]])
        partitions = zip(self._table[labels].to_delayed(), starts, self._lengths, strict=True)
        parts = [partition.take(self._within(start, rows)) for partition, start, rows in partitions]
        frame: pd.DataFrame = pd.concat(sys.modules["dask"].compute(*parts))
        return frame

    def batches(self, labels: list[Hashable]) -> Iterator[tuple[Any, pd.DataFrame]]:
        for partition in self._table.to_delayed():
            frame = partition.compute()
            # Every batch must have the same columns, also one whose index happens to count its rows.
            yield frame.rename_axis(frame.index.name or "index") if frame.index.nlevels == 1 else frame, frame
