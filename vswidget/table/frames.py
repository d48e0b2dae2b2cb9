"""Any table as a pandas DataFrame, and its columns by unique names."""

import json
import sys
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from .contents import sparse_frame
from .names import unknown

VALUE = "value"
"""The column of a list, or of a Series that has no name."""


def as_frame(table: Any) -> pd.DataFrame:
    """The table as a DataFrame that may share its memory."""
    if isinstance(table, pd.DataFrame):
        return table
    if sparse.issparse(table):
        return sparse_frame(table)
    if isinstance(table, np.ndarray):
        if table.ndim == 1 and table.dtype.names is None:
            return _listed_frame(pd.Series(table))
        if table.ndim != 2 and table.dtype.names is None:
            raise ValueError(f"A table needs rows and columns, but this array has shape {table.shape}.")
        return pd.DataFrame(table, copy=False).infer_objects()
    if isinstance(table, pd.Series | Sequence) and not isinstance(table, str | bytes):
        return _listed_frame(table)
    if type(table).__name__ == "Series" and hasattr(table, "to_frame"):  # of Polars
        table = table.to_frame(table.name or VALUE)
    if type(table).__module__.startswith("pyarrow") and hasattr(table, "schema"):
        table = as_arrow(table)
    if hasattr(table, "to_pandas") and isinstance(frame := table.to_pandas(), pd.DataFrame):
        return frame if (arrow := as_arrow(table)) is None else _made_exact(frame, arrow)
    raise TypeError(f"Expected a table, an array, a list or the path of a file, not {type(table).__name__}.")


def _listed_frame(cells: "pd.Series | Sequence[Any]") -> pd.DataFrame:
    """Records have a column for each key. Any other cells are one column."""
    if isinstance(cells, pd.Series):
        return cells.to_frame(VALUE if cells.name is None else cells.name)
    cells = list(cells)
    if cells and all(isinstance(cell, Mapping) and cell.keys() != {"bytes", "path"} for cell in cells):
        return pd.DataFrame(list(cells))
    column = np.fromiter(cells, object, len(cells))
    return pd.DataFrame({VALUE: column}).infer_objects()


def inferred(cells: pd.Series) -> pd.Series:
    """Python's objects in the dtype that pandas gives them, but with long integers exact beside a gap."""
    kind = pd.api.types.infer_dtype(cells.dropna())
    if kind == "integer" and cells.hasnans and 2**53 < max(map(abs, cells.dropna())) < 2**63:
        return cells.astype("Int64")
    if kind in ("date", "datetime"):
        with suppress(ValueError):
            return pd.to_datetime(cells)
    if kind not in ("mixed", "unknown-array"):
        with suppress(UnicodeError):  # half a character, which only Python's own strings hold
            return pd.Series(cells.tolist(), cells.index)
    return cells


def as_arrow(table: Any) -> Any:
    """A Polars or Arrow table as an Arrow table; None for any other."""
    kind = type(table).__module__.partition(".")[0], type(table).__name__
    if kind == ("polars", "DataFrame"):
        extra("pyarrow", "parquet")
        return without_views(table.to_arrow())
    if kind[0] == "pyarrow" and hasattr(table, "schema"):
        return without_views(extra("pyarrow", "parquet").table(table))
    return None


def without_views(table: Any) -> Any:
    """Arrow cannot take rows from its view types, so they become the plain ones."""
    arrow = extra("pyarrow", "parquet")

    def plain(field: Any) -> Any:
        kind = field.type
        if "_view" not in str(kind):
            return field
        if arrow.types.is_struct(kind):
            return field.with_type(arrow.struct([plain(part) for part in kind]))
        if hasattr(kind, "value_field"):
            return field.with_type(arrow.large_list(plain(kind.value_field)))
        views = {arrow.string_view(): arrow.large_string(), arrow.binary_view(): arrow.large_binary()}
        return field.with_type(views.get(kind, kind))

    schema = arrow.schema([plain(field) for field in table.schema], table.schema.metadata)
    return table if schema.equals(table.schema) else table.cast(schema)


def arrow_frame(table: Any) -> pd.DataFrame:
    """Each column of an Arrow table under its name there, in the dtype that pandas noted, and with no index."""
    notes = table.schema.pandas_metadata or {}
    named = [column | {"name": column["field_name"]} for column in notes.get("columns", []) if "field_name" in column]
    # pandas cannot read back the name that it gives to a nested Arrow type.
    named = [column for column in named if "<" not in str(column.get("numpy_type")).removeprefix("<")]
    plain = json.dumps({"index_columns": [], "column_indexes": [], "columns": named})
    return _made_exact(table.replace_schema_metadata({"pandas": plain}).to_pandas(), table)


