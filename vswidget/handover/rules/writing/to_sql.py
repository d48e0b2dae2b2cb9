"""A condition as SQL."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ....table.encoders.categories import MISSING
from ....table.encoders.encoder import Encoder
from ....table.encoders.quantities import QuantityEncoder
from ..conditions import Among, Compare, Contains, Measure, Missing
from .sql_dialect import Dialect, SqlTimes
from .storage import Storage, StoredWriter

DIALECTS = {"duckdb": "DuckDB", "postgres": "PostgreSQL", "sqlite": "SQLite"}
"""Those that the tests run."""
NAN_IS_LARGEST = ("duckdb", "postgres", "redshift", "snowflake", "spark", "spark2", "databricks", "hive")


class SqlWriter(StoredWriter):
    words: Mapping[str, str] = {"and": "AND", "or": "OR", "in": "IN", "not in": "NOT IN", "==": "=", "!=": "<>"}
    square = "{0} * {0}"  # POWER is optional in SQLite

    def __init__(self, storage: Mapping[Encoder, Storage], dialect: str | None) -> None:
        super().__init__(storage)
        self._dialect = Dialect(dialect)

    def constant(self, truth: bool) -> str:
        return f"1 = {int(truth)}"

    def name(self, column: Encoder) -> str:
        """As pandas, DuckDB and Parquet name it, which for a column of several levels is the text of its tuple."""
        storage = self.storage[column]
        if storage.has_namesake or (storage.has_case_twin and self._dialect.name != "postgres"):
            raise ValueError(f"SQL cannot tell the column {column.name!r} from another of that name. Rename one.")
        return self._dialect.identifier(str(column.field.label))

    def converted(self, column: QuantityEncoder, arithmetic: bool) -> str:
        value = self.name(column)
        storage = self.storage[column]
        for blank in storage.blanks:
            value = f"NULLIF({value}, {self.literal(str(blank))})"
        for old, new in storage.replacements:
            value = f"REPLACE({value}, {self.literal(old)}, {self.literal(new)})"
        if storage.style == "":
            raise ValueError(
                f"Column {column.name!r} holds dates as text in a form that databases do not all read. "
                'Convert it with pd.to_datetime(..., format="ISO8601"), or use rule.predict.'
            )
        if column.noun != "number":
            return SqlTimes(column, storage, self._dialect).operand(value)
        # What pandas holds as floats may be integers with NULLs in the database, where 1 / 2 is 0.
        exact = (storage.is_double() or storage.kind in "iu") and not arithmetic
        return value if exact else self._dialect.cast(value, "double")

    def compare(self, test: Compare) -> str:
        column, *others = test.measure.columns
        if test.sign == "==" and self.storage[column].style == "naive":  # one time has several spellings
            return f"({self.compare(replace(test, sign='>='))} AND {self.compare(replace(test, sign='<='))})"
        if column.noun != "number":
            sign, bound = SqlTimes(column, self.storage[column], self._dialect).bound(test.sign, test.bound)
            return f"{self.operand(column, False)} {self.word(sign)} {bound}"
        guarded = ">" in test.sign and self._may_be_nan(test.measure)
        operands = [self.operand(c, bool(others) or guarded) for c in test.measure.columns]
        if test.measure.form == "ratio":
            operands[1] = f"NULLIF({operands[1]}, 0)"
        measured = self.measure(test.measure, operands)
        measured = f"NULLIF({measured}, 'NaN')" if guarded else measured
        return f"{measured} {self.word(test.sign)} {self.bound(test)}"

    def alternatives(self, test: Compare) -> list[str]:
        """For the model a ratio over zero is infinite. In SQL it is NULL or an error."""
        if test.measure.form != "ratio" or test.sign == "==":
            return super().alternatives(test)
        above, below = (Measure("value", (column,)) for column in test.measure.columns)
        signed = replace(test, measure=above, sign=">" if ">" in test.sign else "<", bound=0)
        over_zero = self.joined("and", [self.compare(Compare(below, "==", 0)), self.compare(signed)], "or")
        return [over_zero, *super().alternatives(test)]

    def contains(self, test: Contains, within: str) -> str:
        name = text = self.name(test.column)
        for letter in dict.fromkeys(test.word):  # some databases fold only ASCII
            if not letter.isascii() and (capital := letter.upper()) != letter and capital.lower() == letter:
                text = f"REPLACE({text}, {self.literal(capital)}, {self.literal(letter)})"
        word = re.sub(r"[%_!]", r"!\g<0>", test.word)
        escape = " ESCAPE '!'" if word != test.word or "\\" in word else ""
        like = f"LOWER({text}) {'NOT ' if test.negated else ''}LIKE {self.literal(f'%{word}%')}{escape}"
        return self.joined("or", [like, self.missing(name, False)], within) if test.negated else like

    def gap(self, test: Missing) -> str:
        if not self._may_be_nan(Measure("value", (test.column,))):
            return super().gap(test)
        return self.missing(f"NULLIF({self.operand(test.column, True)}, 'NaN')", test.negated)

    def missing(self, operand: str, negated: bool) -> str:
        return f"{operand} IS {'NOT ' if negated else ''}NULL"

    def literal(self, value: Any) -> str:
        return self._dialect.literal(value)

    def among(self, test: Among, within: str) -> str:
        if not test.negated or MISSING in test.codes or not test.codes:
            return super().among(test, within)
        # NULL is none of the values, but NOT IN would drop it.
        return self.joined("or", [super().among(test, "or"), self.missing(self.name(test.column), False)], within)

    def _may_be_nan(self, measure: Measure) -> bool:
        has_floats = any(self.storage[column].kind == "f" for column in measure.columns)
        return has_floats and self._dialect.name in (None, *NAN_IS_LARGEST)
