"""Telling rows apart by their content, whatever their order, index or dtypes."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, TypeAlias, cast

import numpy as np
import pandas as pd

from ..engine.arrays import Bools, Floats, Ints
from .frames import Field
from .table import INDEX_LEFTOVERS, Table

Cell: TypeAlias = str | int | float | None

LONGEST_TEXT = 200  # longer text is hashed, to keep the journal small
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d.*)?")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


@dataclass(frozen=True)
class Fingerprint:
    """A row's content. Its position and index label only break ties between identical rows."""

    cells: Mapping[str, Cell]
    position: int
    index: Any


def cell(value: Any) -> Cell:
    """A value in the JSON form that it has under every dtype."""
    if isinstance(value, str):
        return _text_cell(value.strip())
    if pd.api.types.is_list_like(value):
        items = sorted(value.items(), key=str) if isinstance(value, dict) else value
        return _text_cell(str([cell(item) for item in (sorted(items, key=str) if isinstance(items, set) else items)]))
    if pd.isna(value):
        return None
    if isinstance(value, timedelta | np.timedelta64):
        return str(pd.Timedelta(value))
    if isinstance(value, Integral | np.bool_):
        return int(value)
    if isinstance(value, Real | Decimal):
        number = float(value)
        if np.isinf(number):
            return str(number)
        return int(cast(float, value)) if number.is_integer() and abs(number) < 1e19 else number
    if isinstance(value, date | np.datetime64):
        instant = pd.Timestamp(value)
        return (instant.tz_convert(None) if instant.tz else instant).isoformat()
    # The default text of an object holds its address, which differs in every process.
    return _text_cell(re.sub(r" at 0x[0-9a-fA-F]+", "", str(value)))


def _text_cell(text: str) -> Cell:
    if len(text) > LONGEST_TEXT:
        return "sha256:" + hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]
    if _NUMBER.fullmatch(text):
        return cell(Decimal(text)) if "e" not in text.lower() or np.isfinite(float(text)) else text
    if _ISO_DATE.fullmatch(text):
        with suppress(ValueError):
            return cell(pd.Timestamp(text))
    return {"": None, "true": 1, "false": 0}.get(text.lower(), text)


def index_label(label: Any) -> Any:
    """An index label in JSON, for people and for breaking ties."""
    if isinstance(label, tuple):
        return [index_label(part) for part in label]
    return label if isinstance(label, str) else cell(label)


def fingerprint(table: Table, position: int) -> Fingerprint:
    cells = {field.name: cell(series.array[position]) for field, series in table.series.items()}
    return Fingerprint(cells, position, index_label(table.frame.index[position]))


class Finder:
    """Finds fingerprinted rows in a table: by `key` if there is one, otherwise by every column that they share."""

    def __init__(self, table: Table, key: Sequence[Field]) -> None:
        self._table, self._key = table, key
        self._comparable: dict[Field, _Comparable] = {}

    def locate(self, wanted: Mapping[int, Fingerprint], taken: set[int]) -> dict[int, int]:
        """A distinct position outside `taken` for each fingerprint that has one."""
        found: dict[int, int] = {}
        taken = set(taken)
        for number, mark in wanted.items():
            if mark.position not in taken and self._still_there(mark):
                found[number] = mark.position
                taken.add(mark.position)
        options = {number: self._candidates(mark) for number, mark in wanted.items() if number not in found}
        for by_label in (True, False):
            for number in sorted(options.keys() - found.keys(), key=lambda n: (len(options[n]), -n)):
                rows = self._labeled(options[number], wanted[number].index) if by_label else options[number]
                if (position := next((int(row) for row in rows if row not in taken), None)) is not None:
                    found[number] = position
                    taken.add(position)
        return found

    def differs(self, mark: Fingerprint, position: int, fields: Sequence[Field]) -> bool:
        recorded = [field for field in fields if field.name in mark.cells]
        return not all(_same(mark.cells[f.name], cell(self._table.series[f].array[position])) for f in recorded)

    def _fields(self, mark: Fingerprint) -> list[Field]:
        if self._key and all(field.name in mark.cells for field in self._key):
            return list(self._key)
        return [field for field in self._table.content if field.name in mark.cells]

    def _lost_columns(self, mark: Fingerprint) -> bool:
        names = {field.name for field in self._table.fields}
        return self._fields(mark) != list(self._key) and any(
            name not in names and name not in INDEX_LEFTOVERS for name in mark.cells
        )

    def _still_there(self, mark: Fingerprint) -> bool:
        fields = self._fields(mark)
        return (
            bool(fields)
            and mark.position < len(self._table)
            and not self._lost_columns(mark)
            and index_label(self._table.frame.index[mark.position]) == mark.index
            and all(cell(self._table.series[f].array[mark.position]) == mark.cells[f.name] for f in fields)
        )

    def _candidates(self, mark: Fingerprint) -> Ints:
        fields = sorted(self._fields(mark), key=lambda field: self._table.series[field].dtype.kind != "f")
        if not fields:
            return np.zeros(0, int)
        rows: Ints | None = None
        for field in fields:
            if rows is not None and len(rows) <= 8:
                break
            if field not in self._comparable:
                self._comparable[field] = _Comparable(self._table.series[field])
            rows = self._comparable[field].near(mark.cells[field.name], rows)
        assert rows is not None
        if len(rows) <= 64:
            rows = rows[np.array([not self.differs(mark, int(row), fields) for row in rows], bool)]
        # Without some of its columns a row may have look-alikes that it never had. Then only its label can vouch.
        return self._labeled(rows, mark.index) if len(rows) > 1 and self._lost_columns(mark) else rows

    def _labeled(self, rows: Ints, label: Any) -> Ints:
        labels = self._table.frame.index[rows]
        if labels.dtype.kind in "iu":
            return rows[np.asarray(labels == label)] if isinstance(label, int) else rows[:0]
        return rows[np.array([index_label(other) == label for other in labels], bool)]


