"""Rows that are identical in every column."""

import numpy as np
import pandas as pd

from ..engine.arrays import Ints
from .cells import distinct, literal
from .table import Table


class Twins:
    def __init__(self, table: Table) -> None:
        # Floats tell most rows apart, and at the least cost.
        self._columns = sorted((table.series[field] for field in table.content), key=lambda s: s.dtype.kind != "f")
        self._rows, self._groups = np.arange(len(table)), dict[int, Ints]()

    def of(self, positions: Ints) -> dict[int, Ints]:
        """For each of these rows that has any, the other rows that equal it."""
        if new := [position for position in positions.tolist() if position not in self._groups]:
            self._groups |= self._find(np.array(new))
        return {position: rows for position in positions.tolist() if len(rows := self._groups[position])}

    def _find(self, asked: Ints) -> dict[int, Ints]:
        rows, groups = self._rows, None
        for series in self._columns:
            if groups is None and series.dtype in (np.float64, np.int64):  # spares hashing a long column
                values = series.to_numpy()
                same = values == values[asked[0]] if len(asked) == 1 else np.isin(values, values[asked])
                rows = np.flatnonzero(same | np.isnan(values) if np.isnan(values[asked]).any() else same)
            codes, found = distinct(series.iloc[rows])
            if series.dtype.kind == "O":
                codes = pd.factorize(np.array([literal(value) for value in found], dtype=object))[0][codes]
            groups = codes if groups is None else pd.factorize(groups * (len(found) + 1) + codes + 1)[0]
            alike = np.isin(groups, groups[np.searchsorted(rows, asked)])
            rows, groups = rows[alike], groups[alike]
            if len(rows) == len(np.unique(groups)):
                return dict.fromkeys(asked.tolist(), rows[:0])
        members = pd.Series(rows).groupby(np.asarray(groups)).indices
        own = zip(asked.tolist(), np.asarray(groups)[np.searchsorted(rows, asked)], strict=True)
        return {position: np.setdiff1d(rows[members[group]], [position], assume_unique=True) for position, group in own}
