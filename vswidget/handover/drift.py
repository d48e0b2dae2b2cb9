"""Noticing that a model's input no longer looks like what it learned from."""

import inspect
import warnings
from collections import Counter

import numpy as np
import pandas as pd

from ..table.encoders.encoder import Encoder
from ..table.where import Allowed
from .limited import parts_of
from .predictor import Predictor

NOTABLE = 0.1
"""The share of rows from which new gaps, categories or extremes are more than the tail that any sample misses."""
MOSTLY = 0.8
"""So many values, each several times off the old median, suggest another unit. In the old table half at most were."""
ENOUGH = 20
"""Fewer rows say little about the whole of a column."""
SURGE = 0.35  # more gaps than before, as a share of the rows: three standard errors for `ENOUGH` of them
MANY = 1_000  # rows, of which even a narrow limit should admit one


class DriftWarning(UserWarning):
    """A column that a model is asked to score differs from the one that it learned from."""

    __module__ = "vswidget"


class Drift:
    """Counts over batches, because one batch of a sorted file is unlike the whole."""

    def __init__(self, predictor: Predictor) -> None:
        inner, self._limits = parts_of(predictor)
        self.outside = 0
        self.rows = 0
        self._admitted = [0] * len(self._limits)
        self._limited = [_Column(limit.column, not isinstance(limit, Allowed)) for limit in self._limits]
        self._modelled = [_Column(encoder, True) for encoder in inner.encoders]

    def watch(self, frame: pd.DataFrame) -> None:
        """The model learned only from rows inside the limits."""
        self.rows += len(frame)
        held = [limit.holds(limit.column.field.read(frame)) for limit in self._limits]
        self.outside += int((~np.all(held, axis=0)).sum()) if held else 0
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
        self.encoder = encoder
        self._measured = measured
        self._rows = 0
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, str] = {}

    def watch(self, frame: pd.DataFrame) -> None:
        encoder = self.encoder
        series = self.encoder.field.read(frame)
        self._rows += len(frame)
        for finding, count, example in encoder.oddities(series):
            self._counts[finding] += count
            self._examples.setdefault(finding, example)

    def trouble(self) -> str:
        counts, examples, encoder = self._counts, self._examples, self.encoder

        def rows(finding: str) -> str:
            return f"in {counts[finding]:,} of {self._rows:,} rows"

        filled = self._rows - counts["empty"]
        gaps = encoder.gaps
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
