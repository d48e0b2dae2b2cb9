"""Rows that are identical in every column."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from ..engine.arrays import Ints
from ..engine.caching import cached_property
from .cells import literal
from .table import Table


class Twins:
    def __init__(self, table: Table) -> None:
        self._table = table

    def of(self, positions: Ints) -> dict[int, Ints]:
        """For each of these rows that has any, the other rows that equal it."""
        if not len(positions):
            return {}
        groups, members, starts = self._groups
        twinned = positions[groups[positions] >= 0].tolist()
        alike = (members[starts[groups[position]] : starts[groups[position] + 1]] for position in twinned)
        return {position: rows[rows != position] for position, rows in zip(twinned, alike, strict=True)}

    @cached_property
    def _groups(self) -> tuple[Ints, Ints, Ints]:
        """Each row's group or -1, the rows in order of their groups, and where each group starts among them."""
        table = self._table
        rows, groups = np.arange(len(table)), np.zeros(len(table), int)
        # Floats tell most rows apart, and at the least cost. Only the rows still alike meet the next column.
        for series in sorted((table.series[field] for field in table.content), key=lambda s: s.dtype.kind != "f"):
            codes = _codes(series.iloc[rows])
            groups = pd.factorize(groups * (len(rows) + 1) + codes + 1)[0]
            alike = np.bincount(groups)[groups] > 1
            rows, groups = rows[alike], groups[alike]
            if not len(rows):
                break
        groups, by_row = pd.factorize(groups)[0], np.full(len(table), -1, np.int32)
        by_row[rows] = groups
        return by_row, rows[np.argsort(groups, kind="stable")], np.append(0, np.cumsum(np.bincount(groups)))


def _codes(series: pd.Series) -> Ints:
    if series.dtype.kind not in "OU":
        return np.asarray(pd.factorize(series)[0])
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(_content(value), len(numbers)) for value in series.tolist()], int)


def _content(value: Any) -> Hashable:
    if isinstance(value, str):
        return value.strip() or None
    return value.tobytes() if isinstance(value, np.ndarray) and value.dtype != object else literal(value)
