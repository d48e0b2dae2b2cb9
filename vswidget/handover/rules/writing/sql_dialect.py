"""Where databases differ: in quotes and types, which sqlglot knows, and in dates and durations."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import pandas as pd

from ....table.encoders.quantities import QuantityEncoder
from ....table.names import one_of
from . import numeral
from .storage import Storage

STANDARD_TYPES = {"double": "DOUBLE PRECISION", "timestamptz": "TIMESTAMP WITH TIME ZONE"}
NO_BOOLEANS = ("tsql", "fabric", "oracle")
TICK = pd.Timedelta(1, "us")
DAY = pd.Timedelta(1, "D")


class Dialect:
    """With no name, standard SQL."""

    def __init__(self, name: str | None) -> None:
        from sqlglot import Dialects, exp  # slow to import

        known = [option.value for option in Dialects if option.value]
        self.name = one_of("dialect", name.lower().replace("postgresql", "postgres"), known) if name else None
        self._exp = exp

    def identifier(self, name: str) -> str:
        if self.name == "sqlite":  # which takes an unknown name in double quotes for a string
            return "`" + name.replace("`", "``") + "`"
        return self._exp.Identifier(this=name, quoted=True).sql(self.name)

    def literal(self, value: Any) -> str:
        if isinstance(value, bool) and self.name in NO_BOOLEANS:
            value = int(value)
        return self._exp.convert(value if isinstance(value, int | float | Decimal) else str(value)).sql(self.name)

    def cast(self, value: str, to: str) -> str:
        if self.name is None:
            return f"CAST({value} AS {STANDARD_TYPES.get(to, to.upper())})"
        return self._exp.cast(self._exp.Var(this=value), to).sql(self.name)

    def seconds(self, count: float) -> str:
        if count != round(count):
            return self.cast(f"'{count:.6f} seconds'", "interval")
        exp = self._exp
        return exp.Interval(this=exp.Literal.string(round(count)), unit=exp.var("SECOND")).sql(self.name)


@dataclass(frozen=True)
class SqlTimes:
    """The two sides of a comparison on one column."""

    column: QuantityEncoder
    storage: Storage
    dialect: Dialect

    def operand(self, value: str) -> str:
        return self._date(value) if self.column.noun == "date" else self._duration(value)

    def bound(self, sign: str, bound: float) -> tuple[str, str]:
        value = self.column.decode(bound)
        if self.column.noun != "date":
            return sign, self._duration_bound(value)
        if self.dialect.name is None and self.storage.style == "naive" and sign in (">", "<="):
            # As text, 09:30 sorts before 09:30:00. Only >= and < with the shortest spelling hold for both.
            sign = {">": ">=", "<=": "<"}[sign]
            value = value + TICK
        return sign, self._date_bound(value)

    @property
    def _has_offsets(self) -> bool:
        return self.storage.style in ("offsets", "some offsets")

    def _date(self, value: str) -> str:
        if self.dialect.name == "sqlite":
            # JULIANDAY reads +02:00, but not +02.
            short = f"{value} || IIF({value} GLOB '*:[0-9]*[+-][0-9][0-9]', ':00', '')"
            return f"JULIANDAY({short if self.storage.has_short_offsets else value})"
        if not self.column.text:
            return value
        zoned, naive = (self.dialect.cast(value, to) for to in ("timestamptz", "timestamp"))
        if self.storage.style == "offsets":
            return zoned
        if self.storage.style == "some offsets":  # the database would take the others to be in its own zone
            has_offset = " OR ".join(f"{value} LIKE '%:%{mark}%'" for mark in "Z+-")
            return f"CASE WHEN {has_offset} THEN {zoned} ELSE {naive} AT TIME ZONE 'UTC' END"
        if self.dialect.name:
            return naive
        return f"REPLACE({value}, 'T', ' ')" if self.storage.style == "naive" else value

    def _date_bound(self, value: pd.Timestamp) -> str:
        value = value.tz_localize("UTC") if self._has_offsets else value
        if self.dialect.name == "sqlite":
            return f"JULIANDAY('{value}')"
        if self.dialect.name is None and not self._has_offsets:
            # Most databases convert a string, and SQLite compares it with the text that it stores.
            if self.column.text:
                return "'" + re.sub(r"( 00:00:00|:00|(?<=\.\d{3})000)$", "", str(value)) + "'"
            if value.tz or value == value.normalize() or self.storage.dtype.startswith(("datetime", "timestamp")):
                return f"'{str(value).removesuffix(' 00:00:00')}'"
        return self.dialect.cast(f"'{value}'", "timestamptz" if value.tz else "timestamp")

    def _duration(self, value: str) -> str:
        if self.dialect.name != "sqlite":
            return self.dialect.cast(value, "interval") if self.storage.style == "clock" else value
        if not self.column.text:  # DataFrame.to_sql stores NaT as a number
            return f"NULLIF({value}, {pd.NaT.value})"
        # A cast reads as far as the next colon.
        minutes, seconds = (f"CAST(SUBSTR({value}, INSTR({value}, ':') + {skip}) AS REAL)" for skip in (1, 4))
        return f"3600 * CAST({value} AS REAL) + 60 * {minutes} + {seconds}"

    def _duration_bound(self, value: pd.Timedelta) -> str:
        if self.dialect.name == "sqlite":  # it has no such type, and DataFrame.to_sql stores a count of ticks
            tick: Any = "".join(re.findall(r"\[([mun]?s)\]", self.storage.dtype)) or "ns"
            return numeral(value.total_seconds()) if self.column.text else str(value // pd.Timedelta(1, tick))
        if self.storage.style == "times":
            clock = "24:00:00" if value >= DAY else str(max(value, 0 * DAY)).removeprefix("0 days ")
            return self.dialect.cast(f"'{clock}'", "time")
        return self.dialect.seconds(value.total_seconds())
