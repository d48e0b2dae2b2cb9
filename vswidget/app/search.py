"""Picking rows out of a table by words, ranges and values."""

from collections import Counter
from contextlib import suppress
from typing import Literal, NotRequired, TypedDict

import numpy as np
import pandas as pd

from ..engine.arrays import Bools, Ints
from ..table.display import shorten
from ..table.encoders.encoder import Encoder
from ..table.frames import Field
from ..table.table import Table
from ..table.where import bounds, is_open
from .cells import field_named

MAX_HOLDERS = 3  # columns added to a list because the words are in them; the questions' columns need room too
OFFERED_VALUES = 40  # at once; typing reaches the rest
SHOWN_DIGITS = 5e-6  # numbers are shown to six digits, and people type what they see


class Filter(TypedDict):
    """Whichever of `low` and `high`, `values` and `text` suits it applies."""

    column: str
    low: str
    high: str
    values: list[int]
    text: str
    missing: bool
    """Rows with no value pass too; with nothing else chosen, only they do."""
    fixed: NotRequired[str]
    """A limit from Python that these controls cannot hold. It can only be removed."""


class Value(TypedDict):
    code: int
    name: str
    rows: int


class Values(TypedDict):
    """What a filter on one column can hold."""

    control: Literal["range", "values", "text"]
    ends: list[str]
    values: list[Value]
    more: int
    missing: int


def values_of(table: Table, field: Field, text: str, chosen: list[int]) -> Values:
    """Of a column's values: those chosen, then the commonest that contain `text`."""
    column = _encoder(table, field)
    found = Values(control="text", ends=[], values=[], more=0, missing=int(_missing(table, field).sum()))
    if column and column.quantity:
        known = table.values(column)[np.isfinite(table.values(column))]
        ends = [column.display(end) or "" for end in (known.min(), known.max())] if len(known) else []
        return {**found, "control": "range", "ends": ends}
    if not column or not column.categorical:
        return found
    codes = table.values(column)
    names = [str(value) for value in column.categorical.categories]
    counts = np.bincount(codes[codes >= 0].astype(int), minlength=len(names))
    wanted = text.strip().casefold()
    fitting = [code for code in np.argsort(-counts, kind="stable").tolist() if wanted in names[code].casefold()]
    fitting.sort(key=lambda code: names[code].casefold() != wanted)
    listed = sorted({*chosen, *fitting[:OFFERED_VALUES]})
    values = [Value(code=code, name=shorten(names[code], 60), rows=int(counts[code])) for code in listed]
    return {**found, "control": "values", "values": values, "more": len(set(fitting) - set(listed))}


def passing(table: Table, wanted: Filter) -> Bools:
    field = field_named(table, wanted["column"])
    column = _encoder(table, field)
    if column and column.quantity and not (is_open(wanted["low"]) and is_open(wanted["high"])):
        inside = bounds(column.quantity, wanted["low"], wanted["high"]).holds(table.series[field])
    elif column and wanted["values"]:
        inside = np.isin(table.values(column), wanted["values"])
    elif wanted["text"].strip():
        inside = _contains(table.series[field], wanted["text"].strip())
    else:
        inside = np.full(len(table), not wanted["missing"])
    return inside | _missing(table, field) if wanted["missing"] else inside


def in_order(table: Table, field: Field, positions: Ints) -> Ints:
    """By a column that lies on a scale."""
    column = _encoder(table, field)
    if not column or not column.quantity:
        return positions
    return positions[np.argsort(table.values(column)[positions], kind="stable")]


def containing(table: Table, text: str, positions: Ints) -> tuple[Ints, list[Field]]:
    """The rows with every word in some cell or as their index label, and the columns with the most hits."""
    hits: Counter[Field] = Counter()
    for word in text.split():
        index = table.frame.index[positions]
        found = np.asarray(index == (int(word) if word.isdecimal() and index.dtype.kind in "iu" else word))
        for field in table.fields:
            holds = _holds_word(table, field, positions, word)
            hits[field] += int(holds.sum())
            found = found | holds
        positions = positions[found]
    return positions, [field for field, count in hits.most_common(MAX_HOLDERS) if count]


def _holds_word(table: Table, field: Field, positions: Ints, word: str) -> Bools:
    """Text holds any part of itself. A number must be whole, and a date may be its day, month or year."""
    series = table.series[field]
    if series.dtype.kind not in "iufmM":
        return _contains(series.iloc[positions], word)
    if any(map(str.isdigit, word)) and (column := _encoder(table, field)) and column.quantity:
        with suppress(ValueError):
            span = bounds(column.quantity, word, word)
            if series.dtype.kind == "f" and not span.low.is_integer():
                return np.isclose(table.values(column)[positions], span.low, SHOWN_DIGITS, 0.005 * (span.low >= 1e4))
            return span.holds(series.iloc[positions])
    return np.zeros(len(positions), bool)


def _contains(series: pd.Series, text: str) -> Bools:
    series = series.map(_searchable, na_action="ignore") if series.dtype == object else series
    return np.asarray(
        series.astype("string").str.contains(text, case=False, regex=False).to_numpy(bool, na_value=False)
    )


def _searchable(cell: object) -> str:
    """Arrays, bytes and pictures hold no words."""
    return "" if isinstance(cell, bytes) or (hasattr(cell, "size") and not np.isscalar(cell)) else str(cell)


def _missing(table: Table, field: Field) -> Bools:
    column = _encoder(table, field)
    if column and column.categorical:
        return ~(table.values(column) >= 0)
    return np.isnan(table.values(column)) if column else table.series[field].isna().to_numpy()


def _encoder(table: Table, field: Field) -> Encoder | None:
    """None for a column that is searched as plain text."""
    if (recognised := table.recognised(field)) and not recognised.is_rich:
        with suppress(ValueError):
            return table.column(field)
    return None
