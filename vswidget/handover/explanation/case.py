"""One row before a model, and variants of it with cells from other rows."""

from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np

from ...engine.arrays import Floats, Ints
from ...engine.caching import cached_property
from ...engine.data.points import Points
from ...engine.data.vectors import Vectors
from ...engine.factvs import Rows
from ...table.display import format_value, shorten
from ...table.encoders.encoder import Encoder
from ...table.questions import Questions
from ...table.table import Table
from ..limited import limits_in_words

PROBED_ROWS = 2_000  # in which to look for other verdicts; the answered rows supply the rare ones
LONGEST = 40  # characters of a cell, so that a line names several


class Judge(Protocol):
    """A model as an explanation sees it. Verdicts are numbers: 0 and 1, or those of the classes."""

    questions: Questions
    said: dict[Any, int]
    """The user's own verdicts, by position."""
    outside: int
    """The verdict of a row outside the limits."""

    def verdicts(self, rows: Rows) -> Ints: ...

    def chances(self, rows: Rows) -> Floats:
        """Rows by verdicts."""

    def name(self, verdict: int) -> str:
        """What follows "it is"."""

    def side(self, verdict: int, helps: bool) -> str:
        """What a cell speaks for, if it helps or hinders the verdict."""

    def chance(self, verdict: int, chances: Floats) -> str: ...

    def reasons(self, row: Rows) -> list[str]: ...


class Case:
    def __init__(self, judge: Judge, table: Table, position: int) -> None:
        self.judge, self.table, self.position = judge, table, position
        self.frame = table.frame.iloc[[position]]
        self.broken = [limit for limit in table.limits if not limit.holds(limit.column.field.read(self.frame))[0]]

    @cached_property
    def values(self) -> dict[Encoder, Any]:
        """The row as the model reads it."""
        return {column: self.table.values(column)[np.array([self.position])] for column in self.judge.questions.columns}

    @cached_property
    def verdict(self) -> int:
        """The model's, whatever the user said."""
        return self.judge.outside if self.broken else int(self.judge.verdicts(self.rows())[0])

    @cached_property
    def chances(self) -> Floats:
        return np.asarray(self.judge.chances(self.rows())[0])

    @cached_property
    def rivals(self) -> Ints:
        """Rows that get another verdict or, if there are none, any rows."""
        probed = np.union1d(self.table.sample(PROBED_ROWS), np.fromiter(self.judge.said, int))
        verdicts = self.judge.verdicts(self.judge.questions.rows(lambda column: self.table.values(column)[probed]))
        return probed[verdicts != self.verdict] if (verdicts != self.verdict).any() else probed

    def differs(self, column: Encoder, position: int) -> bool:
        """As the model reads them: two long texts or two pictures may look alike in a line."""
        pair = self.values[column], self.table.values(column)[np.array([position])]
        mine, theirs = (values.dense if isinstance(values, Vectors) else values for values in pair)
        return not np.array_equal(mine, theirs, equal_nan=True)

    def row_name(self, position: int | None = None) -> str:
        label = self.table.label(self.position if position is None else position)
        return repr(label) if isinstance(label, str) else str(label)

    def points(self) -> Points:
        return Points([column.axis for column in self.values], list(self.values.values()))

    def rows(self, changed: Mapping[Encoder, Any] | None = None, count: int = 1) -> Rows:
        """So many copies of the row, with other values in some columns."""
        changed = changed or {}
        copies = np.zeros(count, int)
        return self.judge.questions.rows(lambda c: changed[c] if c in changed else self.values[c][copies])

    def score(self, points: Points) -> Floats:
        """For each of these variants, the probability of the row's verdict."""
        changed = dict(zip(self.values, points.columns, strict=True))
        return self.judge.chances(self.rows(changed))[:, self.verdict]

    def stored(self, column: Encoder, position: int | None = None) -> Any:
        """A cell of this row, or of another."""
        return self.table.series[column.field].iloc[self.position if position is None else position]

    def cell(self, column: Encoder, position: int | None = None) -> str:
        return f"{column.name} is {shown(self.stored(column, position))}"

    def broken_limits(self) -> list[str]:
        return [f"The limit {limits_in_words((limit,))}: {self.cell(limit.column)}" for limit in self.broken]


def shown(value: Any) -> str:
    text = format_value(value)
    if text is None:
        return "missing"
    text = shorten(" ".join(text.split()), LONGEST)
    return repr(text) if isinstance(value, str) else text
