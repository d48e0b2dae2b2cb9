"""The best single test of each kind, for some rows that are wanted and some that are not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ....engine.arrays import Bools, Floats
from ....engine.data.axes import NumberAxis
from ....engine.interruption import checkpoint
from ....engine.logistic import fit_logistic
from ....table.encoders.categories import MISSING, CategoryEncoder
from ....table.encoders.encoder import Encoder
from ..conditions import Among, Compare, Condition, Contains, Measure, Missing, Test, Values, join

MAX_LISTED = 30  # categories in one test: about a line and a half of text
MAX_PAIRED = 3  # the pairs grow as the square, and each is tuned in four forms
MAX_SUMMED = 5  # a longer sum is a model, not a rule
WORTH_OF_ROWS = 10_000  # together, against a standard normal prior, which only keeps the slopes finite

Term = list[Test]
"""Tests that must all hold."""


@dataclass(frozen=True, eq=False)
class Cases:
    """Selecting a row earns its gain, which is negative where the model says no. A plain comparison costs 1."""

    values: Values
    gains: Floats

    @property
    def attainable(self) -> float:
        return float(np.maximum(self.gains, 0).sum())

    def gain(self, condition: Condition) -> float:
        return float(self.gains @ condition.holds(self.values))

    def worth(self, condition: Condition) -> float:
        return self.gain(condition) - condition.cost

    def take(self, kept: Bools) -> "Cases":
        rows = np.flatnonzero(kept)
        return Cases({column: values[rows] for column, values in self.values.items()}, self.gains[rows])

    def of_columns(self, columns: Sequence[Encoder]) -> "Cases":
        return Cases({column: self.values[column] for column in columns}, self.gains)

    def passing(self, tests: Sequence[Test]) -> "Cases":
        return self.take(np.all([test.holds(self.values) for test in tests], axis=0)) if tests else self

    def balanced(self) -> "Cases":
        """With the losses scaled down to the gains. Otherwise no first step toward a rare region would pay."""
        scale = min(1.0, self.attainable / max(-float(np.minimum(self.gains, 0).sum()), 1e-300))
        return Cases(self.values, np.where(self.gains < 0, scale * self.gains, self.gains))

    def left_to(self, terms: Sequence[Term], number: int) -> "Cases":
        """The rows that no other term selects."""
        return self.take(~any_of([*terms[:number], *terms[number + 1 :]]).holds(self.values))


def any_of(terms: Sequence[Term]) -> Condition:
    return join("or", (join("and", term) for term in terms))


def plain_tests(cases: Cases) -> Iterator[Test]:
    """Ranges, sets, missing values and words."""
    for column in cases.values:
        if categorical := column.categorical:
            yield _best_set(categorical, cases)
        elif quantity := column.quantity:
            yield best_cut(Measure("value", (quantity,)), cases)[1]
            yield from (Missing(quantity, negated) for negated in (False, True) if column.has_missing)
        elif column.word:
            yield from (Contains(column, negated) for negated in (False, True))


def shaped_tests(cases: Cases) -> Iterator[Test]:
    """Sums, ratios, products and discs, over the numeric columns that matter most."""
    columns = [
        quantity
        for column, values in cases.values.items()
        if (quantity := column.quantity)
        and quantity.noun == "number"
        and not quantity.origin
        and not np.isinf(values).any()
    ]
    if len(columns) < 2:
        return
    slopes = _slopes(columns, cases.balanced())
    order = np.argsort(-np.abs(slopes) * [spread(column) for column in columns], kind="stable")
    for size in range(3, min(len(columns), MAX_SUMMED) + 1):
        if slopes[order[0]]:
            factors = tuple(slopes[order[1:size]] / slopes[order[0]])
            yield tuned(Measure("sum", tuple(columns[i] for i in order[:size]), factors), cases)
    for pair in combinations([columns[i] for i in sorted(order[:MAX_PAIRED])], 2):
        slants = np.tan(np.linspace(-1.4, 1.4, 12)) * spread(pair[0]) / spread(pair[1])
        yield _tuned_best([Measure("sum", pair, (slant,)) for slant in slants], cases)
        # A disc is in the columns' own units, so it means something only where they are alike.
        if 0.2 < spread(pair[0]) / spread(pair[1]) < 5:
            disc = _tuned_best([Measure("disc", pair, centre) for centre in _centres(pair, cases)], cases)
            if _surrounds_its_centre(disc, cases):
                yield disc
        positive = [column for column in pair if column.scale.low > 0]
        if positive:
            yield best_cut(Measure("product", pair), cases)[1]
            yield best_cut(Measure("ratio", pair if pair[1] in positive else pair[::-1]), cases)[1]


def refitted(test: Test, cases: Cases) -> Test:
    """The same kind of test on the same columns."""
    if isinstance(test, Compare):
        return tuned(test.measure, cases)
    return _best_set(test.column, cases) if isinstance(test, Among) else test


def best_cut(measure: Measure, cases: Cases) -> tuple[float, Compare]:
    """The best bound on either side, halfway between two rows, and its gain."""
    checkpoint()
    measured = measure.of(cases.values)
    order = np.argsort(measured)[: np.count_nonzero(~np.isnan(measured))]
    ranked = measured[order].clip(-1e300, 1e300)
    below = np.cumsum(cases.gains[order])
    gaps = np.flatnonzero(ranked[1:] > ranked[:-1])
    if not len(gaps):
        return -np.inf, Compare(measure, "<", 0.0)
    sides = np.array([below[gaps], below[-1] - below[gaps]])
    side, best = np.unravel_index(sides.argmax(), sides.shape)
    low, high = ranked[gaps[best] : gaps[best] + 2]
    bound = (low + high) / 2 if high - low < 1e290 else min(low, high, key=abs) + np.sign(low + high) * 0.5
    missing = float(cases.gains.sum() - below[-1])
    or_missing = measure.form == "value" and missing > 1
    return sides[side, best] + missing * or_missing, Compare(measure, ">" if side else "<", float(bound), or_missing)


def tuned(measure: Measure, cases: Cases) -> Compare:
    """Pattern search on the measure's own numbers, with the best bound at each try."""
    gain, best = best_cut(measure, cases)
    if measure.form == "disc":
        steps = np.full(2, np.sqrt(abs(best.bound)) / 2)
    else:
        steps = np.array([0.2 * spread(measure.columns[0]) / spread(column) for column in measure.columns[1:]])
    failures = 0
    for _ in range(20 if measure.numbers else 0):
        before = gain
        for move in (*np.diag(steps), *np.diag(-steps)):
            trial = best_cut(replace(measure, numbers=tuple(move + best.measure.numbers)), cases)
            if trial[0] > gain:
                gain, best = trial
        if gain < before + 0.02:
            steps, failures = steps / 3, failures + 1
            if failures == 5:
                break
    return best


