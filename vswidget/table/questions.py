"""The questions of a session, and what it takes to put them to another table."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..engine.arrays import Floats
from ..engine.caching import cached_property
from ..engine.data.axes import Axis
from ..engine.data.points import Points
from ..engine.factvs import Rows
from .combine import Combine
from .encoders.encoder import Encoder
from .frames import Field

DEFAULT_WORDING = "A match?"
REST_WORDING = "Anything else?"
"""The hidden question that takes what no reason explains."""


@dataclass(frozen=True, eq=False)
class Question:
    wording: str
    columns: tuple[Encoder, ...]

    @cached_property
    def axes(self) -> list[Axis]:
        return [column.axis for column in self.columns]


@dataclass(frozen=True, eq=False)
class Questions:
    items: tuple[Question, ...]
    combine: Combine
    table_columns: tuple[Field, ...] = ()
    """All those of the table that they were first put to, which tells the columns of an array apart."""

    @cached_property
    def wordings(self) -> list[str]:
        return [question.wording for question in self.items]

    @cached_property
    def columns(self) -> list[Encoder]:
        return list(dict.fromkeys(column for question in self.items for column in question.columns))

    def joined(self) -> "Questions":
        """All the columns as one question about the label."""
        if self.combine.spec(self.wordings) in ("all", "any") and len(self.items) == 1:
            return self
        return Questions((Question(DEFAULT_WORDING, tuple(self.columns)),), Combine(0, 1), self.table_columns)

    def rows(self, read: Callable[[Encoder], Floats]) -> Rows:
        values = {column: read(column) for column in self.columns}
        return [Points(question.axes, [values[column] for column in question.columns]) for question in self.items]

    def encode(self, frame: pd.DataFrame) -> Rows:
        series = {column: column.field.read(frame) for column in self.columns}  # name a missing column at once
        return self.rows(lambda column: column.encode(series[column]))


def check_wordings(wordings: Sequence[Any]) -> None:
    for wording in wordings:
        if not isinstance(wording, str) or not wording.strip():
            raise ValueError(f"A question's wording must be some text, not {wording!r}.")
        if wording == "label":
            raise ValueError('No question may be called "label": that is the name of their combined answer.')


def by_wording(spec: Any) -> Mapping[str, Any]:
    return spec if isinstance(spec, Mapping) else {DEFAULT_WORDING: spec}
