"""Which column of one table goes with which of the other, and how the two are compared."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy

from ....table.names import check_known, unknown
from .records import Records, plain

PROBED = 5_000  # records, from which a column's contents are told
LEAST_FIT = 0.55  # of name and content together, each from 0 to 1
MOSTLY = 0.8  # of the cells, for a column to be numbers or dates
OVERALL = "overall"
RESERVED = ("left", "right", "left record", "right record", OVERALL, "label", "note")
PROSE = 3.5  # words in a cell, on average
KINDS = {"number": "number", "date": "date", "id": "code", "category": "name", "text": "prose"}
"""By its name in `kinds=`."""


class Comparison(NamedTuple):
    """Several columns on a side are joined. A side with none has nothing to compare, but the other's words count."""

    name: str
    left: tuple[str, ...]
    right: tuple[str, ...]
    kind: str


def line_up(left: Records, right: Records, given: Mapping[str, Any], kinds: Mapping[str, str]) -> list[Comparison]:
    """`given` corrects it: for a left column, its right column or several, or None to leave it out."""
    sides = _given(left, right, given)
    spoken = {*given}, {name for _, own in sides for name in own}
    free = [
        [name for name in records.fields if name not in taken and not _is_row_number(name, left, right, records)]
        for records, taken in zip((left, right), spoken, strict=True)
    ]
    free[1] = [name for name in free[1] if name not in given or given[name]]  # a namesake is left out too
    found = dict(zip(free[0], free[0], strict=True)) if left is right else _fitting(left, right, *free)
    sides += [((name,), (found[name],) if name in found else ()) for name in free[0]]
    sides.sort(key=lambda both: list(left.fields).index(both[0][0]))
    if left is not right:
        sides += [((), (name,)) for name in free[1] if name not in found.values()]
    check_known("column", kinds, {**left.fields, **right.fields})
    comparisons = [
        Comparison(_name(own, other), own, other, _kind(left, right, own, other, kinds)) for own, other in sides
    ]
    if not any(it.left and it.right for it in comparisons):
        raise ValueError(
            f"No column of {list(left.fields)} goes with one of {list(right.fields)}. Say which do, as in "
            'vs.pairs(left, right, columns={"name": "title"}).'
        )
    return comparisons


def _name(own: tuple[str, ...], other: tuple[str, ...]) -> str:
    name = " + ".join(own) or f"{other[0]} (right)"
    return f"{name} (column)" if name in RESERVED else name


def _given(left: Records, right: Records, given: Mapping[str, Any]) -> list[tuple[tuple[str, ...], tuple[str, ...]]]:
    """Left columns that are given the same right ones are joined."""
    joined: dict[tuple[str, ...], tuple[str, ...]] = {}
    for name, others in given.items():
        check_known("column of the left table called", [name], left.fields)
        check_known("column of the right table called", others or [], right.fields)
        if others and left is right and others != [name]:
            raise ValueError(f"In one table a column is compared with itself, so {name!r} cannot go with {others}.")
        if others:
            joined[tuple(others)] = (*joined.get(tuple(others), ()), name)
    return [(own, others) for others, own in joined.items()]


def _fitting(left: Records, right: Records, own: list[str], others: list[str]) -> dict[str, str]:
    from rapidfuzz.fuzz import token_set_ratio

    mine, theirs = ([_words(records, name) for name in names] for records, names in ((left, own), (right, others)))
    fits = np.zeros((len(own), len(others)))
    for row, column in np.ndindex(fits.shape):
        a, b = (plain(name.replace("_", " ")) for name in (own[row], others[column]))
        named = 1 if a.replace(" ", "") == b.replace(" ", "") else max(token_set_ratio(a, b) - 50, 0) / 100
        shared = sum(
            (mine[row][word] * theirs[column][word]) ** 0.5 for word in mine[row].keys() & theirs[column].keys()
        )
        fits[row, column] = named + 1.5 * shared / max(mine[row].total() * theirs[column].total(), 1) ** 0.5
    rows, columns = scipy.optimize.linear_sum_assignment(np.where(fits >= LEAST_FIT, fits, 0), maximize=True)
    return {
        own[row]: others[column] for row, column in zip(rows, columns, strict=True) if fits[row, column] >= LEAST_FIT
    }


def _words(records: Records, name: str) -> Counter[str]:
    """By their first letters, which forgives an ending and a typing error in it."""
    words = " ".join(records.plain([name])[: 10 * PROBED]).split()[: 20 * PROBED]
    return Counter(word[:5] for word in words)


def _kind(left: Records, right: Records, own: tuple[str, ...], other: tuple[str, ...], kinds: Mapping[str, str]) -> str:
    sides = [(records, names) for records, names in ((left, own), (right, other)) if names]
    told = next((kinds[name] for name in (*own, *other) if name in kinds), None)
    if told is not None and told not in KINDS:
        raise ValueError(unknown("kind of column for pairs called", told, KINDS))
    read = {told} if told else {records.table.kind(records.fields[names[0]]) for records, names in sides}
    if len(own) <= 1 and len(other) <= 1:
        for kind in read & {"date", "number"}:
            if all(records.quantities(names[0], str(kind))[1] >= MOSTLY for records, names in sides):
                return str(kind)
    if told in ("date", "number"):
        raise ValueError(f"kinds= calls {(*own, *other)[0]!r} a {told}, but most of its cells are not.")
    texts = [text for records, names in sides for text in records.plain(names)[:PROBED] if text]
    letters = "".join(texts)
    if told or not texts:
        return KINDS[told or "category"]
    if np.mean([len(text.split()) for text in texts]) >= PROSE:
        return "prose"
    return "code" if sum(map(str.isdigit, letters)) > 0.25 * len(letters) else "name"


def _is_row_number(name: str, left: Records, right: Records, records: Records) -> bool:
    """Each row has its own, and it counts the rows or is a code that the other table never has."""
    texts = records.plain([name])
    if len(texts) < 3 or not texts.is_unique or not texts[:PROBED].str.fullmatch(r"\w*\d\w*").all():
        return False
    numbers = pd.to_numeric(texts.str.replace(r"^\D+", "", regex=True), errors="coerce")
    if numbers.max() - numbers.min() < 2 * (len(left) + len(right)) and numbers.notna().all():
        return True
    other = right if records is left else left
    is_called_so = plain(name.replace("_", " ")).split()[-1:] in (["id"], ["key"], ["uuid"])
    is_shared = other is not records and name in other.fields and texts.isin(other.plain([name])).any()
    return (is_called_so or records.fields[name] in records.key) and not is_shared
