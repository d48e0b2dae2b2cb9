"""Many rules side by side, and what they say of any rows."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...caching import cached_property
from ...data.points import Points
from .prior import categories, places_among

EMPTY = -1
NONE, SEVERAL = -1, -2  # of the conditions that a row fails
FIRM, WAIVABLE, ALTERNATIVE = range(3)
"""The parts of a rule, each some conditions joined by "and". It reads: firm and (waivable or alternative)."""


@dataclass(frozen=True, eq=False)
class Rules:
    """The first four arrays are rules by slots. A slot holds a condition or is `EMPTY`."""

    forms: Ints
    parts: Ints
    bounds: Floats
    """For a number."""
    listed: Bools
    """For a category: whether each of its column's `values` is listed. A last place stands for all others."""
    values: list[Floats]

    def __len__(self) -> int:
        return len(self.forms)

    def take(self, rules: Ints) -> "Rules":
        return Rules(self.forms[rules], self.parts[rules], self.bounds[rules], self.listed[rules], self.values)

    def hold(self, points: Points) -> Bools:
        """Rules by points."""
        passed = np.ones((3, len(self), len(points)), bool)
        passed[ALTERNATIVE, ~((self.parts == ALTERNATIVE) & (self.forms != EMPTY)).any(axis=1)] = False
        for form, (rules, slots) in self._by_form:
            passed[self.parts[rules, slots], rules] &= self._passes(points, form, rules, slots)
        return np.asarray(passed[FIRM] & (passed[WAIVABLE] | passed[ALTERNATIVE]))

    def failed(self, rule: int, points: Points) -> Ints:
        """For each point, the slot of the one condition that keeps it out of a rule, or `NONE` or `SEVERAL`."""
        rules, fails = np.array([rule]), np.zeros((self.forms.shape[1], len(points)), bool)
        for slot in np.flatnonzero((self.forms[rule] != EMPTY) & (self.parts[rule] != ALTERNATIVE)):
            fails[slot] = ~self._passes(points, int(self.forms[rule, slot]), rules, np.array([slot]))[0]
        sole = np.where(fails.sum(axis=0) == 1, fails.argmax(axis=0), SEVERAL)
        return np.where(self.take(rules).hold(points)[0], NONE, sole)

    def _passes(self, points: Points, form: int, rules: Ints, slots: Ints) -> Bools:
        column, negated = divmod(form, 2)
        if column < len(points.numbers):
            compare = np.less if negated else np.greater
            return np.asarray(compare(points.numbers[column][1], self.bounds[rules, slots, None]))
        column -= len(points.numbers)
        places = places_among(self.values[column], categories(points)[column])
        return np.asarray((self.listed[rules, slots] != negated).take(places, axis=1))

    @cached_property
    def _by_form(self) -> list[tuple[int, tuple[Ints, ...]]]:
        """No part of a rule has a form twice."""
        forms = np.unique(self.forms[self.forms != EMPTY]).tolist()
        return [(form, np.nonzero(self.forms == form)) for form in forms]
