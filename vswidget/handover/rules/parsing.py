"""From the text of a rule to its condition. A missing value behaves as it does in `DataFrame.query`."""

import ast
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from ...engine.arrays import Bools
from ...table.encoders.categories import MISSING, CategoryEncoder
from ...table.encoders.encoder import Encoder
from ...table.encoders.quantities import QuantityEncoder
from ...table.encoders.text import WordEncoder
from ...table.frames import Field, find_fields
from ...table.table import Table
from .arithmetic import Arithmetic, constant
from .conditions import Among, Compare, Condition, Contains, Junction, Missing, Sign, join
from .measures import Measure
from .rule import holds
from .syntax import Syntax

_SIGNS: dict[type, Sign] = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "=="}
_MIRRORED: dict[Sign, Sign] = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}
_OPPOSITES: dict[Sign, tuple[Sign, ...]] = {"<": (">=",), "<=": (">",), ">": ("<=",), ">=": ("<",), "==": ("<", ">")}
_EXAMPLES = "price <= 150, room in ('Private', 'Entire'), title contains 'refund' or beds is missing"


def parse_rule(text: str, table: Table) -> Condition:
    """A mistake is a ValueError that names its place and its cause."""
    syntax = Syntax(text)
    try:
        return _Parser(syntax, table).condition(syntax.tree)
    except RecursionError:
        raise syntax.mistake(syntax.tree, "It is nested too deeply.") from None


def selected(condition: Condition, table: Table) -> Bools:
    """The rows that meet it, whatever the limits."""
    return holds(condition, len(table), lambda column: column.encode(table.series[column.field]))


def negation(condition: Condition) -> Condition:
    if isinstance(condition, Junction):
        return join("or" if condition.word == "and" else "and", map(negation, condition.parts))
    if not isinstance(condition, Compare):
        return replace(condition, negated=not condition.negated)
    opposites = [replace(condition, sign=sign) for sign in _OPPOSITES[condition.sign]]
    return join("or", [*opposites, *(Missing(column, False) for column in condition.measure.columns)])


