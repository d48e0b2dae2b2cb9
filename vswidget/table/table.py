"""A private copy of the user's table, with its columns encoded on demand."""

import warnings
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..engine.arrays import Floats, Ints, sample_rows
from ..engine.data.points import Points
from . import limits
from .combine import Combine
from .encoders import learn
from .encoders.encoder import Encoder
from .frames import Field, as_frame, fields, find_fields
from .questions import Question, Questions, by_wording, check_wordings
from .where import Limits, inside

INDEX_LEFTOVERS = ("index", "level_0", "Unnamed: 0")
"""What `reset_index` and a round trip through CSV make of the index. They say nothing about a row."""


class Table:
    def __init__(self, table: Any, *, copy: bool = True) -> None:
        frame = as_frame(table)
        self.frame = frame.copy() if copy else frame
        self._learned: dict[Field, tuple[Encoder, Floats]] = {}
        self._samples: dict[int, Ints] = {}
        self.limits: Limits = ()
        self._outer: tuple[Table, Ints] | None = None

    def __len__(self) -> int:
        return len(self.frame)

    @cached_property
    def fields(self) -> list[Field]:
        return fields(self.frame)

    @cached_property
    def series(self) -> dict[Field, pd.Series]:
        return {field: series for field, (_, series) in zip(self.fields, self.frame.items(), strict=True)}

    @cached_property
    def content(self) -> list[Field]:
        return [field for field in self.fields if field.label not in INDEX_LEFTOVERS] or self.fields

    def within(self, limits: Limits) -> "Table":
        """The rows inside the limits. The model sees no others."""
        positions = np.flatnonzero(inside(limits, self.frame))
        table = Table(self.frame.iloc[positions], copy=False)
        table.limits, table._outer = limits, (self, positions)
        return table

    @property
    def whole(self) -> "Table":
        """The user's table, of which this one may be a part."""
        return self._outer[0] if self._outer else self

    def in_whole(self, positions: Any) -> Any:
        return self._outer[1][positions] if self._outer else positions

    def from_whole(self, position: int) -> int | None:
        """None for a row outside the limits."""
        if self._outer is None:
            return position
        found = int(np.searchsorted(self._outer[1], position))
        return found if position in self._outer[1][found : found + 1] else None

    def spread(self, values: np.ndarray, outside: Any = 0) -> np.ndarray:
        """Values for these rows, along the first axis, as values for the whole table."""
        if self._outer is None:
            return values
        spread = np.full((len(self.whole), *values.shape[1:]), outside, values.dtype)
        spread[self._outer[1]] = values
        return spread

    def column(self, field: Field) -> Encoder:
        if field not in self._learned:
            self._learned[field] = learn(field, self.series[field])
        return self._learned[field][0]

    def values(self, column: Encoder) -> Floats:
        return self._learned[column.field][1]

    def points(self, questions: Questions) -> Points:
        """All the questions' columns together."""
        return Points([column.axis for column in questions.columns], [self.values(c) for c in questions.columns])

    def sample(self, size: int) -> Ints:
        """Uniform positions, always the same."""
        if size not in self._samples:
            self._samples[size] = sample_rows(len(self), size, np.random.default_rng(0))
        return self._samples[size]

    def questions(self, spec: Any, combine: Any, unmodelled: Sequence[Field] = ()) -> Questions:
        """A question with None for its columns is about all the usable ones that are not `unmodelled`."""
        rest = [field for field in self.content if field not in unmodelled]
        named = by_wording(spec)
        if not named:
            raise ValueError("There must be at least one question.")
        limits.check(len(named), limits.MAX_QUESTIONS, "questions", "Join the ones about related columns.")
        check_wordings(list(named))
        logic = Combine.parse(combine, list(named))
        chosen = {
            wording: rest if names is None else find_fields(self.frame, names) for wording, names in named.items()
        }
        count = len({field for group in chosen.values() for field in group})
        limits.check(count, limits.MAX_COLUMNS, "columns in questions", "Reduce them first, for example by PCA.")
        items = []
        for wording, group in chosen.items():
            columns = self._usable(group) if named[wording] is None else [self.column(field) for field in group]
            if not columns:
                raise ValueError(f"The question {wording!r} has no columns to learn from.")
            items.append(Question(wording, tuple(columns)))
        return Questions(tuple(items), logic)

    def position(self, label: Hashable, index: pd.Index | None = None) -> int:
        """The one row that a label names, in the table's index or in another of the same rows."""
        try:
            found = (self.frame.index if index is None else index).get_loc(label)
        except (KeyError, TypeError, pd.errors.InvalidIndexError):
            raise KeyError(
                f"No row has the index label {label!r}. To count from the top, use session.row(position=)."
            ) from None
        positions = [found] if isinstance(found, int | np.integer) else np.arange(len(self))[found]
        if len(positions) != 1:
            raise ValueError(
                f"The index label {label!r} names {len(positions)} rows. Pick one with session.row(position=)."
            )
        return int(positions[0])

    def _usable(self, group: list[Field]) -> list[Encoder]:
        """Without constant columns, names and ids; or with them, if there is nothing else."""
        columns = []
        for field in group:
            try:
                columns.append(self.column(field))
            except ValueError as error:
                warnings.warn(f"{error} It is left out.", stacklevel=5)
        return [column for column in columns if column.informative(self.values(column))] or columns
