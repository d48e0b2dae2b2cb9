"""Numbers of any dtype."""

import re
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ...engine.arrays import Floats
from .contents import Contents
from .formats import TextFormat, read_numbers
from .quantities import QuantityEncoder


@dataclass(frozen=True, eq=False)
class NumberEncoder(QuantityEncoder):
    kind = "number"
    example = "1,200.50"

    @classmethod
    def recognise(cls, contents: Contents) -> Self | None:
        series = contents.series
        if infer_dtype(series) == "integer" and series.notna().any() and abs(int(series.max())) > 2**53:
            return cls(contents.field, origin=int(series.min()))
        if not contents.quantity and contents.texts.empty:
            return cls(contents.field)
        return super().recognise(contents)

    @property
    def counts(self) -> bool:
        return self.whole

    def from_text(self, texts: pd.Series, decimal: str | None) -> pd.Series:
        numbers = None if self.text else read_numbers(self.name, texts, decimal)
        return texts if numbers is None else numbers

    def decode(self, value: float) -> Any:
        if np.isnan(value):
            return None
        return self.origin + (int(value) if abs(value) < 1e19 and value == int(value) else value)

    def _typed(self, typed: Any) -> Any:
        if not isinstance(typed, str):
            return typed
        if self.origin and re.fullmatch(r"-?[\d,]+", typed):
            return int(typed.replace(",", ""))  # too large for a float
        marks = (self.text.pattern if self.text else ".", ".", ",")
        readings = (TextFormat("number", mark).parse(pd.Series([typed])).iloc[0] for mark in marks)
        return next((reading for reading in readings if not np.isnan(reading)), np.nan)

    def _floats(self, series: pd.Series) -> Floats:
        if self.origin:
            series = series.astype(object) - self.origin if series.hasnans else series - self.origin
        return series.to_numpy(dtype=float, na_value=np.nan) if series.dtype != float else series.to_numpy()
