"""A condition as text for people. The writers for pandas and SQL change only its words and leaves."""

import keyword
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ....table.encoders.categories import MISSING
from ....table.encoders.encoder import Encoder
from ....table.encoders.quantities import QuantityEncoder
from ..conditions import Among, Compare, Condition, Contains, Junction, Measure, Missing


def in_words(condition: Condition) -> str:
    return Writer().write(condition)


class Writer:
    words: Mapping[str, str] = {}
    """The language's own for "and", "in", "==" and so on."""
    square = "{0}**2"
    chains = True
    """Whether two bounds on one measure can be written as `a < x < b`."""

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

    def compare(self, test: Compare) -> str:
        operands = [self.operand(column, test.measure.form != "value") for column in test.measure.columns]
        return f"{self.measure(test.measure, operands)} {self.word(test.sign)} {self.bound(test)}"

    def measure(self, measure: Measure, names: Sequence[str]) -> str:
        """The same arithmetic in the same order, so that no row on a boundary changes sides."""
        first, *rest = names
        match measure.form:
            case "value" | "sum":
                terms = zip(measure.numbers, rest, strict=True)
                return first + "".join(_signed(factor, name) for factor, name in terms)
            case "ratio":
                return f"{first} / {rest[0]}"
            case "product":
                return f"{first} * {rest[0]}"
            case "disc":
                pairs = zip(names, measure.numbers, strict=True)
                sides = (f"({name}{_signed(-centre)})" if centre else name for name, centre in pairs)
                return " + ".join(map(self.square.format, sides))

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
        return f"{operand} is {'not ' if negated else ''}missing"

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
        name = self.name(test.column)
        values = self.members(test)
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


def numeral(number: float) -> str:
    return str(int(number)) if number == int(number) and abs(number) < 1e19 else repr(float(number))


def _signed(number: float, name: str = "") -> str:
    size = numeral(abs(number))
    term = size if not name else name if size == "1" else f"{size} * {name}"
    return f" {'-' if number < 0 else '+'} {term}"


def _is_range(lower: Compare, upper: Condition) -> bool:
    if not isinstance(upper, Compare) or lower.or_missing or upper.or_missing:
        return False
    return lower.measure == upper.measure and ">" in lower.sign and "<" in upper.sign
