"""What numbers, dates and durations share: they lie on a scale, and may be stored as text."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from ...engine.arrays import Floats
from ...engine.data.axes import SAMPLE, NumberAxis
from .contents import Contents
from .encoder import Encoder
from .formats import TextFormat, detect, is_blank

USUAL = {"number": TextFormat("number", "."), "date": TextFormat("date", "ISO8601"), "duration": TextFormat("duration")}
"""For texts that are too few to show their format."""


@dataclass(frozen=True, eq=False)
class QuantityEncoder(Encoder[Floats]):
    """Missing is NaN."""

    text: TextFormat | None = None
    whole: bool = False
    origin: int = 0
    """Taken off integers too large for a float to tell apart."""

    @classmethod
    def recognise(cls, contents: Contents) -> Self | None:
        if contents.text_format:
            return cls(contents.field, text=contents.text_format) if contents.text_format.kind == cls.kind else None
        return cls(contents.field) if contents.quantity == cls.kind else None

    @property
    def noun(self) -> str:
        return self.kind

    def encode(self, series: pd.Series) -> Floats:
        contents = Contents(self.field, series)
        if contents.quantity is None:
            return self._encode_text(contents)
        if contents.series.isna().all():
            return np.full(len(series), np.nan)
        if contents.quantity != self.noun:
            raise ValueError(f"Column {self.name!r} should hold {self.noun}s, but holds {contents.quantity}s.")
        return self._floats(contents.series)

    def measured(self, values: Floats) -> Self:
        axis, probe = NumberAxis.measure(values), values[:: max(1, len(values) // SAMPLE)]
        whole = bool((np.isnan(probe) | (probe == np.round(probe))).all())
        return replace(self, axis=axis, has_missing=axis.has_missing, whole=whole)

    @abstractmethod
    def _floats(self, series: pd.Series) -> Floats: ...

    def _parsed_floats(self, parsed: pd.Series) -> Floats:
        return self.encode(parsed)

    def _encode_text(self, contents: Contents) -> Floats:
        texts = contents.texts
        if is_blank(texts).all():
            return np.full(len(contents.series), np.nan)
        text = self.text or detect(self.name, texts) or USUAL[self.noun]
        parsed = text.parse(texts) if text.kind == self.noun else pd.Series(np.nan, index=texts.index)
        if (unread := parsed.isna() & ~is_blank(texts)).any():
            raise ValueError(f"Column {self.name!r} should hold {self.noun}s, but holds {texts[unread].iloc[0]!r}.")
        return np.append(self._parsed_floats(parsed), np.nan)[contents.factorized[0]]
