"""How a column is stored in the user's table, which pandas and SQL see but the model does not."""

from dataclasses import dataclass
from datetime import time
from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd

from ...table.encoders.categories import MISSING, UNSEEN
from ...table.encoders.contents import as_texts
from ...table.encoders.encoder import Encoder
from ...table.encoders.formats import TextFormat
from ...table.frames import Field
from ...table.table import Table
from ..stored.columns import storable
from ..stored.forms import form

Style = Literal["", "days", "naive", "offsets", "some offsets", "times", "clock"]
"""Of dates as ISO text: what follows the day. Of durations: `datetime.time` objects, or text such as 9:30."""
LISTS = "lists"
"""The kind of a column of lists or chats, in which no query can look for a word."""
_DAY = r"\d{4}-\d\d-\d\d"
_TIME = r"[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?"
_OFFSET = r"(?:Z|[+-]\d\d(?::?\d\d)?)"
_STYLES: dict[Style, str] = {
    "days": _DAY,
    "naive": f"{_DAY}(?:{_TIME})?",
    "offsets": _DAY + _TIME + _OFFSET,
    "some offsets": f"{_DAY}(?:{_TIME}{_OFFSET}?)?",
    "clock": r"\d+:\d\d(?::\d\d(?:\.\d+)?)?",
}


@dataclass(frozen=True)
class Storage:
    dtype: str
    kind: str
    has_namesake: bool
    spellings: dict[int, list[Any]]
    """The stored values by category code. Under the missing code are the blanks, such as "" or "N/A"."""
    replacements: tuple[tuple[str, str], ...] = ()
    """What turns a number or date stored as text into one that a cast can read."""
    style: Style | None = None
    """Empty where none fits. A released rule has None."""
    has_case_twin: bool = False
    has_short_offsets: bool = False
    """Such as +02, as PostgreSQL prints them."""

    @classmethod
    def of(cls, table: Table, column: Encoder) -> "Storage":
        """A query also meets the rows outside the limits."""
        field = column.field
        series = table.series[field]
        namesake = Field(field.label, 1) in table.series
        twin = sum(other.name.lower() == field.name.lower() for other in table.fields) > 1
        stored_as = partial(cls, str(series.dtype), series.dtype.kind, namesake, has_case_twin=twin)
        if column.word and any(map(pd.api.types.is_list_like, series.dropna().iloc[:1])):
            return cls(str(series.dtype), LISTS, namesake, {})
        text = column.quantity.text if column.quantity else None
        if not column.categorical and not text:
            return stored_as({})
        stored = series[~series.duplicated().to_numpy() & series.notna().to_numpy()]
        if not text:
            return stored_as(_spellings(stored.tolist(), column.encode(stored)))
        values = pd.Series(stored.tolist(), dtype=object)
        blank = text.parse(as_texts(values)).isna()
        blanks, values = {int(MISSING): values[blank].tolist()}, values[~blank]
        if text.kind == "number":
            return stored_as(blanks, _number_replacements(values, text))
        short = bool(values.map(str).astype(object).str.contains(r":[\d.]+[+-]\d\d$").any())
        return stored_as(blanks, _offset_replacements(values), _style(values), has_short_offsets=short)

    @property
    def blanks(self) -> list[Any]:
        return self.spellings.get(int(MISSING), [])

    def is_double(self) -> bool:
        return self.dtype.lower() in ("float64", "double[pyarrow]")


def _spellings(stored: list[Any], codes: np.ndarray) -> dict[int, list[Any]]:
    spellings: dict[int, list[Any]] = {}
    for value, code in zip(stored, np.nan_to_num(codes, nan=MISSING), strict=True):
        if code != UNSEEN:
            spellings.setdefault(int(code), []).append(value)
    return spellings


def _number_replacements(values: pd.Series, text: TextFormat) -> tuple[tuple[str, str], ...]:
    used = set("".join(map(str, values)))
    junk = sorted(used - set("0123456789+-eEiInf−" + text.pattern))
    swaps = [(old, new) for old, new in (("−", "-"), (",", ".")) if old in used and old not in junk]
    return (*((mark, "") for mark in junk), *swaps)


def _offset_replacements(values: pd.Series) -> tuple[tuple[str, str], ...]:
    """SQLite reads +02:00, but not +0200. Nothing else in a date has a sign before four digits."""
    offsets = values.map(str).astype(object).str.extract(r":\d\d(?:\.\d+)?([+-]\d{4})$")[0].dropna().unique()
    return tuple((offset, f"{offset[:3]}:{offset[3:]}") for offset in sorted(offsets))


def _style(values: pd.Series) -> Style:
    if all(isinstance(value, time) for value in values):
        return "times"
    texts = values.map(str).astype(object)
    return next((style for style, pattern in _STYLES.items() if texts.str.fullmatch(pattern).all()), "")


def _written(storage: Storage) -> list[object]:
    spellings = {code: [storable(value) for value in values] for code, values in storage.spellings.items()}
    return list((vars(storage) | {"spellings": spellings}).values())


def _read(dtype: Any, kind: str | None = None, **fields: Any) -> Storage:
    """A released pickle has the dtype itself."""
    return Storage(str(dtype), kind or dtype.kind, **fields)


_FIELDS = "dtype kind has_namesake spellings replacements style has_case_twin has_short_offsets"
form("storage", Storage, _FIELDS, write=_written, read=_read)
