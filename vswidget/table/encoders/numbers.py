"""Numbers of any dtype."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ...engine.arrays import Floats
from .contents import Contents
from .quantities import QuantityEncoder


@dataclass(frozen=True, eq=False)
class NumberEncoder(QuantityEncoder):
    kind = "number"

    @classmethod
    def recognise(cls, contents: Contents) -> Self | None:
        series = contents.series
        if infer_dtype(series) == "integer" and series.notna().any() and abs(int(series.max())) > 2**53:
            return cls(contents.field, origin=int(series.min()))
        return cls(contents.field) if not contents.quantity and contents.texts.empty else super().recognise(contents)

    def decode(self, value: float) -> Any:
        if np.isnan(value):
            return None
        return self.origin + (int(value) if abs(value) < 1e19 and value == int(value) else value)

    def _floats(self, series: pd.Series) -> Floats:
        if self.origin:
            series = series.astype(object) - self.origin if series.hasnans else series - self.origin
        return series.to_numpy(dtype=float, na_value=np.nan) if series.dtype != float else series.to_numpy()
