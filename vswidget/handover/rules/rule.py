"""The rule that a user takes away."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

import pandas as pd

from ...engine.arrays import Bools
from ...engine.scores import precision_recall_f
from ...table.encoders.encoder import Encoder
from ...table.frames import as_frame
from ...table.names import unknown
from ...table.table import Table
from ..limited import limit_condition
from ..stored.forms import pack, unpack
from .conditions import ALWAYS, Condition, columns_in, join, selected, tests_in
from .simplifying import simplified
from .writing import in_words
from .writing.storage import Storage
from .writing.to_pandas import PandasWriter
from .writing.to_sql import SqlWriter

FAITHFUL = 0.9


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
        self.agreement = precision_recall_f(selected(condition, table.frame) & table.admits, predictions)[2]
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
        match = selected(self._limits, frame)
        match[match] = selected(self._learned, frame if match.all() else frame[match])
        return pd.Series(match, frame.index, name="match")

    def to_pandas(self) -> str:
        """A string for `DataFrame.query`."""
        return PandasWriter(self._storage).write(self._condition)

    def to_sql(self, dialect: str | None = None) -> str:
        """The condition of a WHERE clause, in standard SQL or a dialect: "duckdb", "postgres" or "sqlite"."""
        return SqlWriter(self._storage, dialect).write(self._condition)


def readable(rule: Rule) -> str:
    """Without the warning that `str` may add."""
    return in_words(rule._condition)


class NamedRules(Mapping[Any, Rule]):
    """A rule for each class or tag."""

    _noun: ClassVar[str]
    _rules: dict[Any, Rule]
    agreement: float

    def __getitem__(self, name: Any) -> Rule:
        if name not in self._rules:
            raise KeyError(unknown(self._noun, name, self._rules))
        return self._rules[name]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._rules)

    def __len__(self) -> int:
        return len(self._rules)

    def __repr__(self) -> str:
        warning = "" if self.faithful else ", not faithful"
        return f"{type(self).__name__}({list(self)}, agreement={self.agreement:.2f}{warning})"

    @property
    def faithful(self) -> bool:
        """Whether `agreement` is at least 0.9. If not, prefer the classifier."""
        return self.agreement >= FAITHFUL

    @property
    def _verdict(self) -> str:
        return "Together they agree" if self.faithful else "No short rules are faithful to the model: these agree"
