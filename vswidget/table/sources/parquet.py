"""A Parquet file or folder, a row group at a time."""

import re
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ...engine.arrays import Ints
from ..frames import arrow_frame, extra, without_views
from .scanned import Scanned, arrow_cells, files_version, row_index
from .schemas import common_schema, index_of, open_dataset
from .source import BATCH, Needs, named_labels, needed_labels

LOGS = {"_delta_log": "a Delta", ".hoodie": "a Hudi", "metadata/*.metadata.json": "an Iceberg"}
"""What marks a folder in which only a log knows which files still hold rows."""


class ParquetSource(Scanned):
    """Rows have the named index that pandas stored, or else their numbers, counting through the files by name."""

    path: Path

    def __init__(self, path: Path) -> None:
        self.path = path
        self._arrow = extra("pyarrow", "parquet")
        self._opened: Any = None
        _refuse_logged(path)
        self._version()
        self.columns = self._columns

    @property
    def content(self) -> list[str]:
        return [name for name in self.columns if name not in self._index]

    def _version(self) -> Any:
        """The layout is read again if the files have changed."""
        paths = sorted(self.path.rglob("*")) if self.path.is_dir() else [self.path]
        if (version := files_version(paths)) != self._opened:
            self._open()
            self._opened = version
        return version

    def _open(self) -> None:
        try:
            dataset = open_dataset(self.path)
            self._files = sorted(dataset.get_fragments(), key=lambda file: natural(file.path))
            for file in self._files:
                file.ensure_complete_metadata()
        except (self._arrow.ArrowInvalid, OSError) as error:
            raise ValueError(f"{self.path} is damaged, or is not Parquet. ({error})") from None
        if not self._files:
            raise ValueError(f"There are no Parquet files, pictures or text files in {self.path}.")
        self._counted = sum(file.metadata.num_rows for file in self._files)
        self._schema = common_schema(dataset, self._files)
        self._index = index_of(self._schema)
        self._columns, self._labels = list(dataset.schema.names), list(self._schema.names)

    def _needed(self, needs: Needs) -> list[Hashable]:
        """The index is not something to learn from, unless the user names it."""
        needed = needed_labels(self._labels, needs)
        named = needed if needed is not self._labels else named_labels(self._labels, [*needs.also, needs.key])
        return [label for label in needed if label not in self._index or label in named]

    def _cells(self, part: Any, labels: list[Hashable], numbers: Ints) -> pd.DataFrame:
        index = row_index(numbers)
        if any(self._index.values()):
            levels = arrow_frame(part.select(list(self._index)))
            index = levels.set_index(list(self._index)).index.set_names(list(self._index.values()))
        return arrow_cells(part, labels, index)

    def _parts(self, labels: list[Hashable]) -> Iterator[Any]:
        """The dataset's scanner would read ahead without bound."""
        labels = [label for label in self._labels if label in labels or label in self._index]
        schema = self._arrow.schema([self._schema.field(label) for label in labels], self._schema.metadata)
        for file in self._files:
            counted = _counted_index(file.physical_schema)
            start = 0
            for group in file.split_by_row_group(schema=self._schema):
                for batch in group.to_batches(self._schema, columns=labels, batch_size=BATCH, batch_readahead=0):
                    columns = dict(zip(labels, batch.columns, strict=True))
                    if counted and (name := str(counted["name"])) in self._index:
                        columns[name] = counted["start"] + counted["step"] * (start + np.arange(len(batch)))
                    yield without_views(self._arrow.table(list(columns.values()), schema=schema))
                    start += len(batch)
        if not self.rows:
            yield without_views(schema.empty_table())


def natural(path: str) -> list[Any]:
    """To sort by: part.2 comes before part.10."""
    return [int(part) if number % 2 else part for number, part in enumerate(re.split(r"([0-9]+)", path))]


def _refuse_logged(path: Path) -> None:
    if not path.is_dir():
        return
    root = next(folder for folder in (path, *path.parents) if "=" not in folder.name)
    for pattern, kind in LOGS.items():
        if any(root.glob(pattern)):
            raise ValueError(
                f"{root} is {kind} table, whose folder also holds rows that were changed or deleted. Open it with "
                "DuckDB or its own library, and pass the relation or the table."
            )


def _counted_index(schema: Any) -> dict[str, Any] | None:
    """pandas stores an evenly spaced index as its start and step alone."""
    levels = (schema.pandas_metadata or {}).get("index_columns", [])
    return next((level for level in levels if isinstance(level, dict)), None)
