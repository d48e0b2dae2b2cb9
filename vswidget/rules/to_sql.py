"""A condition as SQL. sqlglot quotes the names and values, and spells the types of each dialect."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import pandas as pd
from sqlglot import Dialects, exp

from ..table.encoders.categories import MISSING
from ..table.encoders.encoder import Encoder
from ..table.encoders.numbers import NumberEncoder
from ..table.encoders.quantities import QuantityEncoder
from ..table.encoders.times import DateEncoder, DurationEncoder
from ..table.names import one_of
from .conditions import Among
from .storage import Storage
from .writing import StoredWriter

DIALECTS = {"duckdb": "DuckDB", "postgres": "PostgreSQL", "sqlite": "SQLite"}
"""Those that the tests run."""


class SqlWriter(StoredWriter):
    words: Mapping[str, str] = {"and": "AND", "or": "OR", "in": "IN", "not in": "NOT IN", "==": "=", "!=": "<>"}
    square = "{0} * {0}"  # POWER is optional in SQLite

    def __init__(self, storage: Mapping[Encoder, Storage], dialect: str | None) -> None:
        super().__init__(storage)
        known = [option.value for option in Dialects if option.value]
        self._dialect = dialect and one_of("dialect", dialect.lower().replace("postgresql", "postgres"), known)

    def constant(self, truth: bool) -> str:
        return f"1 = {int(truth)}"

    def name(self, column: Encoder) -> str:
        return self._column(column).sql(self._dialect)

    def converted(self, column: QuantityEncoder, arithmetic: bool) -> str:
        value: Any = self._column(column)
        storage = self.storage[column]
        for blank in storage.blanks:
            value = exp.Nullif(this=value, expression=exp.Literal.string(blank))
        for pair in storage.replacements:
            value = exp.Anonymous(this="REPLACE", expressions=[value, *map(exp.Literal.string, pair)])
        if isinstance(column, NumberEncoder) and not storage.is_double() and (arithmetic or storage.kind not in "iu"):
            value = exp.cast(value, "double")
        elif (
            isinstance(column, DurationEncoder) and self._dialect == "sqlite"
        ):  # DataFrame.to_sql stores NaT as a number
            value = exp.Nullif(this=value, expression=exp.Literal.number(pd.NaT.value))
        elif isinstance(column, DateEncoder) and self._dialect == "sqlite":
            value = exp.Anonymous(this="JULIANDAY", expressions=[value])
        elif isinstance(column, DateEncoder) and column.text and self._dialect:
            value = exp.cast(value, "timestamp")
        return str(value.sql(self._dialect))

    def time(self, column: Encoder, value: Any) -> str:
        if isinstance(column, DurationEncoder):
            if self._dialect == "sqlite":  # it has no such type, and DataFrame.to_sql stores a count of ticks
                tick: Any = "".join(re.findall(r"\[([mun]?s)\]", self.storage[column].dtype)) or "ns"
                return str(value // pd.Timedelta(1, tick))
            unit, count = (
                ("SECOND", value.total_seconds()) if not value.microseconds else ("MICROSECOND", value.value / 1e3)
            )
            return exp.Interval(this=exp.Literal.string(round(count)), unit=exp.var(unit)).sql(self._dialect)
        if not self._dialect:  # most databases convert a string, and SQLite compares it with the text that it stores
            return super().time(column, value)
        if self._dialect == "sqlite":
            return f"JULIANDAY({self.literal(str(value))})"
        return exp.cast(exp.Literal.string(value), "timestamptz" if value.tz else "timestamp").sql(self._dialect)

    def missing(self, operand: str, negated: bool) -> str:
        return f"{operand} IS {'NOT ' * negated}NULL"

    def literal(self, value: Any) -> str:
        return exp.convert(value if isinstance(value, int | float | Decimal) else str(value)).sql(self._dialect)

    def among(self, test: Among, within: str) -> str:
        if not test.negated or MISSING in test.codes or not test.codes:
            return super().among(test, within)
        # NULL is none of the values, but NOT IN would drop it.
        return self.joined("or", [super().among(test, "or"), self.missing(self.name(test.column), False)], within)

    def _column(self, column: Encoder) -> exp.Column:
        return exp.Column(this=exp.Identifier(this=column.name, quoted=True))
