"""A short "or" of "and"s, built one term at a time."""

from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

from .cases import Cases
from .conditions import Condition, Test, join
from .search import plain_tests, refitted, shaped_tests, worth

MAX_TERMS = 4  # a longer "or" is no longer read at a glance
MAX_WORD_TERMS = 8  # most are then a single word
MAX_TESTS = 6  # both bounds of three columns
MAX_COLUMNS = 16  # every step tries every column, so a wide table keeps those that do best alone

Term: TypeAlias = list[Test]
Strategy = Literal["plain", "shaped", "eager"]
"""Greedy search goes wrong in different ways, so three are tried: ranges alone; any test; pure regions first."""


def cover(cases: Cases, plain: bool = False) -> list[Term]:
    """With `plain` it tries only ranges and lists, which takes a fifth of the time."""
    if not cases.values:  # only vectors or pictures, which a rule cannot speak of
        return [[]] if cases.gains.sum() > 0 else []
    words = [column for column in cases.values if column.word]
    if len(others := [column for column in cases.values if column not in words]) > MAX_COLUMNS:
        balanced = cases.balanced()
        alone = {c: max(balanced.gain(test) for test in plain_tests(balanced.of_columns([c]))) for c in others}
        cases = cases.of_columns([*sorted(alone, key=lambda column: -alone[column])[:MAX_COLUMNS], *words])
    best = _cover(cases, "plain")
    for strategy in () if plain else ("eager", "shaped"):
        # No shaped test costs less than 1.5, so none can beat a rule that is already this good.
        if len(cases.values) > 1 and _worth(best, cases) < cases.attainable - 1.5:
            best = max(best, _cover(cases, strategy), key=lambda terms: _worth(terms, cases))
    return best


def as_condition(terms: Sequence[Term]) -> Condition:
    return join("or", (join("and", term) for term in terms))


def left_to(terms: Sequence[Term], number: int, cases: Cases) -> Cases:
    """The rows that no other term selects."""
    return cases.take(~as_condition([*terms[:number], *terms[number + 1 :]]).holds(cases.values))


def _worth(terms: Sequence[Term], cases: Cases) -> float:
    return cases.gain(as_condition(terms)) - sum(test.cost for term in terms for test in term)


def _cover(cases: Cases, strategy: Strategy) -> list[Term]:
    terms: list[Term] = []
    most = MAX_WORD_TERMS if any(column.word for column in cases.values) else MAX_TERMS
    while len(terms) < most and (rest := left_to(terms, len(terms), cases)).attainable > 1:
        term = _grow(rest, strategy)
        if _worth([term], rest) <= 0:
            break
        terms.append(term)
    for number in range(len(terms)) if len(terms) > 1 else ():
        terms[number] = _polish(terms[number], left_to(terms, number, cases))
    return max(_subsets(terms), key=lambda subset: _worth(subset, cases))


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
            best = max(best, _polish(term, cases), key=lambda stage: _worth([stage], cases))
    return best


def _best_test(cases: Cases, strategy: Strategy) -> Test:
    tests = [*plain_tests(cases), *(() if strategy == "plain" else shaped_tests(cases))]
    return max(tests, key=lambda test: worth(test, cases))


def _polish(term: Term, cases: Cases) -> Term:
    """Refit each test to the rows that the others let through, and drop those that do not pay."""
    term = list(term)
    for _ in range(2):
        for number in reversed(range(len(term))):
            inside = cases.passing(term[:number] + term[number + 1 :])
            term[number] = max(term[number], refitted(term[number], inside), key=lambda test: worth(test, inside))
            if worth(term[number], inside) <= inside.gains.sum():
                del term[number]
    return term


def _subsets(terms: list[Term]) -> Iterator[list[Term]]:
    yield terms
    for number in range(len(terms)):
        yield terms[:number] + terms[number + 1 :]
