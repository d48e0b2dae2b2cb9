"""The parts of a rule. There is no "not", so an unknown in SQL or pandas acts as false all the way up."""

import operator
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from ...engine.arrays import Bools, Floats
from ...table.encoders.categories import MISSING, CategoryEncoder
from ...table.encoders.encoder import Encoder
from ...table.encoders.quantities import QuantityEncoder
from ..stored.forms import form

Values = Mapping[Encoder, Floats]
Sign = Literal["<", "<=", ">", ">=", "=="]
_OPERATORS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq}
_OPPOSITES: dict[Sign, list[Sign]] = {"<": [">="], "<=": [">"], ">": ["<="], ">=": ["<"], "==": ["<", ">"]}


@dataclass(frozen=True)
class Measure:
    """What is compared with a number: a column's value, or a calculation on several."""

    form: Literal["value", "sum", "ratio", "product", "disc"]
    columns: tuple[QuantityEncoder, ...]
    numbers: tuple[float, ...] = ()
    """The factors of a sum's later columns, or the centre of a disc, which measures squared distance."""

    @property
    def cost(self) -> float:
        """How hard it is to read, where a plain comparison is 1."""
        return 2.0 if self.form == "disc" else 0.5 + 0.5 * len(self.columns) + 0.4 * len(self.numbers)

    def of(self, values: Values) -> Floats:
        if self.form == "value":
            return values[self.columns[0]]
        first, *rest = (values[column] for column in self.columns)
        with np.errstate(all="ignore"):
            match self.form:
                case "sum":
                    return sum((factor * other for factor, other in zip(self.numbers, rest, strict=True)), first)
                case "ratio":
                    return first / rest[0]
                case "product":
                    return first * rest[0]
                case "disc":
                    return (first - self.numbers[0]) ** 2 + (rest[0] - self.numbers[1]) ** 2


@dataclass(frozen=True)
class Compare:
    measure: Measure
    sign: Sign
    bound: float
    or_missing: bool = False

    @classmethod
    def on(cls, column: QuantityEncoder, sign: Sign, bound: float) -> "Compare":
        return cls(Measure("value", (column,)), sign, bound)

    @property
    def cost(self) -> float:
        return self.measure.cost + self.or_missing

    def holds(self, values: Values) -> Bools:
        measured = self.measure.of(values)
        holds: Bools = _OPERATORS[self.sign](measured, self.bound)
        return holds | np.isnan(measured) if self.or_missing else holds


@dataclass(frozen=True)
class Among:
    """The category is one of `codes` or, if `negated`, none of them. Missing has a code like any other."""

    column: CategoryEncoder
    codes: tuple[int, ...]
    negated: bool

    @property
    def cost(self) -> float:
        return 0.9 + 0.1 * len(self.codes)

    def holds(self, values: Values) -> Bools:
        return np.asarray(np.isin(np.nan_to_num(values[self.column], nan=MISSING), self.codes) != self.negated)


@dataclass(frozen=True)
class Missing:
    column: QuantityEncoder
    negated: bool
    cost: float = 0.9

    def holds(self, values: Values) -> Bools:
        return np.asarray(np.isnan(values[self.column]) != self.negated)


@dataclass(frozen=True)
class Contains:
    """`word` is somewhere in the text, in any case and even within a longer word. A missing text contains nothing."""

    column: Encoder
    negated: bool
    cost: float = 0.9

    @property
    def word(self) -> str:
        return self.column.word

    def holds(self, values: Values) -> Bools:
        return np.asarray((values[self.column] > 0) != self.negated)


@dataclass(frozen=True)
class Junction:
    """With no parts, "and" is always true and "or" never."""

    word: Literal["and", "or"]
    parts: tuple["Condition", ...]

    @property
    def cost(self) -> float:
        return sum(part.cost for part in self.parts)

    def holds(self, values: Values) -> Bools:
        start = np.full(len(next(iter(values.values()))), self.word == "and")
        join = operator.and_ if self.word == "and" else operator.or_
        return reduce(join, (part.holds(values) for part in self.parts), start)


Test: TypeAlias = Compare | Among | Missing | Contains
Condition: TypeAlias = Test | Junction
ALWAYS, NEVER = Junction("and", ()), Junction("or", ())


def join(word: Literal["and", "or"], parts: Iterable[Condition]) -> Condition:
    """A junction without repeats, needless nesting or constants."""
    flat: list[Condition] = []
    for part in parts:
        if isinstance(part, Junction) and part.word != word and not part.parts:
            return part
        flat += part.parts if isinstance(part, Junction) and part.word == word else [part]
    flat = list(dict.fromkeys(flat))
    return flat[0] if len(flat) == 1 else Junction(word, tuple(flat))


def negation(condition: Condition) -> Condition:
    """All the other rows, those with a missing value too."""
    if isinstance(condition, Junction):
        return join("or" if condition.word == "and" else "and", map(negation, condition.parts))
    if not isinstance(condition, Compare):
        return replace(condition, negated=not condition.negated)
    opposites = [Compare(condition.measure, sign, condition.bound) for sign in _OPPOSITES[condition.sign]]
    gaps = [] if condition.or_missing else [Missing(column, False) for column in condition.measure.columns]
    return join("or", [*opposites, *gaps])


def tests_in(condition: Condition) -> Iterator[Test]:
    if isinstance(condition, Junction):
        for part in condition.parts:
            yield from tests_in(part)
    else:
        yield condition


def columns_in(condition: Condition) -> list[Encoder]:
    groups = (test.measure.columns if isinstance(test, Compare) else [test.column] for test in tests_in(condition))
    return list(dict.fromkeys(column for group in groups for column in group))


def selected(condition: Condition, frame: pd.DataFrame) -> Bools:
    """The rows that meet it."""
    values = {column: column.encode(column.field.read(frame)) for column in columns_in(condition)}
    return np.array(condition.holds(values)) if values else np.full(len(frame), condition == ALWAYS)


form("compare", Compare, "measure sign bound or_missing")
form("among", Among, "column codes negated")
form("missing", Missing, "column negated")
form("contains", Contains, "column negated")
form("junction", Junction, "word parts")
form("measure", Measure, "form columns numbers")
