"""A short "or" of "and"s that follows a model, built one term at a time."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from ....engine.arrays import Bools, Floats, Ints
from ....engine.interruption import checkpoint
from ....table.encoders.encoder import Encoder
from ....table.table import Table
from ..conditions import ALWAYS, NEVER, Condition, Test
from .single_tests import Cases, Term, any_of, plain_tests, refitted, shaped_tests
from .tidying import tidy
from .words import rule_values

PRICE = 0.01
"""The share of the matches that a comparison must put right."""
LEAST_GAIN = 0.05  # of a row that the model cannot decide, so that it still leans its way
PER_STRATUM = 1_500  # the search sorts its rows at every try; the bounds are tidied on all rows afterwards
MANY_ROWS = 25_000  # of fewer, the sample hides too little for a second search to pay
MAX_TERMS = 4  # a longer "or" is no longer read at a glance
MAX_WORD_TERMS = 8  # most are then a single word
MAX_TESTS = 6  # both bounds of three columns
MAX_COLUMNS = 16  # every step tries every column, so a wide table keeps those that do best alone

Strategy = Literal["plain", "shaped", "eager"]
"""Greedy search goes wrong in different ways, so three are tried: ranges alone; any test; pure regions first."""


def condition_for(
    table: Table,
    columns: Sequence[Encoder],
    rows: Ints,
    chances: Floats,
    threshold: float | Floats,
    plain: bool = False,
) -> Condition:
    """Each of these rows counts by how far its chance is from the threshold."""
    wanted = chances > threshold
    gains = chances - threshold + np.where(wanted, LEAST_GAIN, -LEAST_GAIN)
    return best_condition(table, columns, rows, gains / (PRICE * max(wanted.sum(), 1)), plain)


def best_condition(
    table: Table, columns: Sequence[Encoder], rows: Ints, gains: Floats, plain: bool = False
) -> Condition:
    """The one whose rows gain most, less its cost. With `plain` it takes one quick look, at ranges and lists."""
    checkpoint()
    if not (gains > 0).any():
        return NEVER
    cases = Cases(rule_values(table, columns, rows, gains), gains)
    if not cases.values:  # only vectors or pictures, which a rule cannot speak of
        return ALWAYS if gains.sum() > 0 else NEVER
    strata = (gains > 0) + 2 * _near_wanted(cases)
    first = _searched(cases, strata, plain)
    wrong = first.holds(cases.values) != (gains > 0)
    if plain or len(rows) <= MANY_ROWS or np.abs(gains[wrong]).sum() < 2:
        return first
    # The sample hid the rows that this gets wrong, so a second one favours them.
    return max(first, _searched(cases, strata + 4 * wrong, plain), key=cases.worth)


def _searched(cases: Cases, strata: Ints, plain: bool) -> Condition:
    sample = _best_columns(_sampled(cases, strata))
    best = _cover(sample, "plain")
    for strategy in () if plain else ("eager", "shaped"):
        # No shaped test costs less than 1.5, so none can beat a rule that is already this good.
        if len(sample.values) > 1 and sample.worth(any_of(best)) < sample.attainable - 1.5:
            best = max(best, _cover(sample, strategy), key=lambda terms: sample.worth(any_of(terms)))
    return any_of(tidy(best, cases))


def _sampled(cases: Cases, strata: Ints) -> Cases:
    """About so many rows of each stratum, drawn by their weight, and weighted to stand for the rest."""
    weights = np.abs(cases.gains)
    chances = np.minimum(PER_STRATUM * weights / np.bincount(strata, weights)[strata], 1)
    chances[np.bincount(strata)[strata] <= PER_STRATUM] = 1
    drawn = np.random.default_rng(0).random(len(chances)) < chances
    return Cases(cases.take(drawn).values, cases.gains[drawn] / chances[drawn])


def _near_wanted(cases: Cases) -> Bools:
    """In or near the box around the rows that are most wanted, which may be a speck in the table."""
    near = np.ones(len(cases.gains), bool)
    wanted = cases.gains >= 0.5 * np.mean(cases.gains[cases.gains > 0])
    for column, values in cases.values.items():
        if column.is_ordered and len(known := values[wanted & np.isfinite(values)]):
            margin = 0.25 * np.ptp(known)
            near &= ~((values < known.min() - margin) | (values > known.max() + margin))
    return near


def _best_columns(cases: Cases) -> Cases:
    words = [column for column in cases.values if column.word]
    others = [column for column in cases.values if not column.word]
    if len(others) <= MAX_COLUMNS:
        return cases
    balanced = cases.balanced()
    others.sort(key=lambda column: -max(map(balanced.gain, plain_tests(balanced.of_columns([column])))))
    return cases.of_columns([*others[:MAX_COLUMNS], *words])


def _cover(cases: Cases, strategy: Strategy) -> list[Term]:
    terms: list[Term] = []
    most = MAX_WORD_TERMS if any(column.word for column in cases.values) else MAX_TERMS
    while len(terms) < most and (rest := cases.left_to(terms, len(terms))).attainable > 1:
        term = _grow(rest, strategy)
        if rest.worth(any_of([term])) <= 0:
            break
        terms.append(term)
    if len(terms) > 1:
        for number in range(len(terms)):
            terms[number] = _polish(terms[number], cases.left_to(terms, number))
    fewer = (terms[:number] + terms[number + 1 :] for number in range(len(terms)))
    return max([terms, *fewer], key=lambda some: cases.worth(any_of(some)))


def _grow(cases: Cases, strategy: Strategy) -> Term:
    """Add tests while any rows are wrongly inside, and keep the best of the polished stages."""
    term: Term = []
    best: Term = []
    while len(term) < MAX_TESTS and (inside := cases.passing(term)).attainable > max(inside.gains.sum() + 0.9, 0):
        test = _best_test(inside, strategy) if strategy == "eager" else None
        if test is None or inside.gain(test) < max(inside.gains.sum(), 0.1 * inside.attainable):
            test = _best_test(inside.balanced(), strategy)
        if test.holds(inside.values).all():
            break
        term.append(test)
        if cases.passing(term).gains.sum() > 0 or len(term) >= 4:
            best = max(best, _polish(term, cases), key=lambda stage: cases.worth(any_of([stage])))
    return best


def _best_test(cases: Cases, strategy: Strategy) -> Test:
    return max([*plain_tests(cases), *(() if strategy == "plain" else shaped_tests(cases))], key=cases.worth)


def _polish(term: Term, cases: Cases) -> Term:
    """Refit each test to the rows that the others let through, and drop those that do not pay."""
    term = list(term)
    for _ in range(2):
        for number in reversed(range(len(term))):
            inside = cases.passing(term[:number] + term[number + 1 :])
            term[number] = max(term[number], refitted(term[number], inside), key=inside.worth)
            if inside.worth(term[number]) <= inside.gains.sum():
                del term[number]
    return term
