"""A condition as SQL. sqlglot quotes the names and values, and spells the types of each dialect."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import pandas as pd
from sqlglot import Dialects, exp

from ...table.columns import MISSING, Column
from ...table.names import one_of
from .conditions import Among
from .storage import Storage
from .writing import StoredWriter


class SqlWriter(StoredWriter):
    words: Mapping[str, str] = {"and": "AND", "or": "OR", "in": "IN", "not in": "NOT IN", "==": "=", "!=": "<>"}
    square = "{0} * {0}"  # POWER is optional in SQLite

    def __init__(self, storage: Mapping[Column, Storage], dialect: str | None) -> None:
        super().__init__(storage)
        known = [option.value for option in Dialects if option.value]
        self._dialect = dialect and one_of("dialect", dialect.lower().replace("postgresql", "postgres"), known)

    def constant(self, truth: bool) -> str:
        return f"1 = {int(truth)}"

    def name(self, column: Column) -> str:
        return self._column(column).sql(self._dialect)

    def converted(self, column: Column, arithmetic: bool) -> str:
        value: Any = self._column(column)
        storage = self.storage[column]
        for blank in storage.blanks:
            value = exp.Nullif(this=value, expression=exp.Literal.string(blank))
        for pair in storage.replacements:
            value = exp.Anonymous(this="REPLACE", expressions=[value, *map(exp.Literal.string, pair)])
        if column.kind == "number" and not storage.is_double() and (arithmetic or storage.dtype.kind not in "iu"):
            value = exp.cast(value, "double")
        elif column.kind == "duration" and self._dialect == "sqlite":  # DataFrame.to_sql stores NaT as a number
            value = exp.Nullif(this=value, expression=exp.Literal.number(pd.NaT.value))
        elif column.kind == "date" and self._dialect == "sqlite":
            value = exp.Anonymous(this="JULIANDAY", expressions=[value])
        elif column.kind == "date" and column.text and self._dialect:
            value = exp.cast(value, "timestamp")
        return str(value.sql(self._dialect))

    def time(self, column: Column, value: Any) -> str:
        if column.kind == "duration":
            if self._dialect == "sqlite":  # it has no such type, and DataFrame.to_sql stores a count of ticks
                tick = pd.Series([], dtype=self.storage[column].dtype).dt.unit
                return str(value // pd.Timedelta(1, tick))
            unit, count = (
                ("SECOND", value.total_seconds()) if not value.microseconds else ("MICROSECOND", value.value / 1e3)
            )
            return exp.Interval(this=exp.Literal.string(round(count)), unit=exp.var(unit)).sql(self._dialect)
        if not self._dialect:  # most databases convert a string, and SQLite compares it with the text that it stores
            return super().time(column, value)
        if self._dialect == "sqlite":
            return f"JULIANDAY({self.literal(str(value))})"
        return exp.cast(exp.Literal.string(value), "timestamptz" if column.zone else "timestamp").sql(self._dialect)

    def missing(self, operand: str, negated: bool) -> str:
        return f"{operand} IS {'NOT ' * negated}NULL"

    def literal(self, value: Any) -> str:
        return exp.convert(value if isinstance(value, int | float | Decimal) else str(value)).sql(self._dialect)

    def among(self, test: Among, within: str) -> str:
        if not test.negated or MISSING in test.codes or not test.codes:
            return super().among(test, within)
        # NULL is none of the values, but NOT IN would drop it.
        return self.joined("or", [super().among(test, "or"), self.missing(self.name(test.column), False)], within)

    def _column(self, column: Column) -> exp.Column:
        return exp.Column(this=exp.Identifier(this=column.name, quoted=True))
