"""A Parquet file or folder, a row group at a time."""

import re
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ...engine.arrays import Ints
from ..frames import Field, arrow_frame, extra
from .schemas import common_schema, index_of, open_dataset
from .source import (
    BATCH,
    Batch,
    Source,
    labels_of,
    named_labels,
    needed_labels,
    nested_sample,
    positions_in,
    progress_bar,
)


class ParquetSource(Source):
    """Rows have the named index that pandas stored, or else their numbers, counting through the files by name."""

    streamed = True

    def __init__(self, path: Path) -> None:
        self._path = path.expanduser().resolve()
        if not self._path.exists():
            raise FileNotFoundError(f"There is no Parquet file or folder at {path}.")
        self._arrow = extra("pyarrow", "parquet")
        try:
            self._dataset = open_dataset(self._path)
            self._files = sorted(self._dataset.get_fragments(), key=lambda file: _natural(file.path))
            self._lengths = np.array([file.metadata.num_rows for file in self._files], int)
        except (self._arrow.ArrowInvalid, OSError) as error:
            raise ValueError(
                f"{path} is not Parquet. Read other formats with pandas and pass the table. ({error})"
            ) from None
        if not self._files:
            raise ValueError(f"There are no Parquet files in {path}.")
        self._schema = common_schema(self._dataset, self._files)
        self._index = index_of(self._schema)
        self.columns, self.rows = list(self._dataset.schema.names), int(self._lengths.sum())
        self._sampled: Ints = np.zeros(0, int)

    @property
    def content(self) -> list[str]:
        return [name for name in self.columns if name not in self._index]

    def load(self, questions: Any, also: Sequence[Any], size: int, *, copy: bool = True) -> pd.DataFrame:
        every: list[Hashable] = list(self._schema.names)
        needed = needed_labels(every, questions, also)
        # The index is not something to learn from, unless the user names it.
        named = needed if needed is not every else named_labels(every, also)
        labels = [label for label in needed if label not in self._index or label in named]
        self._sampled, parts = self._sample(size), []
        with progress_bar(self.rows, "Sampling") as bar:
            for start, table in self._scan([label for label in every if label in labels or label in self._index]):
                parts.append(table.filter(positions_in(self._sampled, start, len(table)) >= 0))
                bar.update(len(table))
        frame = self._frame(self._arrow.concat_tables(parts), labels, self._sampled)
        self._complete = frame if labels == [label for label in every if label not in self._index] else None
        return frame

    def batches(self, fields: Sequence[Field], *, whole: bool = True) -> Iterator[Batch]:
        labels = labels_of(self._schema.names, fields)
        if self._dataset.count_rows() != self.rows:
            raise ValueError(f"{self._path} has changed since the session opened. Open it again.")
        for start, table in self._scan(
            [name for name in self._schema.names if whole or name in (*labels, *self._index)]
        ):
            frame = self._frame(table, labels, start + np.arange(len(table)))
            yield Batch(table, frame, positions_in(self._sampled, start, len(table)))

    def rows_of(self, batch: Batch, kept: Ints) -> pd.DataFrame:
        labels = [label for label in self._schema.names if label not in self._index]
        return arrow_frame(batch.whole.select(labels).take(kept)).set_axis(batch.frame.index[kept])

    def holds(self, path: Path) -> bool:
        return path.resolve().is_relative_to(self._path)

    def _sample(self, size: int) -> Ints:
        """Drawn over the files in alphabetical order, so that the rows answered in older journals stay in it."""
        order = np.argsort([file.path for file in self._files])
        drawn, ends = nested_sample(self.rows, size), np.cumsum(self._lengths[order])
        return np.sort(drawn + (np.cumsum(self._lengths)[order] - ends)[np.searchsorted(ends, drawn, side="right")])

    def _frame(self, table: Any, labels: list[Hashable], numbers: Ints) -> pd.DataFrame:
        index = pd.Index(numbers, name="row")
        if any(self._index.values()):
            levels = arrow_frame(table.select(list(self._index)))
            index = levels.set_index(list(self._index)).index.set_names(list(self._index.values()))
        return arrow_frame(table.select(labels)).set_axis(index) if labels else pd.DataFrame(index=index)

    def _scan(self, labels: list[Hashable]) -> Iterator[tuple[int, Any]]:
        """Batches with their first row's number. The dataset's scanner would read ahead without bound."""
        start, schema = 0, self._schema.empty_table().select(labels).schema
        for file in self._files:
            counted, first = _counted_index(file.physical_schema), start
            for group in file.split_by_row_group(schema=self._schema):
                for batch in group.to_batches(self._schema, columns=labels, batch_size=BATCH, batch_readahead=0):
                    columns = dict(zip(labels, batch.columns, strict=True))
                    if counted and (name := str(counted["name"])) in self._index and name in columns:
                        columns[name] = counted["start"] + counted["step"] * (start - first + np.arange(len(batch)))
                    yield start, self._arrow.table(list(columns.values()), schema=schema)
                    start += len(batch)
        if not start:
            yield 0, schema.empty_table()


def _counted_index(schema: Any) -> dict[str, Any] | None:
    """pandas stores an evenly spaced index as its start and step alone."""
    levels = (schema.pandas_metadata or {}).get("index_columns", [])
    return next((level for level in levels if isinstance(level, dict)), None)


def _natural(path: str) -> list[Any]:
    """part.2 comes before part.10."""
    return [int(part) if number % 2 else part for number, part in enumerate(re.split(r"([0-9]+)", path))]
