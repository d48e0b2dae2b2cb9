"""How a column is stored in the user's table, which a query in pandas or SQL sees but the model does not."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import time
from typing import Any, Literal

import numpy as np
import pandas as pd

from ....table.encoders.categories import MISSING, UNSEEN
from ....table.encoders.contents import as_texts
from ....table.encoders.encoder import Encoder
from ....table.encoders.formats import TextFormat
from ....table.encoders.quantities import QuantityEncoder
from ....table.frames import Field
from ....table.table import Table
from ...stored.columns import storable
from ...stored.forms import form
from ..conditions import Among, Condition, Contains
from . import Writer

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
    """Another column has the very same name."""
    spellings: dict[int, list[Any]]
    """The stored values by category code. Under the missing code are the blanks, such as "" or "N/A"."""
    replacements: tuple[tuple[str, str], ...] = ()
    """What turns a number or date stored as text into one that a cast can read."""
    style: Style | None = None
    """Empty where none fits. A released rule has None."""
    has_case_twin: bool = False
    """Another column's name differs only in case."""
    has_short_offsets: bool = False
    """Such as +02, as PostgreSQL prints them."""

    @classmethod
    def of(cls, table: Table, column: Encoder) -> "Storage":
        """A query also meets the rows outside the limits."""
        field = column.field
        series = table.series[field]
        namesake = Field(field.label, 1) in table.series
        twin = sum(other.name.lower() == field.name.lower() for other in table.fields) > 1
        plain = cls(str(series.dtype), series.dtype.kind, namesake, {}, has_case_twin=twin)
        if column.word and any(map(pd.api.types.is_list_like, series.dropna().iloc[:1])):
            return replace(plain, kind=LISTS)
        text = column.quantity.text if column.quantity else None
        if not column.categorical and not text:
            return plain
        stored = series[~series.duplicated().to_numpy() & series.notna().to_numpy()]
        if not text:
            return replace(plain, spellings=_spellings(stored.tolist(), column.encode(stored)))
        values = pd.Series(stored.tolist(), dtype=object)
        blank = text.parse(as_texts(values)).isna()
        blanks = {int(MISSING): values[blank].tolist()}
        values = values[~blank]
        if text.kind == "number":
            return replace(plain, spellings=blanks, replacements=_number_replacements(values, text))
        short = bool(values.map(str).astype(object).str.contains(r":[\d.]+[+-]\d\d$").any())
        replacements = _offset_replacements(values)
        style = _style(values)
        return replace(plain, spellings=blanks, replacements=replacements, style=style, has_short_offsets=short)

    @property
    def blanks(self) -> list[Any]:
        return self.spellings.get(int(MISSING), [])

    def is_double(self) -> bool:
        return self.dtype.lower() in ("float64", "double[pyarrow]")


class StoredWriter(Writer):
    """For the table as it is stored, where one category may have several spellings."""

    chains = False

    def __init__(self, storage: Mapping[Encoder, Storage]) -> None:
        self.storage = storage

    def write(self, condition: Condition, within: str = "") -> str:
        if isinstance(condition, Contains) and self.storage[condition.column].kind == LISTS:
            raise ValueError(
                f"Column {condition.column.name!r} holds lists, in which a query cannot look for words. "
                "Join each into one text, or use rule.predict."
            )
        return super().write(condition, within)

    def members(self, test: Among) -> list[Any]:
        """A limit may allow a value that this table lacks."""
        storage = self.storage[test.column]
        members = []
        for code in test.codes:
            members += storage.spellings.get(code) or super().members(replace(test, codes=(code,)))
        return members

    def operand(self, column: QuantityEncoder, arithmetic: bool) -> str:
        if column.text and column.noun == "date" and not column.text.plain:
            raise ValueError(
                f"Column {column.name!r} holds dates as text in a form that a query cannot compare. Convert it with "
                f"pd.to_datetime(..., format={column.text.pattern!r}), or use session.classifier()."
            )
        if column.text and column.noun == "duration" and self.storage[column].style not in ("times", "clock"):
            raise ValueError(
                f"Column {column.name!r} holds times in a form that a query cannot compare. "
                "Convert it with pd.to_timedelta, or use rule.predict."
            )
        return self.converted(column, arithmetic)

    def converted(self, column: QuantityEncoder, arithmetic: bool) -> str:
        """The stored value as the model reads it. Narrow and exact types would round or overflow differently."""
        raise NotImplementedError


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