class _Parser:
    def __init__(self, syntax: Syntax, table: Table) -> None:
        self._syntax, self._table = syntax, table
        self._word = cache(lambda field, word: WordEncoder(field, word=word))

    def condition(self, node: ast.expr) -> Condition:
        match node:
            case ast.BoolOp(word, parts):
                return join("and" if isinstance(word, ast.And) else "or", map(self.condition, parts))
            case ast.UnaryOp(ast.Not(), operand):
                return negation(self.condition(operand))
            case ast.Constant(bool() as truth):
                return Junction("and" if truth else "or", ())
            case ast.Compare(first, signs, others):
                links = zip(signs, pairwise([first, *others]), strict=True)
                return join("and", [self._link(sign, left, right) for sign, (left, right) in links])
            case ast.Call(ast.Attribute(column, "isna" | "isnull" | "notna" | "notnull" as method), [], []):
                return self._negated(self._missing(column), method.startswith("not"))
            case ast.Call(ast.Attribute(column, "isin"), [values], []):
                return self._link(ast.In(), column, values)
            case ast.Call(ast.Attribute(column, "between"), [low, high], []):
                return join("and", [self._link(ast.GtE(), column, low), self._link(ast.LtE(), column, high)])
            case ast.Name() if pd.api.types.is_bool_dtype(self._table.series[self._field(node)]):
                return self._among(node, [True])
        raise self._syntax.mistake(node, f"A comparison belongs here, such as {_EXAMPLES}.")

    def _link(self, sign: ast.cmpop, left: ast.expr, right: ast.expr) -> Condition:
        negated = isinstance(sign, ast.NotEq | ast.NotIn | ast.IsNot)
        match sign, right:
            case ast.Is() | ast.IsNot(), ast.Name("missing") | ast.Constant(None):
                return self._negated(self._missing(left), negated)
            case ast.Is() | ast.IsNot(), ast.Constant(str() as word) if word:
                return Contains(self._word(self._field(left), word.lower()), negated)
            case ast.In() | ast.NotIn() | ast.Eq() | ast.NotEq(), ast.List(values) | ast.Tuple(values) | ast.Set(
                values
            ):
                return self._negated(self._among(left, list(map(self._value, values))), negated)
            case ast.In() | ast.NotIn(), _:
                return self._negated(self._among(left, [self._value(right)]), negated)
        if type(sign) not in _SIGNS:
            raise self._syntax.mistake(right, f"A comparison belongs here, such as {_EXAMPLES}.")
        return self._negated(self._compared(left, _SIGNS[type(sign)], right), negated)

    def _compared(self, left: ast.expr, sign: Sign, right: ast.expr) -> Condition:
        if constant(left) is not None:
            left, sign, right = right, _MIRRORED[sign], left
        if isinstance(left, ast.Name) and isinstance(right, ast.Name) and not self._is_column(right):
            self._value(right)  # text without its quotes, most likely
        if not isinstance(left, ast.Name) or (value := constant(right)) is None:
            measure, bound, flipped = Arithmetic(self._syntax, self._number).comparison(left, right)
            return Compare(measure, _MIRRORED[sign] if flipped else sign, bound)
        if sign == "==":
            return self._among(left, [value])
        column = self._encoder(left)
        if column and column.quantity:
            return Compare(Measure("value", (column.quantity,)), sign, self._bound(column.quantity, right, value))
        if not (column and column.categorical and column.is_ordered and value in column.categorical.categories):
            raise self._syntax.mistake(left, f"{self._field(left).name!r} has no order with a place for {value!r}.")
        ranks, rank = range(len(column.categorical.categories)), column.categorical.categories.index(value)
        passing = {"<": ranks[:rank], "<=": ranks[: rank + 1], ">": ranks[rank + 1 :], ">=": ranks[rank:]}
        return Among(column.categorical, tuple(passing[sign]), False)

    def _among(self, node: ast.expr, values: list[Any]) -> Condition:
        column = self._encoder(node)
        if column and (quantity := column.quantity):
            bounds = [self._bound(quantity, node, value) for value in values]
            return join("or", [Compare(Measure("value", (quantity,)), "==", bound) for bound in bounds])
        given = pd.Series(values, dtype=object)
        categories = column.categorical if column else None
        if categories is None or not (categories.encode(given) >= 0).all():  # another table may have the value
            categories = CategoryEncoder(self._field(node), categories=tuple(values))
        return Among(categories, tuple(dict.fromkeys(categories.encode(given).astype(int).tolist())), False)

    def _missing(self, node: ast.expr) -> Condition:
        column = self._encoder(node)
        if column and column.quantity:
            return Missing(column.quantity, False)
        return Among(CategoryEncoder(self._field(node)), (int(MISSING),), False)

    def _negated(self, condition: Condition, negated: bool) -> Condition:
        return negation(condition) if negated else condition

    def _bound(self, column: QuantityEncoder, node: ast.expr, value: Any) -> float:
        try:
            bound = column.span(value)[0]
        except ValueError as error:
            raise self._syntax.mistake(node, str(error)) from None
        dtype = self._table.series[column.field].dtype
        narrow: Any = getattr(dtype, "numpy_dtype", dtype)
        return float(np.array(bound, narrow)) if narrow in (np.float16, np.float32) else bound  # as 0.1 is stored

    def _value(self, node: ast.expr) -> Any:
        if (value := constant(node)) is None:
            raise self._syntax.mistake(node, "A number, or text in quotes, belongs here.")
        return value

    def _number(self, node: ast.expr) -> QuantityEncoder:
        column = self._encoder(node)
        if not (column and column.quantity and column.quantity.noun == "number" and not column.quantity.origin):
            raise self._syntax.mistake(node, "Only columns of numbers can be calculated with, or compared together.")
        return column.quantity

    def _encoder(self, node: ast.expr) -> Encoder | None:
        """None for text, pictures and vectors, whose model a rule need not wait for."""
        field = self._field(node)
        column = self._table.recognised(field)
        return self._table.column(field) if column and not column.is_rich else None

    def _is_column(self, node: ast.Name) -> bool:
        return any(field.name == self._syntax.name(node) for field in self._table.fields)

    def _field(self, node: ast.expr) -> Field:
        if not isinstance(node, ast.Name):
            raise self._syntax.mistake(node, "A column's name belongs here.")
        try:
            return find_fields(self._table.frame, [self._syntax.name(node)])[0]
        except ValueError as error:
            raise self._syntax.mistake(node, str(error)) from None
