"""From the text of a rule to its condition. A missing value behaves as it does in `DataFrame.query`."""

import ast
from functools import cache
from itertools import pairwise
from math import isfinite
from typing import Any

import pandas as pd

from ....table.encoders.categories import MISSING, CategoryEncoder, listing
from ....table.encoders.encoder import Encoder
from ....table.encoders.quantities import QuantityEncoder
from ....table.encoders.text import WordEncoder
from ....table.frames import Field, find_fields
from ....table.table import Table
from ....table.where import as_stored
from ..conditions import (
    ALWAYS,
    NEVER,
    Among,
    Compare,
    Condition,
    Contains,
    Measure,
    Missing,
    Sign,
    join,
    negation,
)
from .syntax import Syntax, constant

_SIGNS: dict[type, Sign] = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "=="}
_POSITIVES: dict[type, ast.cmpop] = {ast.NotEq: ast.Eq(), ast.NotIn: ast.In(), ast.IsNot: ast.Is()}
_MIRRORED: dict[Sign, Sign] = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}
_NO_COMPARISON = (
    "A comparison belongs here, such as price <= 150, room in ('Private', 'Entire'), title contains 'refund' or "
    "beds is missing."
)
_NO_ARITHMETIC = "A rule can calculate a + 2 * b, a / b, a * b, or (a - 1)**2 + (b - 2)**2."

Terms = dict[QuantityEncoder | None, float]
"""A weighted sum: each column's factor, and under None the number that is added."""


