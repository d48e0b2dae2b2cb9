"""Dates and durations, as seconds."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from ...engine.arrays import Floats
from .contents import Contents
from .quantities import QuantityEncoder

_EPOCH = pd.Timestamp(0).as_unit("s")


@dataclass(frozen=True, eq=False)
class DateEncoder(QuantityEncoder):
    """A time without a zone is taken to be in the column's own."""

    kind = "date"
    zone: Any = None

    @classmethod
    def recognise(cls, contents: Contents) -> Self | None:
        found = super().recognise(contents)
        return found and replace(found, zone=getattr(contents.series.dtype, "tz", None))

    def decode(self, value: float) -> Any:
        if np.isnan(value):
            return None
        instant = pd.Timestamp(round(value * 1e6), unit="us")
        return instant.tz_localize("UTC").tz_convert(self.zone) if self.zone else instant

    def _floats(self, series: pd.Series) -> Floats:
        if isinstance(series.dtype, pd.PeriodDtype):
            series = series.dt.to_timestamp()
        if self.zone and series.dtype.kind == "M" and series.dt.tz is None:
            series = series.dt.tz_localize(self.zone, ambiguous=True, nonexistent="shift_forward")
        return np.asarray((pd.to_datetime(series, utc=True).dt.tz_localize(None) - _EPOCH).dt.total_seconds(), float)

    def _parsed_floats(self, parsed: pd.Series) -> Floats:
        return replace(self, zone=None).encode(parsed)  # parsing has already made them UTC


@dataclass(frozen=True, eq=False)
class DurationEncoder(QuantityEncoder):
    kind = "duration"

    def decode(self, value: float) -> Any:
        return None if np.isnan(value) else pd.Timedelta(round(value * 1e6), unit="us")

    def _floats(self, series: pd.Series) -> Floats:
        return np.asarray(pd.to_timedelta(series).dt.total_seconds(), float)
