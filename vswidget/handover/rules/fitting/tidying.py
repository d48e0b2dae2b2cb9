"""The roundest numbers that cost a rule next to nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from ....table.encoders.encoder import Encoder
from ..conditions import Compare, Sign, Test, columns_in
from .single_tests import Cases, Term, best_cut, spread

TOLERANCE = 0.25
"""What one number may lose by rounding, where a comparison costs 1."""
FEW_VALUES = 16  # up to this many, a bound reads best as one of the column's own values


def tidy(terms: Sequence[Term], cases: Cases) -> list[Term]:
    tidied = [list(term) for term in terms]
    for number, term in enumerate(tidied):
        rest = cases.left_to(tidied, number)
        for place, test in enumerate(term):
            if isinstance(test, Compare):
                inside = rest.passing(term[:place] + term[place + 1 :])
                term[place] = _round_bound(_round_measure(test, inside), inside)
        tidied[number] = _in_reading_order(term, list(cases.values))
    return tidied


def _round_measure(test: Compare, cases: Cases) -> Compare:
    for place in range(len(test.measure.numbers)):
        enough = cases.gain(test) - TOLERANCE
        numbers = test.measure.numbers
        scale = np.sqrt(abs(test.bound)) if test.measure.form == "disc" else abs(numbers[place])
        for number in _round_numbers(numbers[place], scale):
            measure = replace(test.measure, numbers=(*numbers[:place], number, *numbers[place + 1 :]))
            gain, rounded = best_cut(measure, cases)
            if gain >= enough:
                test = rounded
                break
    return test


def _round_bound(test: Compare, cases: Cases) -> Compare:
    column = test.measure.columns[0]
    below = test.sign == "<"
    signs: list[Sign] = ["<", "<="] if below else [">=", ">"]
    scale = spread(column) if test.measure.form == "value" else abs(test.bound)
    bounds = _round_numbers(test.bound, scale)
    if test.measure.form == "disc":
        radius = np.sqrt(abs(test.bound))
        bounds = (_clean(rounded**2) for rounded in _round_numbers(radius, radius))
    elif column.noun != "number":
        signs = signs[:1]
        bounds = chain(column.landmarks(test.bound), _round_numbers(test.bound, 0.1))
    elif test.measure.form == "value" and column.scale.distinct <= FEW_VALUES:
        # "cylinders <= 4" says more than "cylinders < 5".
        selected = cases.values[column][replace(test, or_missing=False).holds(cases.values)]
        if len(selected) and np.isfinite(last := selected.max() if below else selected.min()):
            return replace(test, sign="<=" if below else ">=", bound=float(last))
    enough = cases.gain(test) - TOLERANCE
    for bound in bounds:
        rounded = max((replace(test, sign=sign, bound=bound) for sign in signs), key=cases.gain)
        if cases.gain(rounded) >= enough:
            return _inclusive(rounded)
    return test


def _inclusive(test: Compare) -> Compare:
    """On whole numbers ">= 24" reads better than "> 23", unless the excluded number is the round one."""
    column = test.measure.columns[0]
    counts = test.measure.form == "value" and column.counts
    if not counts or "=" in test.sign or test.bound % 1 or not test.bound % 5 or abs(test.bound) > 1000:
        return test
    if test.sign == "<":
        return replace(test, sign="<=", bound=test.bound - 1)
    return replace(test, sign=">=", bound=test.bound + 1)


def _round_numbers(number: float, scale: float) -> Iterator[float]:
    """Its neighbours on ever finer grids, the nearer first."""
    top = int(np.floor(np.log10(scale))) + 1 if scale > 0 else 0
    for step in (factor * 10.0**power for power in range(top, top - 12, -1) for factor in (1, 0.5)):
        near = (_clean(np.floor(number / step) * step), _clean(np.ceil(number / step) * step))
        yield from (other for other in sorted(near, key=lambda n: abs(n - number)) if abs(other - number) <= scale / 2)


def _clean(number: float) -> float:
    return float(f"{number:.15g}") + 0.0


def _in_reading_order(term: Term, columns: list[Encoder]) -> Term:
    """By column, with the calculations last."""

    def place(test: Test) -> tuple[int, int]:
        own = columns_in(test)
        return len(own), columns.index(own[0])

    return sorted(term, key=place)
