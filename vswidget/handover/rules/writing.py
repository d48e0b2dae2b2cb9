"""A condition as text for people. The writers for pandas and SQL change only its words and leaves."""

import keyword
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ...table.encoders.categories import MISSING
from ...table.encoders.encoder import Encoder
from ...table.encoders.quantities import QuantityEncoder
from .conditions import Among, Compare, Condition, Contains, Junction, Missing
from .measures import numeral
from .storage import LISTS, Storage


class Writer:
    words: Mapping[str, str] = {}
    square = "{0}**2"
    chains = True
    """Whether two bounds on one measure can be written as `a < x < b`."""

    def __init__(self, storage: Mapping[Encoder, Storage]) -> None:
        self.storage = storage

    def write(self, condition: Condition, within: str = "") -> str:
        """`within` is the word of the junction around it."""
        match condition:
            case Junction(word, ()):
                return self.constant(word == "and")
            case Junction(word, parts):
                return self.joined(word, self._parts(word, parts), within)
            case Missing():
                return self.gap(condition)
            case Among():
                return self.among(condition, within)
            case Contains():
                return self.contains(condition, within)
            case Compare():
                return self.joined("or", [self.compare(condition), *self.alternatives(condition)], within)
        raise TypeError(condition)

    def compare(self, test: Compare) -> str:
        operands = [self.operand(column, test.measure.form != "value") for column in test.measure.columns]
        return f"{test.measure.written(operands, self.square)} {self.word(test.sign)} {self.bound(test)}"

    def alternatives(self, test: Compare) -> list[str]:
        """What else passes the test."""
        return [self.gap(Missing(test.measure.columns[0], False))] if test.or_missing else []

    def contains(self, test: Contains, within: str) -> str:
        return f"{self.name(test.column)} {'lacks' if test.negated else 'contains'} {self.literal(test.word)}"

    def gap(self, test: Missing) -> str:
        return self.missing(self.operand(test.column, arithmetic=False), test.negated)

    def word(self, word: str) -> str:
        return self.words.get(word, word)

    def joined(self, word: str, parts: list[str], within: str) -> str:
        text = f" {self.word(word)} ".join(parts)
        return f"({text})" if len(parts) > 1 and within not in ("", word) else text

    def constant(self, truth: bool) -> str:
        return "every row" if truth else "no row"

    def name(self, column: Encoder) -> str:
        plain = column.name.isidentifier() and not keyword.iskeyword(column.name)
        return column.name if plain else "`" + column.name.replace("`", "``") + "`"

    def operand(self, column: QuantityEncoder, arithmetic: bool) -> str:
        """A numeric or date column's value."""
        return self.name(column)

    def missing(self, operand: str, negated: bool) -> str:
        return f"{operand} is {'not ' * negated}missing"

    def bound(self, test: Compare) -> str:
        column = test.measure.columns[0]
        if column.noun != "number":
            return self.time(column, column.decode(test.bound))
        if test.measure.form == "disc" and self.chains:
            return f"{abs(test.bound) ** 0.5:.10g}**2"
        return str(column.origin + round(test.bound)) if column.origin else numeral(test.bound)

    def time(self, column: QuantityEncoder, value: Any) -> str:
        return self.literal(str(value).removesuffix(" 00:00:00").removeprefix("0 days "))

    def literal(self, value: Any) -> str:
        return repr(value if isinstance(value, str | bool | int | float) else str(value))

    def listed(self, name: str, values: list[Any], negated: bool) -> str:
        if len(values) == 1:
            return f"{name} {self.word('!=' if negated else '==')} {self.literal(values[0])}"
        return f"{name} {self.word('not in' if negated else 'in')} ({', '.join(map(self.literal, values))})"

    def members(self, test: Among) -> list[Any]:
        categories = (test.column.categories[code] for code in test.codes if code != MISSING)
        return [value.item() if isinstance(value, np.generic) else value for value in categories]

    def among(self, test: Among, within: str) -> str:
        name, values = self.name(test.column), self.members(test)
        parts = [self.listed(name, values, test.negated)] if values else []
        parts += [self.missing(name, test.negated)] if MISSING in test.codes else []
        return self.joined("and" if test.negated else "or", parts, within) or self.constant(test.negated)

    def _parts(self, word: str, parts: tuple[Condition, ...]) -> list[str]:
        texts: list[str] = []
        for before, part in zip((None, *parts), parts, strict=False):
            texts.append(self.write(part, word))
            if self.chains and word == "and" and isinstance(before, Compare) and _is_range(before, part):
                texts[-2:] = [f"{self.bound(before)} {before.sign.replace('>', '<')} {texts[-1]}"]
        return texts


class StoredWriter(Writer):
    """For the table as it is stored, where one category may have several spellings."""

    chains = False

    def write(self, condition: Condition, within: str = "") -> str:
        if isinstance(condition, Contains) and self.storage[condition.column].kind == LISTS:
            raise ValueError(
                f"Column {condition.column.name!r} holds lists, in which a query cannot look for words. "
                "Join each into one text, or use rule.predict."
            )
        return super().write(condition, within)

    def members(self, test: Among) -> list[Any]:
        """A limit may allow a value that this table lacks."""
        storage, members = self.storage[test.column], []
        for code in test.codes:
            members += storage.spellings.get(code) or super().members(replace(test, codes=(code,)))
        return members

    def operand(self, column: QuantityEncoder, arithmetic: bool) -> str:
        if column.text and column.noun == "date" and not column.text.plain:
            raise ValueError(
                f"Column {column.name!r} holds dates as text in a form that a query cannot compare. Convert it with "
                f"pd.to_datetime(..., format={column.text.pattern!r}), or use session.classifier()."
            )
        if column.text and column.noun == "duration" and self.storage[column].style not in ("times", "clock"):
            raise ValueError(
                f"Column {column.name!r} holds times in a form that a query cannot compare. "
                "Convert it with pd.to_timedelta, or use rule.predict."
            )
        return self.converted(column, arithmetic)

    def converted(self, column: QuantityEncoder, arithmetic: bool) -> str:
        """The stored value as the model reads it. Narrow and exact types would round or overflow differently."""
        raise NotImplementedError


def _is_range(lower: Compare, upper: Condition) -> bool:
    if not isinstance(upper, Compare) or lower.or_missing or upper.or_missing:
        return False
    return lower.measure == upper.measure and ">" in lower.sign and "<" in upper.sign
