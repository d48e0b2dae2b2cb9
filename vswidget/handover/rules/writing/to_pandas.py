"""A condition as a string for `DataFrame.query`."""

from tokenize import TokenError
from typing import Any

import pandas as pd

from ....table.encoders.encoder import Encoder
from ....table.encoders.quantities import QuantityEncoder
from ..conditions import Compare, Contains
from .storage import StoredWriter


class PandasWriter(StoredWriter):
    def constant(self, truth: bool) -> str:
        name = self.name(next(iter(self.storage)))
        return f"({name}.isna() {'or' if truth else 'and'} {name}.notna())"

    def name(self, column: Encoder) -> str:
        name = super().name(column)
        try:
            reachable = pd.DataFrame({column.field.label: [7]}).eval(name)[0] == 7  # type: ignore[index]
        except (SyntaxError, NameError, ValueError, TypeError, LookupError, TokenError):
            reachable = False
        if not reachable or self.storage[column].has_namesake:
            raise ValueError(
                f"DataFrame.query cannot refer to the column {column.field.label!r}. Rename it, or use rule.predict."
            )
        return name

    def converted(self, column: QuantityEncoder, arithmetic: bool) -> str:
        text = self.name(column)
        storage = self.storage[column]
        if storage.blanks:
            text += f".mask({self.listed(text, storage.blanks, False)})"
        if storage.replacements:
            text += ".astype('string')"
            text += "".join(f".str.replace({old!r}, {new!r})" for old, new in storage.replacements)
        if column.noun == "number":
            exact = storage.is_double() or (storage.kind in "iu" and not arithmetic)
            return text if exact else f"{text}.astype('float64')"
        if storage.dtype.startswith("period"):
            return f"{text}.dt.start_time"
        if column.noun == "duration" and column.text:
            hours, minutes, seconds = (
                f"{text}.astype('string').str.split(':').str.get({place}).astype('Float64')" for place in range(3)
            )
            return f"({hours}.mul(3600).add({minutes}.mul(60)).add({seconds}.fillna(0)).astype('float64'))"
        if column.noun == "duration":
            text += "" if storage.kind == "m" else ".astype('timedelta64[us]')"
            return f"{text}.dt.total_seconds()"
        if storage.kind == "M" and not storage.dtype.endswith("[pyarrow]"):
            return text
        return f"{text}.astype('datetime64[us, UTC]')" + ("" if column.time_zone else ".dt.tz_localize(None)")

    def compare(self, test: Compare) -> str:
        if test.sign == "==" and (column := test.measure.columns[0]).noun == "date":
            return f"{self.operand(column, False)}.eq({self.bound(test)})"  # query() reads == 'text' as isin
        return super().compare(test)

    def contains(self, test: Contains, within: str) -> str:
        lowered = f"{self.name(test.column)}.astype('string').str.lower()"
        return f"{'~' if test.negated else ''}{lowered}.str.contains({self.literal(test.word)}, regex=False, na=False)"

    def time(self, column: QuantityEncoder, value: Any) -> str:
        if column.noun == "duration":
            return repr(value.total_seconds())
        return super().time(column, value) if not value.tz else repr(str(value))

    def missing(self, operand: str, negated: bool) -> str:
        return f"{operand}.{'notna' if negated else 'isna'}()"

    def literal(self, value: Any) -> str:
        # query() looks for backticks before it looks for quotes.
        return super().literal(value).replace("`", r"\x60")

    def listed(self, name: str, values: list[Any], negated: bool) -> str:
        """`isin` gives a plain False for a missing value under every dtype, which `==` does not."""
        if not all(isinstance(value, str | int | float) for value in values):
            name = f"{name}.astype('object').astype('string')"
            values = [str(value) for value in values]
        return f"{'~' if negated else ''}{name}.isin([{', '.join(map(self.literal, values))}])"
