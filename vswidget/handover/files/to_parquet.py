"""Parquet in the table's own types. What Parquet has no type for becomes text."""

import json
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ...table.frames import extra
from ...table.sources.schemas import notes_for, roomy
from .cells import Scored, as_text, free_name, joined, listed, portable

PROBED_ROWS = 10_000  # if these hardly repeat, the column has more values than a dictionary holds


def write_parquet(batches: Iterable[Scored], path: Path) -> None:
    writer = None
    try:
        for table, added in batches:
            part = _from_pandas(table, added) if isinstance(table, pd.DataFrame) else _from_arrow(table, added)
            writer = writer or _writer(path, part.schema, part)
            if not (wider := _widened(writer.schema, part.schema)).equals(writer.schema):
                writer.close()
                writer = _rewritten(path, wider, part)
            writer.write_table(part.cast(writer.schema))
    finally:
        if writer:
            writer.close()


def _writer(path: Path, schema: Any, example: Any) -> Any:
    """Parquet builds a dictionary for every column. For floats that never repeat, that is most of the work, in vain."""
    arrow = extra("pyarrow", "parquet")
    parquet = extra("pyarrow.parquet", "parquet")
    probe = zip(example.column_names, example.slice(0, PROBED_ROWS).columns, strict=True)
    plain = {
        name for name, cells in probe if cells.type == arrow.float64() and len(cells.unique()) > 0.99 * PROBED_ROWS
    }
    nested = any(arrow.types.is_nested(field.type) for field in schema)  # their parts have other names
    return parquet.ParquetWriter(path, schema, use_dictionary=nested or [n for n in schema.names if n not in plain])


def _from_arrow(table: Any, added: pd.DataFrame) -> Any:
    arrow = extra("pyarrow", "parquet")
    table = table.replace_schema_metadata(_metadata(table.schema, [table.schema]))
    for name, series in added.items():
        table = table.append_column(free_name(str(name), table.column_names), arrow.array(series))
    return table


def _from_pandas(frame: pd.DataFrame, added: pd.DataFrame) -> Any:
    arrow = extra("pyarrow", "parquet")
    columns = {name: _storable(series) for name, series in joined(frame, added).items()}
    table = arrow.Table.from_pandas(pd.DataFrame(columns), preserve_index=False)
    return table.cast(arrow.schema(map(roomy, table.schema), table.schema.metadata))


def _storable(series: pd.Series) -> pd.Series:
    if isinstance(series.dtype, pd.SparseDtype):
        series = pd.Series(np.asarray(series), series.index)
    if isinstance(series.dtype, pd.CategoricalDtype):
        values = series.cat.categories
        if isinstance(values, pd.IntervalIndex | pd.PeriodIndex) or not _has_type(values.to_series()):
            return series.cat.rename_categories(_whole_text)
        return series
    if _has_type(series):
        return series
    cells = pd.Series(np.fromiter(map(portable, listed(series)), object, len(series)), dtype=object)
    return cells if _has_type(cells) else pd.Series(list(map(_whole_text, listed(cells))), dtype="string")


def _whole_text(cell: Any) -> str | None:
    """Half a character, as from a text that was cut short, becomes a question mark."""
    return None if cell is None else as_text(cell).encode(errors="replace").decode()


def _has_type(series: pd.Series) -> bool:
    if series.dtype != object:
        return series.dtype.kind != "c"
    arrow = extra("pyarrow", "parquet")
    types = set(map(type, series.dropna()))
    # Arrow would take these mixtures, by dropping the time or encoding the text.
    if {str, bytes} <= types or (date in types and types & {datetime, pd.Timestamp}):
        return False
    with suppress(arrow.ArrowException, OverflowError, TypeError, UnicodeError):
        return "struct<>" not in str(arrow.array(series, from_pandas=True).type)
    return False


def _widened(written: Any, coming: Any) -> Any:
    """A schema for both. Dask's partitions and a CSV file's batches may each have other types."""
    arrow = extra("pyarrow", "parquet")
    if written.equals(coming):
        return written
    fields = []
    for old, new in zip(written, coming, strict=True):
        try:
            fields += arrow.unify_schemas([arrow.schema([old]), arrow.schema([new])], promote_options="permissive")
        except (arrow.ArrowInvalid, arrow.ArrowTypeError):
            fields.append(old.with_type(arrow.large_string()))
    return arrow.schema(fields, _metadata(arrow.schema(fields), [written, coming]))


def _metadata(schema: Any, parts: list[Any]) -> dict[bytes, bytes]:
    return (parts[0].metadata or {}) | {b"pandas": json.dumps(notes_for(schema, parts)).encode()}


def _rewritten(path: Path, schema: Any, example: Any) -> Any:
    """An open writer on what `path` holds so far, in a wider schema."""
    parquet = extra("pyarrow.parquet", "parquet")
    narrow = path.rename(path.with_suffix(".narrow"))
    try:
        writer = _writer(path, schema, example)
        with parquet.ParquetFile(narrow) as file:
            for group in range(file.num_row_groups):
                writer.write_table(file.read_row_group(group).cast(schema))
        return writer
    finally:
        narrow.unlink()
