"""Any table as a pandas DataFrame, and its columns by unique names."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from .names import unknown


def as_frame(table: Any) -> pd.DataFrame:
    """The table as a DataFrame that may share its memory."""
    if isinstance(table, pd.DataFrame):
        return table
    if isinstance(table, np.ndarray):
        if table.ndim != 2 and table.dtype.names is None:
            raise ValueError(f"A table needs rows and columns, but this array has shape {table.shape}.")
        return pd.DataFrame(table, copy=False).infer_objects()
    if hasattr(table, "to_pandas") and isinstance(frame := table.to_pandas(), pd.DataFrame):
        return frame
    raise TypeError(f"Expected a pandas, Polars or Arrow table or a 2-D array, not {type(table).__name__}.")


def extra(module: str, name: str) -> ModuleType:
    """Import an optional dependency, or say which extra provides it."""
    try:
        return import_module(module)
    except ImportError as error:
        package = module.partition(".")[0].replace("sklearn", "scikit-learn")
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
        places: Any = (
            np.arange(frame.shape[1])[frame.columns.get_loc(self.label)] if self.label in frame.columns else []
        )
        if self.occurrence >= np.size(places):
            raise ValueError(unknown("column", self.name if self.occurrence else self.label, frame.columns))
        return frame.iloc[:, int(np.ravel(places)[self.occurrence])]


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
