"""What a column holds, whatever its dtype."""

from collections.abc import Callable, Iterable
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ...engine.caching import cached_property
from ..frames import Field
from .formats import BLANKS, MOSTLY, PROBE, TextFormat, detect

GLANCE = 20  # cells: if none of so many passes a test, most do not
_QUANTITIES = {
    **dict.fromkeys(("integer", "floating", "mixed-integer-float", "decimal", "empty"), "number"),
    **dict.fromkeys(("datetime64", "datetime", "date", "period"), "date"),
    **dict.fromkeys(("timedelta64", "timedelta"), "duration"),
}


class Contents:
    """Each finding is worked out once, however many encoders ask."""

    def __init__(self, field: Field, series: pd.Series) -> None:
        self.field = field
        self.series = _plain(series)

    @cached_property
    def probe(self) -> list[Any]:
        """Cells from all over a column of objects or text, without the missing and the blank."""
        if self.series.dtype.kind not in "OU":
            return []
        present = np.flatnonzero(self.series.notna())
        cells = self.series.iloc[present[:: max(1, len(present) // PROBE)]].tolist()
        return [cell for cell in cells if not isinstance(cell, str) or cell.strip().lower() not in BLANKS]

    def mostly(self, test: Callable[[Any], bool]) -> bool:
        glance = self.probe[:: max(1, len(self.probe) // GLANCE)]
        return any(map(test, glance)) and sum(map(test, self.probe)) >= MOSTLY * len(self.probe)

    @cached_property
    def quantity(self) -> str | None:
        """One of "number", "date" and "duration"; None for text, booleans and categories."""
        return _QUANTITIES.get(infer_dtype(self.series.dropna() if self.series.dtype == object else self.series))

    @cached_property
    def factorized(self) -> tuple[np.ndarray, pd.Series]:
        """Each row's number among the distinct values (-1 for missing), and those values."""
        try:
            codes, distinct = pd.factorize(self.series)
        except (TypeError, NotImplementedError) as error:
            raise ValueError(
                f"Column {self.field.name!r} holds nested values other than lists of numbers, lists of words or chats. "
                "Spread them over columns, or pass it in show=."
            ) from error
        return codes, pd.Series(np.asarray(distinct, dtype=object), dtype=object)

    @cached_property
    def texts(self) -> pd.Series:
        return as_texts(self.factorized[1])

    @cached_property
    def text_format(self) -> TextFormat | None:
        """How to read a quantity that is stored as text."""
        if self.quantity or isinstance(self.series.dtype, pd.CategoricalDtype):
            return None
        return detect(self.field.name, self.texts)


def as_texts(values: Iterable[Any]) -> pd.Series:
    """Each one's text without padding, with accents composed, and 4.0 as 4."""
    whole = (int(value) if isinstance(value, float) and value.is_integer() else value for value in values)
    return pd.Series([normalize("NFC", str(value).strip()) for value in whole], dtype=object)


def _plain(series: pd.Series) -> pd.Series:
    """Arrow and sparse columns in the dtypes that the rest of pandas knows."""
    if isinstance(series.dtype, pd.SparseDtype):
        return series.astype(series.dtype.subtype)
    if isinstance(series.dtype, pd.ArrowDtype) and series.dtype.kind not in "iufbU":
        return pd.Series(series.array.__arrow_array__().to_pandas().array, index=series.index)
    return series
