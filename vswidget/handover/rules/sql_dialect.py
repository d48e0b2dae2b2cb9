"""How a database quotes names and values, and spells types. sqlglot knows that, and is slow to import."""

from decimal import Decimal
from typing import Any

from ...table.names import one_of

STANDARD_TYPES = {"double": "DOUBLE PRECISION", "timestamptz": "TIMESTAMP WITH TIME ZONE"}
NO_BOOLEANS = ("tsql", "fabric", "oracle")


class Dialect:
    """With no name, standard SQL."""

    def __init__(self, name: str | None) -> None:
        from sqlglot import Dialects, exp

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
