"""The limits of where= in what is handed over: around a predictor, and as part of a rule."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from ..engine.arrays import Ints
from ..table.encoders.categories import MISSING
from ..table.encoders.encoder import Encoder
from ..table.frames import Field
from ..table.table import Table
from ..table.where import Allowed, AllowedQuantities, Bounds, Limit, Limits, as_stored, inside
from .predictor import Predictor
from .rules.conditions import Among, Compare, Condition, Missing, Sign, join
from .rules.writing import in_words
from .stored.forms import form

Scores = TypeVar("Scores", pd.Series, pd.DataFrame)


@dataclass(frozen=True, eq=False, repr=False)
class Limited:
    """The model never sees a row outside. That row is no match, has no class, and all its probabilities are zero."""

    inner: Predictor
    limits: Limits

    def __repr__(self) -> str:
        return f"{self.inner!r}, limits={limits_in_words(self.limits)!r}"

    @property
    def label_name(self) -> str:
        return self.inner.label_name

    @property
    def classes(self) -> Sequence[Any]:
        return self.inner.classes

    @property
    def encoders(self) -> Sequence[Encoder]:
        return self.inner.encoders

    @property
    def columns(self) -> list[Field]:
        return list(dict.fromkeys([*self.inner.columns, *(limit.column.field for limit in self.limits)]))

    @property
    def table_columns(self) -> Sequence[Field]:
        return self.inner.table_columns

    def for_labels(self) -> "Limited":
        return Limited(self.inner.for_labels(), self.limits)

    def score(self, frame: pd.DataFrame) -> pd.DataFrame:
        kept = np.flatnonzero(inside(self.limits, frame))
        return _spread(self.inner.score(frame.take(kept)), kept, frame.index)

    def probabilities(self, frame: pd.DataFrame, by_question: bool) -> pd.Series | pd.DataFrame:
        kept = np.flatnonzero(inside(self.limits, frame))
        chances: Any = self.inner.probabilities(frame.take(kept), by_question)
        return _spread(chances, kept, frame.index)


def limited(predictor: Predictor, limits: Limits) -> Predictor:
    return Limited(predictor, limits) if limits else predictor


def parts_of(predictor: Predictor) -> tuple[Predictor, Limits]:
    return (predictor.inner, predictor.limits) if isinstance(predictor, Limited) else (predictor, ())


def _spread(scores: Scores, kept: Ints, index: pd.Index) -> Scores:
    """The scores of the rows at `kept`, as scores of all the rows of `index`."""
    places = np.full(len(index), -1)
    places[kept] = np.arange(len(kept))

    def column(values: pd.Series) -> pd.Series:
        outside = {"b": False, "f": 0.0}.get(values.dtype.kind)
        return pd.Series(values.array.take(places, allow_fill=True, fill_value=outside), name=values.name)

    if isinstance(scores, pd.Series):
        return column(scores).set_axis(index)
    columns = {place: column(values) for place, (_, values) in enumerate(scores.items())}
    return pd.DataFrame(columns, pd.RangeIndex(len(index))).set_axis(index).set_axis(scores.columns, axis=1)


def limits_in_words(limits: Limits) -> str:
    return in_words(limit_condition(limits)) if limits else ""


def limit_condition(limits: Limits, table: Table | None = None) -> Condition:
    """With `table` its bounds take in the values as that table stores them, which a query needs."""
    return join("and", [_condition(limit, table) for limit in limits])


def _condition(limit: Limit, table: Table | None) -> Condition:
    if isinstance(limit, Bounds):
        return _between(limit, table)
    if isinstance(limit, Allowed):
        gaps = [int(MISSING)] if limit.missing else []
        return Among(limit.column, (*range(len(limit.column.categories)), *gaps), False)
    spans = [_between(span, table) for span in limit.spans]
    return join("or", [*spans, Missing(limit.column, False)] if limit.missing else spans)


def _between(bounds: Bounds, table: Table | None) -> Condition:
    column, low, high = bounds.column, bounds.low, bounds.high
    if table is not None:
        series = table.series[column.field]
        low = min(low, as_stored(low, series))
        high = max(high, as_stored(high, series))
    if low == high:
        return Compare.on(column, "==", low)
    ends: list[tuple[Sign, float]] = [(">=", low), ("<=" if bounds.high_included else "<", high)]
    tests = [Compare.on(column, sign, end) for sign, end in ends if np.isfinite(end)]
    return join("and", tests or [Missing(column, True)])


form("limited", Limited, "inner limits")
form("bounds", Bounds, "column low high high_included")
form("allowed", Allowed, "column missing")
form("allowed quantities", AllowedQuantities, "column spans missing")
