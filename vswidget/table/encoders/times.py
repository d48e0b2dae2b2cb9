"""Dates and durations, as seconds."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any, Self

import numpy as np
import pandas as pd

from ...engine.arrays import Floats
from .contents import Contents
from .formats import PROBE, TextFormat, detect, with_seconds
from .lookalikes import doubt_about
from .quantities import QuantityEncoder

_ROUND_SECONDS = (86_400, 3_600, 900, 60, 10, 1)  # the times that people call round, from a day down
_EPOCH = pd.Timestamp(0).as_unit("s")


@dataclass(frozen=True, eq=False)
class DateEncoder(QuantityEncoder):
    """A time without a zone is taken to be in the column's own."""

    kind = "date"
    example = "2021, 2021-03 or 2021-03-15"
    zone: Any = None

    @classmethod
    def recognise(cls, contents: Contents) -> Self | None:
        found = super().recognise(contents)
        return found and replace(found, zone=getattr(contents.series.dtype, "tz", None))

    @property
    def time_zone(self) -> Any:
        return self.zone

    def from_text(self, texts: pd.Series, decimal: str | None) -> pd.Series:
        texts = super().from_text(texts, decimal)
        if self.text is None:
            with suppress(ValueError):  # `encode` reads other forms, or names the cell that it cannot read
                return pd.to_datetime(texts, format="ISO8601")
        return texts

    def doubt(self, contents: Contents) -> str | None:
        return doubt_about(contents) if self.text and "%y" in self.text.pattern else None

    def landmarks(self, value: float) -> Iterator[float]:
        local = self.decode(value).tz_localize(None)
        for period in (local.to_period(unit) for unit in "YMD"):
            starts = sorted((period.start_time, (period + 1).start_time), key=lambda start: abs(start - local))
            yield from self.encode(pd.Series(starts)).tolist()
        yield from _round_times(value)

    def decode(self, value: float) -> Any:
        if np.isnan(value):
            return None
        instant = pd.Timestamp(round(value * 1e6), unit="us")
        return instant.tz_localize("UTC").tz_convert(self.zone) if self.zone else instant

    def _odd_values(self, values: Floats) -> Iterator[tuple[str, Any, str]]:
        """Next month's dates are always later, so they get as long again as the table spanned."""
        yield self._outside(values, self.scale.high - self.scale.low)

    def _typed(self, typed: Any) -> Any:
        if isinstance(typed, pd.Period | datetime | np.datetime64):
            return typed
        text = typed.isoformat() if isinstance(typed, date) else str(typed)
        if short := re.match(r"(\d\d?)[-/.](\d\d?)[-/.]", text):
            if self.text and not pd.isna(day := self.text.parse(pd.Series([text])).iloc[0]):
                return day if ":" in text else day.to_period("D")
            if int(short[1]) != int(short[2]) and max(int(short[1]), int(short[2])) <= 12:
                raise ValueError("day or month first?")
        if not re.search(r"\d{4}", text):
            raise ValueError("no year")
        instant = pd.Timestamp(text)
        return instant if instant.tz or re.search(r":\d\d\.", text) else pd.Period(text)

    def _floats(self, series: pd.Series) -> Floats:
        if isinstance(series.dtype, pd.PeriodDtype):
            series = series.dt.to_timestamp()
        if self.zone and series.dtype.kind == "M" and series.dt.tz is None:
            series = series.dt.tz_localize(self.zone, ambiguous=True, nonexistent="shift_forward")
        return np.asarray((pd.to_datetime(series, utc=True).dt.tz_localize(None) - _EPOCH).dt.total_seconds(), float)

    def _format_of(self, texts: pd.Series) -> TextFormat:
        """Another program may write the dates in another way, which is taken if it is clear."""
        if self.text and self.text.parse(texts.iloc[:PROBE]).isna().all():
            return detect(self.name, texts) or self.text
        return super()._format_of(texts)

    def _parsed_floats(self, parsed: pd.Series) -> Floats:
        return replace(self, zone=None).encode(parsed)  # parsing has already made them UTC


@dataclass(frozen=True, eq=False)
class DurationEncoder(QuantityEncoder):
    kind = "duration"
    example = "90 min, 1:30 or 2 days"
    units = (("days", 86_400), ("hours", 3_600), ("minutes", 60), ("seconds", 1))

    def landmarks(self, value: float) -> Iterator[float]:
        return _round_times(value)

    def decode(self, value: float) -> Any:
        return None if np.isnan(value) else pd.Timedelta(round(value * 1e6), unit="us")

    def _typed(self, typed: Any) -> Any:
        if re.fullmatch(r"[-+]?[\d.]+", str(typed)) and float(typed):
            raise ValueError("no unit")
        return pd.Timedelta(with_seconds(pd.Series([typed])).iloc[0] if isinstance(typed, str) else typed)

    def _floats(self, series: pd.Series) -> Floats:
        return np.asarray(pd.to_timedelta(series).dt.total_seconds(), float)


def _round_times(seconds: float) -> Iterator[float]:
    for step in _ROUND_SECONDS:
        before = seconds // step * step
        after = -(-seconds // step) * step
        yield from sorted((before, after), key=lambda near: abs(near - seconds))
