"""The smallest change to one cell that gives a row another verdict.

The new value is one that the column holds in another row inside the limits. So it is plausible, has the column's
type and precision, and needs no rounding that could carry it back over the boundary. A text may instead
lose or gain a few words.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...engine.arrays import Ints
from ...engine.data.axes import CategoryAxis, NumberAxis
from ...table.encoders.encoder import Encoder
from .case import Case, shown
from .words import fewest_edits

TRIES = 96  # values of a column that are scored at once
JUMP = 0.5
"""What another category, or filling a gap, counts for. Crossing a numeric column's whole range counts for 1."""
WORD = 0.1  # so that a few words count for less than another category
REPLACED = 1.0  # another text, picture or vector altogether
MAX_CATEGORIES = 1_000  # the commonest are tried


class Change(NamedTuple):
    size: float
    column: Encoder
    value: Any
    verdict: int
    wording: str


def smallest_change(case: Case, columns: Sequence[Encoder]) -> Change | None:
    """Outside the limits only the cell that breaks one can help."""
    if case.broken:
        only = len(case.broken) == 1 and case.judge.said
        columns = [case.table.column(case.broken[0].column.field)] if only else []
    changes = (change for column in columns for change in (_of_contents if column.is_rich else _of_value)(case, column))
    return min(changes, key=lambda change: change.size, default=None)


def _of_contents(case: Case, column: Encoder) -> Iterator[Change]:
    if column.prose:
        for count, text, verdict, wording in fewest_edits(case, column.prose):
            yield Change(WORD * count, column, text, verdict, wording)
    values = case.table.values(column)[case.rivals]
    distances = values.squared_norms() - 2 * values.dot(case.values[column])[:, 0]
    order = np.lexsort((distances, ~values.present))  # emptying a cell comes last
    if flip := _first_flip(case, column, values[order], len(order)):
        donor = int(case.rivals[order[flip[0]]])
        wording = f"If {column.name} were that of row {case.row_name(donor)}"
        yield Change(REPLACED, column, case.stored(column, donor), flip[1], wording)


def _of_value(case: Case, column: Encoder) -> Iterator[Change]:
    own = column.encode(column.field.read(case.frame))[0]
    inside = case.table.inside
    values, donors, counts = np.unique(case.table.values(column)[inside], return_index=True, return_counts=True)
    if isinstance(column.axis, CategoryAxis):
        order = np.argsort(-counts, kind="stable")[:MAX_CATEGORIES]
        order = order[np.argsort(values[order] < 0, kind="stable")]  # emptying a cell comes last
        found = [_first_flip(case, column, values[order], len(order))]
        paths = [order]
    else:
        paths = [np.flatnonzero(values > own), np.flatnonzero(values < own)[::-1]]
        paths = [np.flatnonzero(~np.isnan(values))] if np.isnan(own) else paths
        found = [_first_flip(case, column, values[path], TRIES) for path in paths]
    for path, flip in zip(paths, found, strict=True):
        if flip is not None:
            place, verdict = path[flip[0]], flip[1]
            value = case.stored(column, int(inside[donors[place]]))
            wording = f"If {column.name} were {shown(value)} rather than {shown(case.stored(column))}"
            yield Change(_size(column, own, values[place]), column, value, verdict, wording)


def _first_flip(case: Case, column: Encoder, values: Any, tries: int) -> tuple[int, int] | None:
    """The first of `values` that flips the verdict, and the new verdict: on a coarse grid, then on ever finer ones."""
    start, stop, found = 0, len(values), None
    while start < stop:
        places = _grid(start, stop, tries)
        verdicts = case.judge.verdicts(case.rows({column: values[places]}, len(places)))
        if not len(flips := np.flatnonzero(verdicts != case.verdict)):
            break
        found = int(places[flips[0]]), int(verdicts[flips[0]])
        start, stop = places[flips[0] - 1] + 1 if flips[0] else start, found[0]
    return found


def _grid(start: int, stop: int, tries: int) -> Ints:
    """Even, and also dense near the start, where the smallest changes are."""
    if stop - start <= tries:
        return np.arange(start, stop)
    near = start - 1 + np.geomspace(1, stop - start, tries // 3).round()
    return np.union1d(near, np.linspace(start, stop - 1, tries - len(near)).round()).astype(int)


def _size(column: Encoder, old: float, new: float) -> float:
    if not isinstance(column.axis, NumberAxis) or np.isnan(old):
        return JUMP
    return float(np.ptp(column.axis.unit(np.array([old, new]))))
