"""The parts of a rule. There is no "not", so an unknown in SQL or pandas acts as false all the way up."""

import operator
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Literal, TypeAlias

import numpy as np

from ...engine.arrays import Bools
from ...table.encoders.categories import MISSING, CategoryEncoder
from ...table.encoders.encoder import Encoder
from ...table.encoders.quantities import QuantityEncoder
from ..stored.forms import form
from .measures import Measure, Values

Sign = Literal["<", "<=", ">", ">=", "=="]
_OPERATORS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq}


@dataclass(frozen=True)
class Compare:
    measure: Measure
    sign: Sign
    bound: float
    or_missing: bool = False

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

    def holds(self, values: Values) -> Bools:
        start = np.full(len(next(iter(values.values()))), self.word == "and")
        join = operator.and_ if self.word == "and" else operator.or_
        return reduce(join, (part.holds(values) for part in self.parts), start)


Test: TypeAlias = Compare | Among | Missing | Contains
Condition: TypeAlias = Test | Junction


def join(word: Literal["and", "or"], parts: Iterable[Condition]) -> Condition:
    """A junction without repeats, needless nesting or constants."""
    flat: list[Condition] = []
    for part in parts:
        if isinstance(part, Junction) and part.word != word and not part.parts:
            return part
        flat += part.parts if isinstance(part, Junction) and part.word == word else [part]
    flat = list(dict.fromkeys(flat))
    return flat[0] if len(flat) == 1 else Junction(word, tuple(flat))


def tests_in(condition: Condition) -> Iterator[Test]:
    if isinstance(condition, Junction):
        for part in condition.parts:
            yield from tests_in(part)
    else:
        yield condition


form("compare", Compare, "measure sign bound or_missing")
form("among", Among, "column codes negated")
form("missing", Missing, "column negated")
form("contains", Contains, "column negated")
form("junction", Junction, "word parts")
form("measure", Measure, "form columns numbers")
