"""The rows of one column that hold a recorded cell."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ...engine.arrays import Floats, Ints
from ...engine.caching import cached_property
from ..cells import Cell, Storage, cell, distinct, literal, storage_of

TEXT_ROUNDING = 1e-14  # read_csv's fast parser may miss a float's last digits
FLOAT32_ROUNDING = 1.3e-7  # just over one step of a float32
PROBED = 200  # so many short values in a row are no accident
FEW = 16  # quicker to compare one by one than to index the column


class Lookup:
    def __init__(self, series: pd.Series) -> None:
        self._series = series
        self.storage = storage_of(series)
        # Indexing pandas' wrapper of plain numbers is slow.
        self._values: Any = series.to_numpy() if series.dtype in (np.float64, np.int64) else series.array
        self._indexes: dict[Callable[[Any], Cell], tuple[Ints, dict[Cell, int]]] = {}

    def at(self, row: int) -> Cell:
        return literal(self._values[row])

    def holding(self, wanted: Cell, stored: Storage, rows: Ints | None) -> Ints:
        """Those of `rows`, or of all. Rows that hold the very value go before those that hold it rounded."""
        form = literal if stored == self.storage == "text" else cell
        wanted = form(wanted)
        if rows is not None and len(rows) <= FEW:
            exact = rows[np.array([form(self._values[row]) == wanted for row in rows], bool)]
        elif self._series.dtype.kind == "f" and isinstance(wanted, int | float):
            exact = self._within(wanted, 0, rows) if wanted == float(wanted) else np.zeros(0, int)
        elif self._series.dtype.kind in "iu" and isinstance(wanted, int) and abs(wanted) < 2**53:
            exact = self._within(wanted, 0, rows)
        else:
            codes, numbers = self._index(form)
            code = numbers.get(wanted, -1)
            exact = np.flatnonzero(codes == code) if rows is None else rows[codes[rows] == code]
        if len(exact) or not isinstance(wanted, int | float) or not (margin := self._rounding(wanted, stored)):
            return exact
        return self._within(wanted, margin * abs(wanted), rows)

    def _rounding(self, wanted: float, stored: Storage) -> float:
        """How far a trip through text or float32 may have moved this number. Whole numbers may be ids."""
        if "float32" in (stored, self.storage):
            return FLOAT32_ROUNDING if self._series.dtype.kind not in "iu" else 0
        if isinstance(wanted, int):
            return 0
        return FLOAT32_ROUNDING if _is_short(wanted) or self._all_short else TEXT_ROUNDING

    def _within(self, wanted: float, margin: float, rows: Ints | None) -> Ints:
        if rows is not None:
            return rows[np.abs(self._numbers[rows] - wanted) <= margin]
        order, ranked = self._sorted
        start, stop = np.searchsorted(ranked, [wanted - margin, np.nextafter(wanted + margin, np.inf)])
        return np.sort(order[start:stop])

    def _index(self, form: Callable[[Any], Cell]) -> tuple[Ints, dict[Cell, int]]:
        if form not in self._indexes:
            codes, values = distinct(self._series)
            numbers: dict[Cell, int] = {}
            self._indexes[form] = np.array([numbers.setdefault(form(v), len(numbers)) for v in values])[codes], numbers
        return self._indexes[form]

    @cached_property
    def _numbers(self) -> Floats:
        if self._series.dtype.kind in "fiub":
            return self._series.to_numpy(dtype=float, na_value=np.nan)
        codes, numbers = self._index(cell)
        return np.array([value if isinstance(value, int | float) else np.nan for value in numbers], float)[codes]

    @cached_property
    def _sorted(self) -> tuple[Ints, Floats]:
        order = np.argsort(self._numbers)
        return order, self._numbers[order]

    @cached_property
    def _all_short(self) -> bool:
        return all(map(_is_short, self._numbers[np.isfinite(self._numbers)][:PROBED].tolist()))


def _is_short(number: float) -> bool:
    """It is a float32, or one as it is written out."""
    with np.errstate(over="ignore"):
        single = np.float32(number)
    return number == float(single) or abs(number - float(str(single))) <= TEXT_ROUNDING * abs(number)
