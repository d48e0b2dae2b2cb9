"""The rule that a user takes away."""

from typing import Any

import pandas as pd

from ..engine.scores import precision_recall_f
from ..methods.snapshot import Snapshot
from ..stored.archive import pack, unpack
from ..stored.released import provide, revived
from ..table.frames import as_frame
from . import forms  # noqa: F401
from .conditions import Compare, Junction, tests_in
from .fitting import fit_condition
from .storage import Storage
from .to_pandas import PandasWriter
from .to_sql import SqlWriter
from .writing import Writer

FAITHFUL = 0.9


class Rule:
    """A readable condition in the table's own columns and units. `Session.rule` makes these."""

    __module__ = "vswidget"  # the only name that a pickle holds
    agreement: float
    """The F-score, from 0 to 1, of the rows that it selects against `Session.predict()`."""
    comparisons: int
    """How many tests it has."""

    def __init__(self, snapshot: Snapshot) -> None:
        table, columns = snapshot.table, snapshot.questions.columns
        self._condition = fit_condition(snapshot) if len(table) else Junction("or", ())
        tests = list(tests_in(self._condition))
        used = [c for test in tests for c in (test.measure.columns if isinstance(test, Compare) else [test.column])]
        self._storage = {column: Storage.of(table, column) for column in dict.fromkeys(used or columns[:1])}
        selected = self._condition.holds({column: table.values(column) for column in self._storage})
        self.agreement = precision_recall_f(selected, snapshot.predictions)[2]
        self.comparisons = len(tests)

    def __str__(self) -> str:
        text = Writer(self._storage).write(self._condition)
        if self.faithful:
            return text
        return f"{text}  # No short rule is faithful to the model: this one agrees at F = {self.agreement:.2f}."

    def __repr__(self) -> str:
        text, warning = Writer(self._storage).write(self._condition), "" if self.faithful else ", not faithful"
        return f"Rule({text}, agreement={self.agreement:.2f}{warning})"

    def __getstate__(self) -> bytes:
        return pack([self._condition, self._storage, self.agreement, self.comparisons])

    def __setstate__(self, state: Any) -> None:
        parts = unpack(state) if isinstance(state, bytes) else revived(list(state.values()), {})
        self._condition, self._storage, self.agreement, self.comparisons = parts

    @property
    def faithful(self) -> bool:
        """Whether `agreement` is at least 0.9. If not, prefer the classifier."""
        return self.agreement >= FAITHFUL

    def predict(self, table: Any) -> pd.Series:
        """True for each row of a table that meets the condition."""
        frame = as_frame(table)
        values = {column: column.encode(column.field.read(frame)) for column in self._storage}
        return pd.Series(self._condition.holds(values), frame.index, name="match")

    def to_pandas(self) -> str:
        """A string for `DataFrame.query`."""
        return PandasWriter(self._storage).write(self._condition)

    def to_sql(self, dialect: str | None = None) -> str:
        """The condition of a WHERE clause, in standard SQL or a dialect such as "duckdb", "sqlite" or "postgres"."""
        return SqlWriter(self._storage, dialect).write(self._condition)


provide("results.rules.rule", Rule=Rule)
