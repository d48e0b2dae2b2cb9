"""The arithmetic in the text of a rule, as one of the measures that a rule can compare."""

import ast
from collections.abc import Callable
from math import isfinite
from typing import Any

from ...table.encoders.quantities import QuantityEncoder
from .measures import Measure
from .syntax import Syntax

Terms = dict[QuantityEncoder | None, float]
"""A weighted sum: each column's factor, and under None the number that is added."""
_FORMS = "A rule can calculate a + 2 * b, a / b, a * b, or (a - 1)**2 + (b - 2)**2."


def constant(node: ast.expr) -> Any:
    """The text or the number that it spells, or None."""
    match node:
        case ast.Constant(str() | int() | float() as value):
            return value
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, ast.Constant(int() | float() as value)):
            return -value if isinstance(sign, ast.USub) else value
        case ast.BinOp(ast.Constant(int() | float() as value), ast.Pow(), ast.Constant(2)):
            return value * value
    return None


class Arithmetic:
    def __init__(self, syntax: Syntax, column: Callable[[ast.expr], QuantityEncoder]) -> None:
        self._syntax, self._column = syntax, column

    def comparison(self, left: ast.expr, right: ast.expr) -> tuple[Measure, float, bool]:
        """The measure, its bound, and whether the two have changed sides."""
        if constant(right) is not None and (measure := self._curved(left)):
            return measure, self._terms(right)[None], False
        terms = _added(self._terms(left), self._terms(right), -1)
        offset, columns = terms.get(None, 0.0), {column: size for column, size in terms.items() if column and size}
        if not columns:
            raise self._syntax.mistake(left, "A comparison needs a column.")
        first, *others = columns.values()
        factors = tuple(factor / first for factor in others)
        if not all(map(isfinite, [*factors, offset / first])):
            raise self._syntax.mistake(left, "A number in it is too large.")
        return Measure("sum" if others else "value", tuple(columns), factors), -offset / first, first < 0

    def _curved(self, node: ast.expr) -> Measure | None:
        match node:
            case ast.BinOp(ast.Name() as first, ast.Div() | ast.Mult() as sign, ast.Name() as second):
                form: Any = "ratio" if isinstance(sign, ast.Div) else "product"
                return Measure(form, (self._column(first), self._column(second)))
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
        offset, columns = terms.pop(None, 0.0), [column for column in terms if column]
        if list(terms.values()) != [1]:
            raise self._syntax.mistake(node, _FORMS)
        return columns[0], -offset

    def _terms(self, node: ast.expr) -> Terms:
        if isinstance(value := constant(node), int | float) and abs(value) < 1e300:
            return {None: float(value)}
        match node:
            case ast.Name():
                return {self._column(node): 1.0}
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
        raise self._syntax.mistake(node, _FORMS)


def _added(terms: Terms, others: Terms, factor: float) -> Terms:
    return {column: terms.get(column, 0.0) + factor * others.get(column, 0.0) for column in terms | others}
