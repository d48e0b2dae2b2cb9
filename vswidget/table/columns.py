"""One column as the floats that the engine reads, and back into the user's units."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ..engine.arrays import Floats
from ..engine.axes import Axis, CategoryAxis, NumberAxis
from .frames import Field
from .text import TextFormat, detect, is_blank

Kind = Literal["number", "date", "duration", "ordered", "category"]

MISSING = -1.0
UNSEEN = -2.0
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("integer", "floating", "mixed-integer-float", "decimal", "empty"), "number"),
    **dict.fromkeys(("datetime64", "datetime", "date", "period"), "date"),
    **dict.fromkeys(("timedelta64", "timedelta"), "duration"),
}
_EPOCH = pd.Timestamp(0)
_UNMEASURED = CategoryAxis(0)


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers are floats less `origin`, dates and durations are seconds, and categories are codes."""

    field: Field
    kind: Kind
    axis: Axis = _UNMEASURED
    categories: tuple[Any, ...] = ()
    text: TextFormat | None = None
    origin: int = 0
    """Taken off integers too large for a float to tell apart."""
    zone: Any = None
    has_missing: bool = False
    whole: bool = False

    @property
    def name(self) -> str:
        return self.field.name

    @classmethod
    def learn(cls, field: Field, series: pd.Series) -> tuple["Column", Floats]:
        """Decide how to read a column, and read it."""
        column = cls._typed(field, _plain(series))
        values = column.encode(series)
        if column.kind == "category":
            axis = CategoryAxis(len(column.categories))
            return replace(column, axis=axis, has_missing=bool((values == MISSING).any())), values
        measured = NumberAxis.measure(values)
        probe = values[:: max(1, len(values) // 20_000)]
        whole = bool((np.isnan(probe) | (probe == np.round(probe))).all())
        return replace(column, axis=measured, has_missing=measured.has_missing, whole=whole), values

    @classmethod
    def _typed(cls, field: Field, series: pd.Series) -> "Column":
        if isinstance(series.dtype, pd.CategoricalDtype) and series.dtype.ordered:
            return cls(field, "ordered", categories=tuple(series.dtype.categories))
        if kind := _kind(series):
            huge = infer_dtype(series) == "integer" and series.notna().any() and abs(int(series.max())) > 2**53
            zone = getattr(series.dtype, "tz", None)
            return cls(field, kind, origin=int(series.min()) if huge else 0, zone=zone)
        distinct = _factorize(field, series)[1]
        if distinct.empty:
            return cls(field, "number")
        declared = isinstance(series.dtype, pd.CategoricalDtype)
        if not declared and (text := detect(field.name, _texts(distinct))):
            return cls(field, text.kind, text=text)
        # Sorting makes the codes, and so the session, independent of the order of the rows.
        kept = distinct[_texts(distinct) != ""].tolist()
        return cls(field, "category", categories=tuple(sorted(kept, key=str)))

    def encode(self, series: pd.Series) -> Floats:
        series = _plain(series)
        if self.kind in ("category", "ordered"):
            codes, distinct = _factorize(self.field, series)
            missing, unseen = (MISSING, UNSEEN) if self.kind == "category" else (np.nan, np.nan)
            known = [self._codes.get(text, unseen) if text else missing for text in _texts(distinct)]
            return np.array([*known, missing], dtype=float)[codes]
        if _kind(series) is None:
            return self._encode_text(series)
        if series.isna().all():
            return np.full(len(series), np.nan)
        if _kind(series) != self.kind:
            raise ValueError(f"Column {self.name!r} should hold {self.kind}s, but holds {_kind(series)}s.")
        if self.kind == "number":
            if self.origin:
                series = series.astype(object) - self.origin if series.hasnans else series - self.origin
            return series.to_numpy(dtype=float, na_value=np.nan) if series.dtype != float else series.to_numpy()
        spans = pd.to_timedelta(series) if self.kind == "duration" else self._instants(series) - _EPOCH.as_unit("s")
        return np.asarray(spans.dt.total_seconds(), dtype=float)

    def decode(self, value: float) -> Any:
        """A value in the user's units; None for missing."""
        if np.isnan(value) or (self.kind == "category" and value < 0):
            return None
        if self.kind in ("category", "ordered"):
            return self.categories[int(np.clip(round(value), 0, len(self.categories) - 1))]
        if self.kind == "number":
            return (
                self.origin + int(value)
                if np.isfinite(value) and value == int(value) and abs(value) < 1e19
                else self.origin + value
            )
        if self.kind == "duration":
            return pd.Timedelta(round(value * 1e6), unit="us")
        instant = pd.Timestamp(round(value * 1e6), unit="us")
        return instant.tz_localize("UTC").tz_convert(self.zone) if self.zone else instant

    @cached_property
    def _codes(self) -> dict[str, int]:
        texts = _texts(pd.Series(self.categories, dtype=object))
        return {text: code for code, text in reversed(list(enumerate(texts)))}

    def _instants(self, series: pd.Series) -> pd.Series:
        """As naive UTC. A time without a zone is taken to be in the column's own."""
        if isinstance(series.dtype, pd.PeriodDtype):
            series = series.dt.to_timestamp()
        if self.zone and series.dtype.kind == "M" and series.dt.tz is None:
            series = series.dt.tz_localize(self.zone, ambiguous=True, nonexistent="shift_forward")
        return pd.to_datetime(series, utc=True).dt.tz_localize(None)

    def _encode_text(self, series: pd.Series) -> Floats:
        codes, distinct = _factorize(self.field, series)
        texts = _texts(distinct)
        if is_blank(texts).all():
            return np.full(len(series), np.nan)
        text = self.text or detect(self.name, texts)
        parsed = text.parse(texts) if text and text.kind == self.kind else pd.Series(np.nan, index=texts.index)
        if (unread := parsed.isna() & ~is_blank(texts)).any():
            raise ValueError(f"Column {self.name!r} should hold {self.kind}s, but holds {texts[unread].iloc[0]!r}.")
        return np.append(replace(self, zone=None).encode(parsed), np.nan)[codes]


def _plain(series: pd.Series) -> pd.Series:
    """Arrow and sparse columns in the dtypes that the rest of pandas knows."""
    if isinstance(series.dtype, pd.SparseDtype):
        return series.astype(series.dtype.subtype)
    if isinstance(series.dtype, pd.ArrowDtype) and series.dtype.kind not in "iufbU":
        return pd.Series(series.array.__arrow_array__().to_pandas().array, index=series.index)
    return series


def _kind(series: pd.Series) -> Kind | None:
    """None for text, booleans and categories."""
    return _KINDS.get(infer_dtype(series.dropna() if series.dtype == object else series))


def _factorize(field: Field, series: pd.Series) -> tuple[np.ndarray, pd.Series]:
    try:
        codes, distinct = pd.factorize(series)
    except (TypeError, NotImplementedError) as error:
        raise ValueError(
            f"Column {field.name!r} holds lists or other nested values. Spread them over columns, or pass it in show=."
        ) from error
    return codes, pd.Series(np.asarray(distinct, dtype=object), dtype=object)


def _texts(values: pd.Series) -> pd.Series:
    """What makes two categories the same: their text without padding, and 4.0 as 4."""
    whole = (int(value) if isinstance(value, float) and value.is_integer() else value for value in values)
    return pd.Series([str(value).strip() for value in whole], dtype=object)
