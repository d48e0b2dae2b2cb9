"""The rule that a user takes away."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ...engine.arrays import Bools, Floats
from ...engine.scores import precision_recall_f
from ...table.encoders.encoder import Encoder
from ...table.frames import as_frame
from ...table.table import Table
from ..stored.archive import pack, unpack
from .conditions import Compare, Condition, Junction, join, tests_in
from .limits import limit_condition
from .simplifying import simplified
from .storage import Storage
from .to_pandas import PandasWriter
from .to_sql import SqlWriter
from .writing import Writer

FAITHFUL = 0.9
ALWAYS = Junction("and", ())


class Rule:
    """A readable condition in the table's own columns and units. `Session.rule` makes these."""

    __module__ = "vswidget"  # the only name that a pickle holds
    agreement: float
    """The F-score, from 0 to 1, of the rows that it selects against `Session.predict()`."""
    comparisons: int
    """How many tests it has."""

    def __init__(self, table: Table, condition: Condition, predictions: Bools, stand_in: Encoder) -> None:
        """It adds the table's limits. pandas can write "every row" only as a test of some column, `stand_in`."""
        self._limits = limit_condition(table.limits, table)
        self._learned = condition
        columns = columns_in(join("and", [self._limits, condition])) or [stand_in]
        self._storage = {column: Storage.of(table, column) for column in columns}
        selected = holds(condition, len(table), table.values) & table.admits
        self.agreement = precision_recall_f(selected, predictions)[2]
        self.comparisons = len(list(tests_in(self._condition)))

    @property
    def _condition(self) -> Condition:
        """As it is shown and written."""
        return simplified(join("and", [self._limits, self._learned]))

    def __str__(self) -> str:
        text = readable(self)
        if self.faithful:
            return text
        warning = f"No short rule is faithful to the model: this one agrees at F = {self.agreement:.2f}."
        return f"{text}  # {warning} Use session.classifier()."

    def __repr__(self) -> str:
        text = readable(self)
        warning = "" if self.faithful else ", not faithful"
        return f"Rule({text}, agreement={self.agreement:.2f}{warning})"

    def __getstate__(self) -> bytes:
        return pack([self._learned, self._storage, self.agreement, self.comparisons, self._limits])

    def __setstate__(self, state: bytes) -> None:
        self._learned, self._storage, self.agreement, self.comparisons, *limits = unpack(state)
        self._limits = limits[0] if limits else ALWAYS

    @property
    def faithful(self) -> bool:
        """Whether `agreement` is at least 0.9. If not, prefer the classifier."""
        return self.agreement >= FAITHFUL

    def predict(self, table: Any) -> pd.Series:
        """True for each row of a table that meets the condition."""
        frame = as_frame(table)
        match = holds(self._limits, len(frame), reader_of(frame))
        match[match] = holds(self._learned, int(match.sum()), reader_of(frame if match.all() else frame[match]))
        return pd.Series(match, frame.index, name="match")

    def to_pandas(self) -> str:
        """A string for `DataFrame.query`."""
        return PandasWriter(self._storage).write(self._condition)

    def to_sql(self, dialect: str | None = None) -> str:
        """The condition of a WHERE clause, in standard SQL or a dialect: "duckdb", "postgres" or "sqlite"."""
        return SqlWriter(self._storage, dialect).write(self._condition)


def readable(rule: Rule) -> str:
    return Writer(rule._storage).write(rule._condition)


def columns_in(condition: Condition) -> list[Encoder]:
    groups = (test.measure.columns if isinstance(test, Compare) else [test.column] for test in tests_in(condition))
    return list(dict.fromkeys(column for group in groups for column in group))


def reader_of(frame: pd.DataFrame) -> Callable[[Encoder], Floats]:
    return lambda column: column.encode(column.field.read(frame))


def holds(condition: Condition, rows: int, read: Callable[[Encoder], Floats]) -> Bools:
    values = {column: read(column) for column in columns_in(condition)}
    return np.array(condition.holds(values)) if values else np.full(rows, condition == ALWAYS)
