"""Between `where=` and the filters that the page edits."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from ...table.display import shorten
from ...table.encoders.encoder import Encoder
from ...table.table import Table
from ...table.where import inside, is_open, parse_limits
from ..cells import field_named
from ..search import Filter


def as_filters(table: Table, where: Mapping[str, Any]) -> list[Filter]:
    return [_filter(table, name, given) for name, given in where.items()]


def as_where(table: Table, before: list[Filter], after: list[Filter], present: Mapping[str, Any]) -> dict[str, Any]:
    """The present limits, with only those changed that the user has changed. An empty filter is no limit."""
    edited = {wanted["column"]: wanted for wanted in after if wanted not in before}
    removed = {wanted["column"] for wanted in before} - {wanted["column"] for wanted in after}
    where = {name: given for name, given in present.items() if name not in removed and name not in edited}
    given = {name: _given(table.column(field_named(table, name)), wanted) for name, wanted in edited.items()}
    return where | {name: limit for name, limit in given.items() if limit}


def rows_inside(table: Table, where: Mapping[str, Any]) -> str:
    limits = parse_limits({field_named(table, name): given for name, given in where.items()}, table.column)
    if limits and not (count := inside(limits, table.frame).sum()):
        raise ValueError("No row is inside these limits.")
    return f"{count:,} of {len(table):,} rows are inside." if limits else ""


def _filter(table: Table, name: str, given: Any) -> Filter:
    field = field_named(table, name)
    column = table.column(field)
    found = Filter(column=name, low="", high="", values=[], text="", missing=False)
    if isinstance(given, tuple) and column.quantity:
        low, high = ("" if is_open(end) else str(end) for end in given)
        return found | {"low": low, "high": high}
    if column.categorical and not isinstance(given, tuple):
        values = pd.Series(list(given) if pd.api.types.is_list_like(given) else [given], dtype=object)
        if len(values) and ((codes := column.encode(values.dropna())) >= 0).all():
            return found | {"values": codes.astype(int).tolist(), "missing": bool(values.isna().any())}
    return found | {"fixed": shorten(repr(given), 200)}


def _given(column: Encoder, wanted: Filter) -> Any:
    if categorical := column.categorical:
        values = [_plain(categorical.categories[code]) for code in wanted["values"]]
        return [*values, None] if wanted["missing"] else values
    ends = _end(column, wanted["low"]), _end(column, wanted["high"])
    return ends if ends != (None, None) else None


def _end(column: Encoder, text: str) -> Any:
    """A plain number as such. `where=` reads any other text as the page would."""
    if (quantity := column.quantity) and quantity.noun == "number" and not quantity.text:
        for number in (int, float):
            with suppress(ValueError):
                return number(text)
    return text.strip() or None


def _plain(value: Any) -> Any:
    """Categories are compared as text, so any object can be written as that."""
    value = value.item() if isinstance(value, np.generic) else value
    return value if isinstance(value, str | int | float) else str(value)
