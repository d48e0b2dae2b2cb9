"""What numbers, dates and durations share: they lie on a scale, and may be stored as text."""

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from ...engine.arrays import Floats
from ...engine.data.axes import SAMPLE, NumberAxis
from .contents import Contents
from .encoder import Encoder, Oddity
from .formats import TextFormat, detect, is_blank

USUAL = {"number": TextFormat("number", "."), "date": TextFormat("date", "ISO8601"), "duration": TextFormat("duration")}
"""For texts that are too few to show their format."""
FACTOR = 5
"""Values so many times off the old median may be in another unit."""


@dataclass(frozen=True, eq=False)
class QuantityEncoder(Encoder[Floats]):
    """Missing is NaN."""

    views = ("curve",)
    is_ordered = True
    example: ClassVar[str]
    """How people type one."""
    units: ClassVar[tuple[tuple[str, int], ...]] = (("", 1),)
    """Those in which a plot may count, the largest first, each with its size in encoded values."""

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
        """What pandas and SQL take it for: "number", "date" or "duration"."""
        return self.kind

    @property
    def quantity(self) -> Self:
        return self

    @property
    def scale(self) -> NumberAxis:
        assert isinstance(self.axis, NumberAxis)
        return self.axis

    @property
    def counts(self) -> bool:
        """It holds whole numbers."""
        return False

    @property
    def time_zone(self) -> Any:
        return None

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
        axis = NumberAxis.measure(values)
        probe = values[:: max(1, len(values) // SAMPLE)]
        whole = bool((np.isnan(probe) | (probe == np.round(probe))).all())
        return replace(self, axis=axis, has_missing=axis.has_missing, whole=whole)

    def span(self, typed: Any) -> tuple[float, float]:
        """Of a period that someone typed, its start and the next one's; of a single value, that value twice."""
        with suppress(ValueError, TypeError, OverflowError):
            value = self._typed(typed.strip() if isinstance(typed, str) else typed)
            ends = [value.start_time, (value + 1).start_time] if isinstance(value, pd.Period) else [value, value]
            first, after = self.encode(pd.Series(ends)).tolist()
            if not np.isnan(first):
                return first, after
        raise ValueError(f"{self.name!r} needs a {self.noun} such as {self.example}, not {typed!r}.")

    def landmarks(self, value: float) -> Iterator[float]:
        """Nearby values that people call round though their digits are not, the roundest first."""
        return iter(())

    def oddities(self, series: pd.Series) -> Iterator[Oddity]:
        values = self.encode(series)
        yield Oddity("empty", int(np.isnan(values).sum()))
        values = values[np.isfinite(values)]
        for what, odd, before in self._odd_values(values):
            if odd.any():
                example = self.display(float(np.quantile(values[odd], 0.5, method="nearest")))
                yield Oddity(what, int(odd.sum()), f"it holds {example}, where {before}")

    def _odd_values(self, values: Floats) -> Iterator[tuple[str, Any, str]]:
        scale = self.scale
        yield self._outside(values, scale.spread)
        if scale.median > 0 and scale.low >= 0 and not self.origin:
            typical = f"{self.display(scale.median)} was typical"
            yield "larger", values > FACTOR * scale.median, typical
            yield "smaller", values < scale.median / FACTOR, typical

    def _outside(self, values: Floats, margin: float) -> tuple[str, Any, str]:
        low, high = self.scale.low, self.scale.high
        odd = (values < low - margin) | (values > high + margin)
        return "outside", odd, f"the range was {self.display(low)} to {self.display(high)}"

    @abstractmethod
    def _typed(self, typed: Any) -> Any:
        """A value or a period."""

    @abstractmethod
    def _floats(self, series: pd.Series) -> Floats: ...

    def _parsed_floats(self, parsed: pd.Series) -> Floats:
        return self.encode(parsed)

    def _format_of(self, texts: pd.Series) -> TextFormat:
        return self.text or detect(self.name, texts) or USUAL[self.noun]

    def _encode_text(self, contents: Contents) -> Floats:
        texts = contents.texts
        if is_blank(texts).all():
            return np.full(len(contents.series), np.nan)
        text = self._format_of(texts)
        parsed = text.parse(texts) if text.kind == self.noun else pd.Series(np.nan, index=texts.index)
        if (unread := parsed.isna() & ~is_blank(texts)).any():
            raise ValueError(f"Column {self.name!r} should hold {self.noun}s, but holds {texts[unread].iloc[0]!r}.")
        return np.append(self._parsed_floats(parsed), np.nan)[contents.factorized[0]]
