"""A condition without the tests that the rest of it already decides."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from ...table.encoders.categories import MISSING
from .conditions import ALWAYS, NEVER, Among, Compare, Condition, Contains, Junction, Missing, Test, join, negation


def simplified(condition: Condition, known: Sequence[Test] = ()) -> Condition:
    """It selects the same rows, among those that pass the `known` tests."""
    if not isinstance(condition, Junction):
        return _given(condition, known)
    parts = list(condition.parts)
    for place in reversed(range(len(parts))):
        others = parts[:place] + parts[place + 1 :]
        if condition.word == "and":
            parts[place] = simplified(parts[place], [*known, *(o for o in others if not isinstance(o, Junction))])
        else:
            parts[place] = simplified(parts[place], known)
        if _is_needless(parts[place], others, condition.word):
            del parts[place]
    result = join(condition.word, parts)
    return _with_bounds_together(result) if result == condition else simplified(result, known)


def _is_needless(part: Condition, others: list[Condition], word: str) -> bool:
    return any(implies(other, part) if word == "and" else implies(part, other) for other in others)


def _given(test: Test, known: Sequence[Test]) -> Condition:
    if any(implies(fact, test) for fact in known):
        return ALWAYS
    if isinstance(test, Among) and not test.negated:
        codes = tuple(code for code in test.codes if not _excludes(known, replace(test, codes=(code,))))
        return replace(test, codes=codes) if codes else NEVER
    return NEVER if _excludes(known, test) else test


def implies(first: Condition, second: Condition) -> bool:
    """True only where it surely does."""
    match first, second:
        case Junction("or", parts), _:
            return all(implies(part, second) for part in parts)
        case _, Junction("and", parts):
            return all(implies(first, part) for part in parts)
        case Junction("and", parts), _ if any(implies(part, second) for part in parts):
            return True
        case _, Junction("or", parts):
            return any(implies(first, part) for part in parts)
        case Compare() as tight, Compare() as loose if tight.measure == loose.measure:
            return tight.or_missing <= loose.or_missing and _is_within(tight, loose)
        case Compare() as compare, Missing(column, negated=True):
            return not compare.or_missing and column in compare.measure.columns
        case Missing(column, negated=False), Compare() as compare:
            return compare.or_missing and compare.measure.columns == (column,)
        case Among() as narrow, Among() as wide if narrow.column.field == wide.column.field:
            mine, theirs = _values(narrow), _values(wide)
            if narrow.negated:
                return wide.negated and theirs <= mine
            return mine.isdisjoint(theirs) if wide.negated else mine <= theirs
        case Contains() as one, Contains() as other if one.column.field == other.column.field:
            inner, outer = (one.word, other.word) if one.negated else (other.word, one.word)
            return one.negated == other.negated and inner in outer
    return first == second


def _excludes(known: Sequence[Test], test: Test) -> bool:
    return any(implies(fact, negation(test)) for fact in known)


def _is_within(tight: Compare, loose: Compare) -> bool:
    if tight.bound == loose.bound:
        return tight.sign == loose.sign or ("=" in loose.sign and tight.sign in (loose.sign[0], "=="))
    side = "<" if tight.bound < loose.bound else ">"
    return loose.sign[0] == side and tight.sign[0] in (side, "=")


def _values(test: Among) -> set[str | None]:
    """A limit and a model number the categories of a column differently."""
    return {None if code == MISSING else test.column.keys[code] for code in test.codes}


def _with_bounds_together(condition: Condition) -> Condition:
    """A lower bound goes just before the upper one on the same measure, to read as a range or, if they meet, as ==."""
    if not isinstance(condition, Junction) or condition.word != "and":
        return condition
    by_measure: dict[object, list[Any]] = {}
    for part in condition.parts:
        by_measure.setdefault(part.measure if isinstance(part, Compare) else part, []).append(part)
    for bounds in by_measure.values():
        if len(bounds) == 2:
            bounds.sort(key=lambda test: "<" in test.sign)
            if bounds[0].sign == ">=" and bounds[1] == replace(bounds[0], sign="<="):
                bounds[:] = [replace(bounds[0], sign="==")]
    return join("and", chain.from_iterable(by_measure.values()))
