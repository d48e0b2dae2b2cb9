"""Noticing that a model's input no longer looks like what it learned from."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from ..engine.data.axes import NumberAxis
from ..table.display import shorten
from ..table.encoders.categories import CategoryEncoder
from ..table.encoders.contents import Contents, as_texts
from ..table.encoders.encoder import Encoder
from ..table.encoders.quantities import QuantityEncoder
from ..table.encoders.times import DateEncoder

NOTABLE = 0.1
"""The share of rows from which new gaps, categories or extremes are more than the tail that any sample misses."""
FACTOR = 5
MOSTLY = 0.8
"""So many values, each `FACTOR` times off the old median, suggest another unit. In the old table half at most were."""
ENOUGH = 20
"""Fewer rows say little about the whole of a column."""


class DriftWarning(UserWarning):
    """A column that a model is asked to score differs from the one that it learned from."""

    __module__ = "vswidget"


class Drift:
    """Counts over batches, because one batch of a sorted file is unlike the whole."""

    def __init__(self, encoders: Sequence[Encoder]) -> None:
        self._rows = 0
        self._counts: dict[Encoder, Counter[str]] = {encoder: Counter() for encoder in encoders}
        self._examples: dict[tuple[Encoder, str], str] = {}

    def watch(self, frame: pd.DataFrame) -> None:
        self._rows += len(frame)
        for encoder, counts in self._counts.items():
            series = encoder.field.read(frame)
            if isinstance(encoder, CategoryEncoder):
                findings = _in_categories(encoder, series)
            elif isinstance(encoder, QuantityEncoder):
                findings = _in_quantities(encoder, series)
            else:
                findings = iter([("empty", int(series.isna().sum()), "")])
            for finding, count, example in findings:
                counts[finding] += count
                self._examples.setdefault((encoder, finding), example)

    def messages(self) -> list[str]:
        found = ((encoder, self._trouble(encoder, counts)) for encoder, counts in self._counts.items())
        return [
            f"Column {encoder.name!r} {trouble}. Predictions may be wrong." for encoder, trouble in found if trouble
        ]

    def _trouble(self, encoder: Encoder, counts: Counter[str]) -> str:
        def rows(finding: str) -> str:
            return f"in {counts[finding]:,} of {self._rows:,} rows"

        def example(finding: str) -> str:
            return self._examples[encoder, finding]

        filled = self._rows - counts["empty"]
        if counts["empty"] > NOTABLE * self._rows and not encoder.has_missing:
            return f"is empty {rows('empty')}, but had no gaps when the model learned"
        if not filled and self._rows >= ENOUGH:
            return "is empty in every row"
        if counts["respelt"]:
            return f"spells a category differently {rows('respelt')}, which makes it a new one: {example('respelt')}"
        if counts["new"] > NOTABLE * filled:
            return f"has categories that the model never saw {rows('new')}, such as {example('new')}"
        for finding in ("larger", "smaller"):
            if filled >= ENOUGH and counts[finding] > MOSTLY * filled:
                return f"is far {finding} than when the model learned: {example(finding)}. Check its unit"
        if counts["outside"] > NOTABLE * filled:
            return f"is outside what the model learned from {rows('outside')}: {example('outside')}"
        return ""


Finding = tuple[str, int, str]
"""What was found, in how many rows, and an example."""


def _in_categories(encoder: CategoryEncoder, series: pd.Series) -> Iterator[Finding]:
    contents = Contents(encoder.field, series)
    known = set(as_texts(pd.Series(encoder.categories, dtype=object)))
    alike = {_letters(text): text for text in known}
    empty, *counts = np.bincount(contents.factorized[0] + 1, minlength=len(contents.texts) + 1).tolist()
    yield "empty", empty, ""
    for text, count in zip(contents.texts, counts, strict=True):
        if not text:
            yield "empty", count, ""
        elif text not in known and _letters(text) in alike:
            yield "respelt", count, f"{shorten(text, 40)!r} for {shorten(alike[_letters(text)], 40)!r}"
        elif text not in known:
            yield "new", count, repr(shorten(text, 40))


def _letters(text: str) -> str:
    return "".join(text.casefold().replace("_", " ").split())


def _in_quantities(encoder: QuantityEncoder, series: pd.Series) -> Iterator[Finding]:
    values, axis = encoder.encode(series), encoder.axis
    assert isinstance(axis, NumberAxis)
    yield "empty", int(np.isnan(values).sum()), ""
    values = values[np.isfinite(values)]
    # Next month's dates are always later, so they get as long again as the table spanned.
    margin = axis.high - axis.low if isinstance(encoder, DateEncoder) else axis.spread
    span = f"the range was {encoder.display(axis.low)} to {encoder.display(axis.high)}"
    checks = {"outside": ((values < axis.low - margin) | (values > axis.high + margin), span)}
    if axis.median > 0 and axis.low >= 0 and not encoder.origin:
        typical = f"{encoder.display(axis.median)} was typical"
        checks["larger"] = values > FACTOR * axis.median, typical
        checks["smaller"] = values < axis.median / FACTOR, typical
    for finding, (odd, before) in checks.items():
        if odd.any():
            example = encoder.display(float(np.quantile(values[odd], 0.5, method="nearest")))
            yield finding, int(odd.sum()), f"it holds {example}, where {before}"