def _made_exact(frame: pd.DataFrame, table: Any) -> pd.DataFrame:
    """Undo what `to_pandas` loses: it makes floats of integers beside a null, and Polars makes times of dates."""
    types = extra("pyarrow", "parquet").types
    index = (table.schema.pandas_metadata or {}).get("index_columns", []) if frame.shape[1] < table.num_columns else []
    columns = [column for name, column in zip(table.column_names, table.columns, strict=True) if name not in index]
    for place, (column, dtype) in enumerate(zip(columns, frame.dtypes, strict=True)):
        if types.is_integer(column.type) and dtype.kind == "f":
            nullable = pd.api.types.pandas_dtype(str(column.type).title().replace("Ui", "UI"))
            frame.isetitem(place, column.to_pandas(types_mapper={column.type: nullable}.get).array)
        elif types.is_date(column.type) and dtype.kind == "M":
            frame.isetitem(place, column.to_pandas().array)
        elif types.is_nested(column.type) and "int64" in str(column.type) and dtype == np.object_:
            frame.isetitem(place, pd.Series(column.to_pylist(), dtype=object).array)
    return frame


def is_from(value: Any, module: str, kind: str) -> bool:
    """Whether it is of an optional library's class, with no need to import that."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], kind))


def extra(module: str, name: str) -> ModuleType:
    """Import an optional dependency, or say which extra provides it."""
    try:
        return import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        raise ImportError(
            f"This needs {package}: run `pip install {package}`, or add vswidget's [{name}] extra."
        ) from error


@dataclass(frozen=True)
class Field:
    """One column of a table, even among several of one name."""

    label: Hashable
    occurrence: int = 0

    @property
    def name(self) -> str:
        text = " ".join(map(str, self.label)).strip() if isinstance(self.label, tuple) else str(self.label)
        return f"{text} ({self.occurrence + 1})" if self.occurrence else text

    def read(self, frame: pd.DataFrame) -> pd.Series:
        """By its label, or else by the text that a file or a database makes of it."""
        places: Any = (
            np.arange(frame.shape[1])[frame.columns.get_loc(self.label)] if self.label in frame.columns else []
        )
        if self.occurrence < np.size(places):
            return frame.iloc[:, int(np.ravel(places)[self.occurrence])]
        names = {self.name.strip()} if self.occurrence else {self.name.strip(), str(self.label)}
        own = [field.name.strip() for field in fields(frame)]
        for place, name in enumerate(own):
            if name in names:
                return frame.iloc[:, place]
        in_any_case = [place for place, name in enumerate(own) if name.casefold() == self.name.strip().casefold()]
        if len(in_any_case) == 1:
            return frame.iloc[:, in_any_case[0]]
        raise ValueError(unknown("column", self.name if self.occurrence else self.label, frame.columns))


def fields(frame: pd.DataFrame) -> list[Field]:
    seen: Counter[Hashable] = Counter()
    found = []
    for label in frame.columns.tolist():
        found.append(Field(label, seen[label]))
        seen[label] += 1
    return found


def find_fields(frame: pd.DataFrame, names: Any) -> list[Field]:
    """The columns that one name or a list of names refers to. A name shared by several columns means them all."""
    by_label: dict[Hashable, list[Field]] = {}
    for field in fields(frame):
        by_label.setdefault(field.label, []).append(field)
    by_name = {field.name: [field] for group in by_label.values() for field in group}
    single = not pd.api.types.is_list_like(names) or (isinstance(names, tuple) and names in by_label)
    if isinstance(names, set | frozenset):
        names = sorted(names, key=str)
    found = []
    for name in [names] if single else names:
        if not isinstance(name, Hashable):
            raise TypeError(
                f"{name!r} is not a column name. For several questions, pass a dict from wording to columns."
            )
        if isinstance(name, Field):
            found.append(name)
            continue
        if name not in by_label and name not in by_name:
            if name is not None and name in frame.index.names:
                raise ValueError(f"{name!r} is the table's index. Make it a column with reset_index().")
            raise ValueError(unknown("column", name, by_label))
        found += by_label.get(name) or by_name[str(name)]
    return list(dict.fromkeys(found))
