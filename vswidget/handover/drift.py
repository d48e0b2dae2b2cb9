"""Noticing that a model's input no longer looks like what it learned from."""

import inspect
import warnings
from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..core.predictor import Predictor
from ..engine.data.axes import NumberAxis
from ..table.display import shorten
from ..table.embedding.words import split
from ..table.encoders.categories import CategoryEncoder
from ..table.encoders.contents import Contents, as_texts
from ..table.encoders.encoder import Encoder
from ..table.encoders.quantities import QuantityEncoder
from ..table.encoders.text import TextEncoder, as_prose
from ..table.encoders.times import DateEncoder
from ..table.encoders.vectors import SparseEncoder, VectorEncoder
from ..table.where import Allowed
from .limited import parts_of

NOTABLE = 0.1
"""The share of rows from which new gaps, categories or extremes are more than the tail that any sample misses."""
FACTOR = 5
MOSTLY = 0.8
"""So many values, each `FACTOR` times off the old median, suggest another unit. In the old table half at most were."""
ENOUGH = 20
"""Fewer rows say little about the whole of a column."""
SURGE = 0.35  # more gaps than before, as a share of the rows: three standard errors for `ENOUGH` of them
PROBED = 200  # texts or vectors of each batch: reading them all again would double the work
FOREIGN = 2 / 3  # of a text's words; even a table of a hundred texts knows most words of the next
MANY = 1_000  # rows, of which even a narrow limit should admit one


class DriftWarning(UserWarning):
    """A column that a model is asked to score differs from the one that it learned from."""

    __module__ = "vswidget"


class Drift:
    """Counts over batches, because one batch of a sorted file is unlike the whole."""

    def __init__(self, predictor: Predictor) -> None:
        inner, self._limits = parts_of(predictor)
        self.rows, self._admitted = 0, [0] * len(self._limits)
        self._limited = [_Column(limit.column, not isinstance(limit, Allowed)) for limit in self._limits]
        self._modelled = [_Column(encoder, True) for encoder in inner.encoders]

    def watch(self, frame: pd.DataFrame) -> None:
        """The model learned only from rows inside the limits."""
        self.rows += len(frame)
        held = [limit.holds(limit.column.field.read(frame)) for limit in self._limits]
        self._admitted = [before + int(now.sum()) for before, now in zip(self._admitted, held, strict=True)]
        for columns, rows in ((self._limited, frame), (self._modelled, frame[np.all(held, axis=0)] if held else frame)):
            for column in columns:
                column.watch(rows)

    def messages(self) -> list[str]:
        """At most one for each column."""
        found = {
            limit.column.name: f"None of the {self.rows:,} rows is inside the limit on {limit.column.name!r}."
            for limit, admitted in zip(self._limits, self._admitted, strict=True)
            if not admitted and self.rows >= MANY
        }
        for column in [*self._modelled, *self._limited]:
            if trouble := column.trouble():
                found[column.encoder.name] = f"Column {column.encoder.name!r} {trouble}. Predictions may be wrong."
        return list(found.values())

    def warn(self) -> None:
        """From the user's own line: Python shows a warning once for each line that it comes from."""
        depth, frame = 1, inspect.currentframe()
        while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "vswidget":
            depth, frame = depth + 1, frame.f_back
        for message in self.messages():
            warnings.warn(message, DriftWarning, stacklevel=depth)


class _Column:
    def __init__(self, encoder: Encoder, measured: bool) -> None:
        """An encoder that was not `measured` on a table only lists the values that a limit allows."""
        self.encoder, self._measured, self._rows = encoder, measured, 0
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, str] = {}

    def watch(self, frame: pd.DataFrame) -> None:
        encoder, series = self.encoder, self.encoder.field.read(frame)
        self._rows += len(frame)
        if isinstance(encoder, CategoryEncoder):
            findings = _in_categories(encoder, series)
        elif isinstance(encoder, QuantityEncoder):
            findings = _in_quantities(encoder, series)
        elif isinstance(encoder, TextEncoder):
            findings = _in_texts(encoder, series)
        elif isinstance(encoder, VectorEncoder) and not isinstance(encoder, SparseEncoder):
            findings = _in_vectors(encoder, series)
        else:
            findings = iter([("empty", int(series.isna().sum()), "")])
        for finding, count, example in findings:
            self._counts[finding] += count
            self._examples.setdefault(finding, example)

    def trouble(self) -> str:
        counts, examples, encoder = self._counts, self._examples, self.encoder

        def rows(finding: str) -> str:
            return f"in {counts[finding]:,} of {self._rows:,} rows"

        filled, gaps = self._rows - counts["empty"], getattr(encoder, "gaps", 1.0)
        if counts["respelt"]:
            return f"spells a category differently {rows('respelt')}, which makes it a new one: {examples['respelt']}"
        if not filled and self._rows >= ENOUGH:
            return "is empty in every row"
        if self._measured and counts["empty"] > NOTABLE * self._rows and not encoder.has_missing:
            return f"is empty {rows('empty')}, but had no gaps when the model learned"
        if self._rows >= ENOUGH and counts["empty"] > (gaps + SURGE) * self._rows:
            return f"is empty {rows('empty')}, against {gaps:.0%} when the model learned"
        if self._measured and counts["new"] > NOTABLE * filled:
            return f"has categories that the model never saw {rows('new')}, such as {examples['new']}"
        for finding in ("larger", "smaller"):
            if filled >= ENOUGH and counts[finding] > MOSTLY * filled:
                return f"is far {finding} than when the model learned: {examples[finding]}. Check its unit"
        if counts["probed"] >= ENOUGH and counts["strange"] > counts["probed"] / 2:
            return f"mostly holds {examples['strange']}"
        if counts["outside"] > NOTABLE * filled:
            return f"is outside what the model learned from {rows('outside')}: {examples['outside']}"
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
    if axis.median > 0 and axis.low >= 0 and not encoder.origin and not isinstance(encoder, DateEncoder):
        typical = f"{encoder.display(axis.median)} was typical"
        checks["larger"] = values > FACTOR * axis.median, typical
        checks["smaller"] = values < axis.median / FACTOR, typical
    for finding, (odd, before) in checks.items():
        if odd.any():
            example = encoder.display(float(np.quantile(values[odd], 0.5, method="nearest")))
            yield finding, int(odd.sum()), f"it holds {example}, where {before}"


def _in_texts(encoder: TextEncoder, series: pd.Series) -> Iterator[Finding]:
    texts = [text for text in map(as_prose, series.dropna()) if text]
    yield "empty", len(series) - len(texts), ""
    for text in texts[:: len(texts) // PROBED + 1]:
        yield "probed", 1, ""
        words = [word for word in split(text) if any(map(str.isalpha, word))]
        if not words or sum(word not in encoder.lexicon.numbers for word in words) > FOREIGN * len(words):
            yield "strange", 1, f"words that the model never saw, as in {shorten(text, 40)!r}. Check its language"


def _in_vectors(encoder: VectorEncoder, series: pd.Series) -> Iterator[Finding]:
    """The session's vectors were scaled to lie about 1 from their mean."""
    filled = series.dropna()
    yield "empty", len(series) - len(filled), ""
    lengths = np.sqrt(encoder.encode(filled.iloc[:: len(filled) // PROBED + 1]).squared_norms())
    yield "probed", len(lengths), ""
    strange = int(np.sum((lengths > FACTOR) | (lengths < 1 / FACTOR)))
    yield "strange", strange, "vectors on another scale than when the model learned. Check what made them"