def spread(column: Encoder) -> float:
    return column.axis.spread if isinstance(column.axis, NumberAxis) else 1.0


def _tuned_best(measures: Sequence[Measure], cases: Cases) -> Compare:
    return tuned(max(measures, key=lambda measure: best_cut(measure, cases)[0]), cases)


def _surrounds_its_centre(disc: Compare, cases: Cases) -> bool:
    """Otherwise it is an arc, which may fit a few more rows than straight lines do but tells the reader nothing."""
    inside = cases.passing([replace(disc, sign="<")]).values
    pairs = zip(disc.measure.columns, disc.measure.numbers, strict=True)
    return all(len(inside[column]) and 0.03 < np.mean(inside[column] < at) < 0.97 for column, at in pairs)


def _best_set(column: CategoryEncoder, cases: Cases) -> Among:
    codes, numbers = np.unique(np.nan_to_num(cases.values[column], nan=MISSING).astype(int), return_inverse=True)
    gains = np.bincount(numbers, cases.gains, len(codes))
    options = []
    for negated, earned in ((False, gains), (True, -gains)):
        best = np.argsort(-earned, kind="stable")[:MAX_LISTED]
        options.append(Among(column, tuple(sorted(codes[best[earned[best] > 0.1]].tolist())), negated))
    return max(options, key=cases.worth)


def _matrix(columns: Sequence[Encoder], cases: Cases) -> tuple[Floats, Floats]:
    matrix = np.column_stack([cases.values[column] for column in columns])
    complete = ~np.isnan(matrix).any(axis=1)
    return matrix[complete], cases.gains[complete]


def _slopes(columns: Sequence[Encoder], cases: Cases) -> Floats:
    """The direction of a logistic regression, in which each row counts by its gain."""
    matrix, gains = _matrix(columns, cases)
    if not len(gains):
        return np.zeros(len(columns))
    spreads = np.array([spread(column) for column in columns])
    x = np.column_stack([((matrix - np.median(matrix, axis=0)) / spreads).clip(-50, 50), np.ones(len(gains))])
    counts = WORTH_OF_ROWS * np.abs(gains) / (np.abs(gains).sum() + 1e-300)
    weights, _ = fit_logistic(x, (gains > 0).astype(float), np.zeros(x.shape[1]), np.ones(x.shape[1]), counts)
    return np.asarray(weights[:-1] / spreads)


def _centres(pair: Sequence[Encoder], cases: Cases) -> Iterator[tuple[float, ...]]:
    """The middle of the wanted rows and of the others, and a few of each in case they lie in several places."""
    matrix, gains = _matrix(pair, cases)
    yield 0.0, 0.0
    for weights in (np.maximum(gains, 0), np.maximum(-gains, 0)):
        if weights.any():
            yield tuple(weights @ matrix / weights.sum())
            yield from map(tuple, matrix[np.searchsorted(weights.cumsum(), np.linspace(0.1, 0.9, 5) * weights.sum())])
