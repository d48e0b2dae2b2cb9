"""Limits that are known in advance. They are tested exactly, and never learned."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..engine.arrays import Bools
from .encoders.categories import MISSING, UNSEEN, CategoryEncoder, listing
from .encoders.encoder import Encoder
from .encoders.quantities import QuantityEncoder
from .frames import Field
from .names import unknown

SUGGESTED = 1_000  # the commonest values, among which a near spelling is sought


@dataclass(frozen=True)
class Bounds:
    """In the column's encoded units, which `column.decode` turns back. An open end is infinite."""

    column: QuantityEncoder
    low: float
    high: float
    high_included: bool = True
    """False where the end named a period: `high` is then the start of the next one."""

    def holds(self, series: pd.Series) -> Bools:
        """A missing value is outside."""
        values = self.column.encode(series)
        low, high = as_stored(self.low, series), as_stored(self.high, series)
        return np.asarray((values >= low) & (values <= high if self.high_included else values < high))


def bounds(column: QuantityEncoder, low: Any, high: Any) -> Bounds:
    """Each end is a value, text such as "$1,000" or "2021-03", or None or blank for no bound. Both are included."""
    start = -np.inf if is_open(low) else column.span(low)[0]
    first, after = (np.inf, np.inf) if is_open(high) else column.span(high)
    if start > first and start >= after:
        raise ValueError(f"The range for {column.name!r} runs backwards, from {low} to {high}.")
    return Bounds(column, start, after, first == after)


def as_stored(number: float, series: pd.Series) -> float:
    """In a column of narrow floats, 0.1 is a little more than 0.1."""
    dtype: Any = getattr(series.dtype, "numpy_dtype", series.dtype)
    with np.errstate(over="ignore"):
        return float(np.array(number, dtype)) if dtype in (np.float16, np.float32) else number


def is_open(end: Any) -> bool:
    return end is None or (isinstance(end, str) and not end.strip())


@dataclass(frozen=True)
class Allowed:
    """The encoder's categories are the allowed values, whether or not this table has them."""

    column: CategoryEncoder
    missing: bool

    def holds(self, series: pd.Series) -> Bools:
        codes = self.column.encode(series)
        return np.asarray(codes != UNSEEN if self.missing else codes > MISSING)


@dataclass(frozen=True)
class AllowedQuantities:
    column: QuantityEncoder
    spans: tuple[Bounds, ...]
    """One for each value: a date stands for its whole day."""
    missing: bool

    def holds(self, series: pd.Series) -> Bools:
        gaps = np.isnan(self.column.encode(series)) & self.missing
        return np.asarray(np.any([gaps, *(span.holds(series) for span in self.spans)], axis=0))


Limit: TypeAlias = Bounds | Allowed | AllowedQuantities
Limits: TypeAlias = tuple[Limit, ...]


def inside(limits: Limits, frame: pd.DataFrame) -> Bools:
    held = (limit.holds(limit.column.field.read(frame)) for limit in limits)
    return np.asarray(np.all([np.ones(len(frame), bool), *held], axis=0))


def absent_values(limits: Limits, frame: pd.DataFrame) -> Iterator[str]:
    """For each list of allowed values, a notice of the first that no row has, which may be misspelt."""
    for column in (limit.column for limit in limits if isinstance(limit, Allowed)):
        series = column.field.read(frame)
        for code in np.setdiff1d(np.arange(len(column.categories)), column.encode(series))[:1].astype(int):
            known = series.dropna().astype(str).value_counts().index[:SUGGESTED]
            yield f"where=: {unknown(f'value in {column.name!r} called', column.categories[code], known)}"


def parse_limits(where: Mapping[Field, Any], encoder: Callable[[Field], Encoder]) -> Limits:
    """`where` maps a column to (low, high) or to a list of allowed values."""
    return tuple(_limit(encoder(field), given) for field, given in where.items() if not _is_unbounded(given))


def _is_unbounded(given: Any) -> bool:
    return isinstance(given, tuple) and len(given) == 2 and all(map(is_open, given))


def _limit(column: Encoder, given: Any) -> Limit:
    if isinstance(given, tuple):
        if len(given) != 2 or not column.is_ordered:
            raise ValueError(
                f"A tuple in where= is (low, high) for numbers, dates or ordered categories. For the values that "
                f"{column.name!r} may have, give a list: {list(given)!r}."
            )
        if quantity := column.quantity:
            return bounds(quantity, *given)
        if categorical := column.categorical:
            given = _between(categorical, *given)
    present = [value for value in given if not pd.isna(value) and not is_open(value)]
    if quantity := column.quantity:
        spans = tuple(bounds(quantity, value, value) for value in present)
        return AllowedQuantities(quantity, spans, len(present) < len(given))
    return Allowed(listing(column.field, present, column), len(present) < len(given))


def _between(column: CategoryEncoder, low: Any, high: Any) -> list[Any]:
    ranks = column.encode(pd.Series([low, high], dtype=object))
    for end, rank in zip((low, high), ranks, strict=True):
        if np.isnan(rank) and not is_open(end):
            raise ValueError(unknown(f"value in {column.name!r} called", end, column.categories))
    first, last = np.where(np.isnan(ranks), [0, len(column.categories)], ranks).astype(int)
    return list(column.categories[first : last + 1])


def limits_as_json(where: Mapping[str, Any]) -> dict[str, Any]:
    return {name: {"from": it[0], "to": it[1]} if isinstance(it, tuple) else it for name, it in where.items()}


def limits_from_json(saved: Mapping[str, Any]) -> dict[str, Any]:
    return {name: (it["from"], it["to"]) if isinstance(it, dict) else it for name, it in saved.items()}


def plain_limits(where: Any) -> dict[str, Any]:
    """In the form that the journal gives back, so that a re-run reads them alike."""
    if not isinstance(where, Mapping):
        raise TypeError(f'where= takes a dict such as {{"price": (None, 200), "size": ["S", "M"]}}, not {where!r}.')
    return {Field(column).name: _plain_limit(given) for column, given in where.items()}


def _plain_limit(given: Any) -> Any:
    if isinstance(given, tuple):
        if len(given) != 2:
            raise ValueError(f"A tuple in where= is (low, high). For allowed values, give a list: {list(given)!r}.")
        return tuple(None if end in (np.inf, -np.inf) else end for end in map(_plain, given))
    values = sorted(given, key=str) if isinstance(given, set | frozenset) else given
    return [_plain(value) for value in (values if pd.api.types.is_list_like(values) else [values])]


def _plain(value: Any) -> Any:
    if pd.api.types.is_list_like(value):
        raise ValueError(f"where= takes (low, high) or a list of single values for each column, not {value!r}.")
    if pd.isna(value):
        return None
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, datetime | np.datetime64):
        return pd.Timestamp(value).isoformat(" ", "microseconds")  # to the instant, where a date means its whole day
    if isinstance(value, np.timedelta64):
        return str(pd.Timedelta(value))
    if isinstance(value, Integral):
        return int(value)
    return float(value) if isinstance(value, Real) else value.isoformat() if isinstance(value, date) else str(value)