class _Comparable:
    """One column, arranged for looking up cells."""

    def __init__(self, series: pd.Series) -> None:
        self._codes: dict[Cell, int] = {}
        if series.dtype.kind in "fiub":
            self._numbers: Floats = series.to_numpy(dtype=float, na_value=np.nan)
            self._texts = np.zeros(0, int)
        else:
            try:
                codes, distinct = pd.factorize(series)
            except (TypeError, NotImplementedError):
                codes, distinct = np.arange(len(series)), pd.Index(series)
            cells = [*map(cell, distinct), None]
            self._numbers = np.array([c if isinstance(c, int | float) else np.nan for c in cells], float)[codes]
            self._texts = np.array([self._codes.setdefault(c, len(self._codes)) for c in cells])[codes]
        self._order: Ints | None = None

    def near(self, wanted: Cell, rows: Ints | None) -> Ints:
        """Those of `rows` (or of all) that hold this cell, allowing for the rounding that `_same` allows."""
        if isinstance(wanted, int | float):
            margin = 0.0 if isinstance(wanted, int) and abs(wanted) <= 2**24 else 1.3e-7 * abs(wanted)
            if rows is None:
                if self._order is None:
                    self._order = np.argsort(self._numbers)
                    self._sorted = self._numbers[self._order]
                start, stop = np.searchsorted(self._sorted, [wanted - margin, np.nextafter(wanted + margin, np.inf)])
                rows = np.sort(self._order[start:stop])
            return rows[_close(self._numbers[rows], float(wanted))]
        rows = np.arange(len(self._numbers)) if rows is None else rows
        if self._codes:
            return rows[self._texts[rows] == self._codes.get(wanted, -1)]
        if wanted is None:
            return rows[np.isnan(self._numbers[rows])]
        return rows[self._numbers[rows] == {"inf": np.inf, "-inf": -np.inf}.get(wanted, np.nan)]


def _close(values: Floats, wanted: float) -> Bools:
    """Equal, but for a trip through text or through float32. Whole numbers may be ids, so they must be equal."""
    with np.errstate(over="ignore", invalid="ignore"):
        single = (values.astype(np.float32).astype(float) == wanted) | (values == float(np.float32(wanted)))
        rounded = single | (np.abs(values - wanted) <= 1e-14 * abs(wanted))
    return np.asarray((values == wanted) | (rounded & ~((values == np.round(values)) & wanted.is_integer())))


def _same(recorded: Cell, present: Cell) -> bool:
    if recorded == present or (isinstance(recorded, int) and isinstance(present, int)):
        return recorded == present
    numeric = isinstance(recorded, int | float) and isinstance(present, int | float)
    return numeric and bool(_close(np.array([present], float), float(recorded))[0])  # type: ignore[arg-type]
