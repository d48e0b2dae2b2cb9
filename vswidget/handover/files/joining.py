"""The user's columns and the added ones, side by side under unique names."""

from collections.abc import Container
from typing import Any, TypeAlias

import pandas as pd

from ...table.frames import fields

Scored: TypeAlias = tuple[Any, pd.DataFrame]
"""A pandas or Arrow table, and the columns to add to it."""


def free_name(name: str, taken: Container[str]) -> str:
    while name in taken:
        name = f"vswidget_{name}"
    return name


def joined(frame: pd.DataFrame, added: pd.DataFrame) -> dict[str, pd.Series]:
    """The index comes first, as columns, unless it only counts the rows."""
    own: dict[str, Any] = {}
    for field, (_, series) in zip(fields(frame), frame.items(), strict=True):
        own[free_name(field.name, own)] = series
    levels: dict[str, Any] = {}
    index = frame.index
    if index.names != [None] or not index.equals(pd.RangeIndex(len(frame))):
        for number, name in enumerate(index.names):
            unnamed = "index" if index.nlevels == 1 else f"level_{number}"
            free = free_name(unnamed if name is None else str(name), own | levels)
            levels[free] = index.get_level_values(number).to_series()
    columns = levels | own
    for name, series in added.items():
        columns[free_name(str(name), columns)] = series
    return {name: series.reset_index(drop=True) for name, series in columns.items()}
