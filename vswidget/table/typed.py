"""Bounds on a column as people write them: "1,000", "$100", or "2021-03" for the whole of that month."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

import numpy as np
import pandas as pd

from ..engine.arrays import Bools
from .encoders.formats import TextFormat, with_seconds
from .encoders.quantities import QuantityEncoder

_EXAMPLES = {"number": "1,200.50", "date": "2021, 2021-03 or 2021-03-15", "duration": "90 min, 1:30 or 2 days"}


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
        values, dtype = self.column.encode(series), getattr(series.dtype, "numpy_dtype", series.dtype)
        with np.errstate(over="ignore"):  # 0.1 must equal a stored 0.1, also in a narrow float
            low, high = np.array([self.low, self.high], dtype if dtype in (np.float16, np.float32) else float)
        return np.asarray((values >= low) & (values <= high if self.high_included else values < high))


def bounds(column: QuantityEncoder, low: Any, high: Any) -> Bounds:
    """Each end is text, a value, or None or blank for no bound. Both ends are included."""
    start = -np.inf if is_open(low) else _span(column, low)[0]
    first, after = (np.inf, np.inf) if is_open(high) else _span(column, high)
    if start > first and start >= after:
        raise ValueError(f"The range for {column.name!r} runs backwards, from {low} to {high}.")
    return Bounds(column, start, after, first == after)


def is_open(end: Any) -> bool:
    return end is None or (isinstance(end, str) and not end.strip())


def _span(column: QuantityEncoder, written: Any) -> tuple[float, float]:
    """Where a period starts and where the next does; for a single value, that value twice."""
    read = {"number": _number, "date": _date, "duration": _duration}[column.noun]
    with suppress(ValueError, TypeError, OverflowError):
        value = read(column, written.strip() if isinstance(written, str) else written)
        ends = [value.start_time, (value + 1).start_time] if isinstance(value, pd.Period) else [value, value]
        first, after = column.encode(pd.Series(ends)).tolist()
        if not np.isnan(first):
            return first, after
    raise ValueError(f"{column.name!r} needs a {column.noun} such as {_EXAMPLES[column.noun]}, not {written!r}.")


def _number(column: QuantityEncoder, written: Any) -> Any:
    if not isinstance(written, str):
        return written
    own = column.text.pattern if column.text else "."
    if column.origin and re.fullmatch(r"-?[\d,]+", written):
        return int(written.replace(",", ""))  # too large for a float
    readings = (TextFormat("number", mark).parse(pd.Series([written])).iloc[0] for mark in (own, ".", ","))
    return next((reading for reading in readings if not np.isnan(reading)), np.nan)


def _date(column: QuantityEncoder, written: Any) -> Any:
    if isinstance(written, pd.Period | datetime | np.datetime64):
        return written
    text = written.isoformat() if isinstance(written, date) else str(written)
    if short := re.match(r"(\d\d?)[-/.](\d\d?)[-/.]", text):
        if column.text and not pd.isna(day := column.text.parse(pd.Series([text])).iloc[0]):
            return day if ":" in text else day.to_period("D")
        if int(short[1]) != int(short[2]) and max(int(short[1]), int(short[2])) <= 12:
            raise ValueError("day or month first?")
    if not re.search(r"\d{4}", text):
        raise ValueError("no year")
    instant = pd.Timestamp(text)
    return instant if instant.tz or re.search(r":\d\d\.", text) else pd.Period(text)


def _duration(_: QuantityEncoder, written: Any) -> Any:
    if re.fullmatch(r"[-+]?[\d.]+", str(written)) and float(written):
        raise ValueError("no unit")
    return pd.Timedelta(with_seconds(pd.Series([written])).iloc[0] if isinstance(written, str) else written)