def parse_rule(text: str, table: Table) -> Condition:
    """A mistake is a ValueError that names its place and its cause."""
    syntax = Syntax(text)
    try:
        return _Parser(syntax, table).condition(syntax.tree)
    except RecursionError:
        raise syntax.mistake(syntax.tree, "It is nested too deeply.") from None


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
                return ALWAYS if truth else NEVER
            case ast.Compare(first, signs, others):
                links = zip(signs, pairwise([first, *others]), strict=True)
                return join("and", [self._link(sign, left, right) for sign, (left, right) in links])
            case ast.Call(ast.Attribute(column, "isna" | "isnull"), [], []):
                return self._missing(column)
            case ast.Call(ast.Attribute(column, "notna" | "notnull"), [], []):
                return negation(self._missing(column))
            case ast.Call(ast.Attribute(column, "isin"), [values], []):
                return self._link(ast.In(), column, values)
            case ast.Call(ast.Attribute(column, "between"), [low, high], []):
                return join("and", [self._link(ast.GtE(), column, low), self._link(ast.LtE(), column, high)])
            case ast.Name() if pd.api.types.is_bool_dtype(self._table.series[self._field(node)]):
                return self._among(node, [True])
        raise self._syntax.mistake(node, _NO_COMPARISON)

    def _link(self, sign: ast.cmpop, left: ast.expr, right: ast.expr) -> Condition:
        if positive := _POSITIVES.get(type(sign)):
            return negation(self._link(positive, left, right))
        match sign, right:
            case ast.Is(), ast.Name("missing") | ast.Constant(None):
                return self._missing(left)
            case ast.Is(), ast.Constant(str() as word) if word:  # how "contains" arrives
                return Contains(self._word(self._field(left), word.lower()), False)
            case ast.Is(), _:
                raise self._syntax.mistake(right, _NO_COMPARISON)
            case ast.In() | ast.Eq(), ast.List(values) | ast.Tuple(values) | ast.Set(values):
                return self._among(left, list(map(self._value, values)))
            case ast.In(), _:
                return self._among(left, [self._value(right)])
        return self._compared(left, _SIGNS[type(sign)], right)

    def _compared(self, left: ast.expr, sign: Sign, right: ast.expr) -> Condition:
        if constant(left) is not None:
            left, sign, right = right, _MIRRORED[sign], left
        if isinstance(left, ast.Name) and isinstance(right, ast.Name) and not self._is_column(right):
            self._value(right)  # text without its quotes, most likely
        if not isinstance(left, ast.Name) or (value := constant(right)) is None:
            return self._calculated(left, sign, right)
        if sign == "==":
            return self._among(left, [value])
        column = self._encoder(left)
        if column and column.quantity:
            return Compare.on(column.quantity, sign, self._bound(column.quantity, right, value))
        if not (column and column.categorical and column.is_ordered and value in column.categorical.categories):
            raise self._syntax.mistake(left, f"{self._field(left).name!r} has no order with a place for {value!r}.")
        ranks = range(len(column.categorical.categories))
        rank = column.categorical.categories.index(value)
        passing = {"<": ranks[:rank], "<=": ranks[: rank + 1], ">": ranks[rank + 1 :], ">=": ranks[rank:]}
        return Among(column.categorical, tuple(passing[sign]), False)

    def _among(self, node: ast.expr, values: list[Any]) -> Condition:
        column = self._encoder(node)
        if column and (quantity := column.quantity):
            bounds = [self._bound(quantity, node, value) for value in values]
            return join("or", [Compare.on(quantity, "==", bound) for bound in bounds])
        given = pd.Series(values, dtype=object)
        categories = column.categorical if column else None
        if categories is None or not (categories.encode(given) >= 0).all():  # another table may have the value
            categories = listing(self._field(node), values, column)
        return Among(categories, tuple(dict.fromkeys(categories.encode(given).astype(int).tolist())), False)

    def _missing(self, node: ast.expr) -> Condition:
        column = self._encoder(node)
        if column and column.quantity:
            return Missing(column.quantity, False)
        return Among(CategoryEncoder(self._field(node)), (int(MISSING),), False)

    def _calculated(self, left: ast.expr, sign: Sign, right: ast.expr) -> Compare:
        """A sum is rearranged so that its first column stands alone, and all its plain numbers are the bound."""
        if constant(right) is not None and (measure := self._curved(left)):
            return Compare(measure, sign, self._terms(right)[None])
        terms = _added(self._terms(left), self._terms(right), -1)
        columns = {column: factor for column, factor in terms.items() if column and factor}
        if not columns:
            raise self._syntax.mistake(left, "A comparison needs a column.")
        first, *others = columns.values()
        factors = tuple(factor / first for factor in others)
        bound = -terms.get(None, 0.0) / first
        if not all(map(isfinite, [*factors, bound])):
            raise self._syntax.mistake(left, "A number in it is too large.")
        measure = Measure("sum" if others else "value", tuple(columns), factors)
        return Compare(measure, _MIRRORED[sign] if first < 0 else sign, bound)

    def _curved(self, node: ast.expr) -> Measure | None:
        match node:
            case ast.BinOp(ast.Name() as first, ast.Div() | ast.Mult() as sign, ast.Name() as second):
                form: Any = "ratio" if isinstance(sign, ast.Div) else "product"
                return Measure(form, (self._number(first), self._number(second)))
            case ast.BinOp(
                ast.BinOp(first_side, ast.Pow(), ast.Constant(2)),
                ast.Add(),
                ast.BinOp(second_side, ast.Pow(), ast.Constant(2)),
            ):
                columns, centre = zip(*map(self._from_centre, (first_side, second_side)), strict=True)
                return Measure("disc", columns, centre)
        return None

    def _from_centre(self, node: ast.expr) -> tuple[QuantityEncoder, float]:
        terms = self._terms(node)
        offset = terms.pop(None, 0.0)
        columns = [column for column in terms if column]
        if list(terms.values()) != [1]:
            raise self._syntax.mistake(node, _NO_ARITHMETIC)
        return columns[0], -offset

    def _terms(self, node: ast.expr) -> Terms:
        if isinstance(value := constant(node), int | float) and abs(value) < 1e300:
            return {None: float(value)}
        match node:
            case ast.Name():
                return {self._number(node): 1.0}
            case ast.UnaryOp(ast.USub(), operand):
                return _added({}, self._terms(operand), -1)
            case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
                return _added(self._terms(left), self._terms(right), 1 if isinstance(sign, ast.Add) else -1)
            case ast.BinOp(left, ast.Mult(), right):
                sides = sorted(map(self._terms, (left, right)), key=lambda terms: list(terms) != [None])
                if list(sides[0]) == [None]:
                    return _added({}, sides[1], sides[0][None])
            case ast.BinOp(left, ast.Div(), right) if list(below := self._terms(right)) == [None] and below[None]:
                return _added({}, self._terms(left), 1 / below[None])
        raise self._syntax.mistake(node, _NO_ARITHMETIC)

    def _bound(self, column: QuantityEncoder, node: ast.expr, value: Any) -> float:
        try:
            bound = column.span(value)[0]
        except ValueError as error:
            raise self._syntax.mistake(node, str(error)) from None
        return as_stored(bound, self._table.series[column.field])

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


def _added(terms: Terms, others: Terms, factor: float) -> Terms:
    return {column: terms.get(column, 0.0) + factor * others.get(column, 0.0) for column in terms | others}
