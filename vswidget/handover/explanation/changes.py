"""The smallest change to one cell that gives a row another verdict.

The new value is one that the column holds in another row inside the limits. So it is plausible, has the column's
type and precision, and needs no rounding that could carry it back over the boundary. A text may instead
lose or gain a few words.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...engine.arrays import Ints, largest
from ...engine.data.axes import CategoryAxis, NumberAxis
from ...table.embedding.words import spans
from ...table.encoders.encoder import Encoder
from ...table.encoders.text import MAX_CHARACTERS, TextEncoder
from .case import Case, shown
from .weights import word_slopes, word_weights

TRIES = 96  # values of a column that are scored at once
JUMP = 0.5
"""What another category, or filling a gap, counts for. Crossing a numeric column's whole range counts for 1."""
WORD = 0.1  # so that a few words count for less than another category
REPLACED = 1.0  # another text, picture or vector altogether
MAX_CATEGORIES = 1_000  # the commonest are tried
MAX_EDITS = 5  # words; with more it is another text
CANDIDATES = 500  # words to add: the commonest in rows that get another verdict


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
        yield from _of_words(case, column.prose)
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
    tries = TRIES
    if isinstance(column.axis, CategoryAxis):
        commonest = np.argsort(-counts, kind="stable")[:MAX_CATEGORIES]
        paths = [commonest[np.argsort(values[commonest] < 0, kind="stable")]]  # emptying a cell comes last
        tries = MAX_CATEGORIES
    elif np.isnan(own):
        paths = [np.flatnonzero(~np.isnan(values))]
    else:
        paths = [np.flatnonzero(values > own), np.flatnonzero(values < own)[::-1]]
    for path in paths:
        if flip := _first_flip(case, column, values[path], tries):
            place, verdict = path[flip[0]], flip[1]
            value = case.stored(column, int(inside[donors[place]]))
            wording = f"If {column.name} were {shown(value)} rather than {shown(case.stored(column))}"
            yield Change(_size(column, own, values[place]), column, value, verdict, wording)


def _of_words(case: Case, column: TextEncoder) -> Iterator[Change]:
    """The fewest to take out, and the fewest to add."""
    text = column.as_prose(case.stored(column)) if case.values[column].present[0] else ""
    own = [word for word, weight in word_weights(case, column).items() if weight > 0][:MAX_EDITS]
    for verb, edit, words in (("lacked", _without, own), ("also had", _with, _rival_words(case, column))):
        texts = [edit(text, words[:count]) for count in range(1, len(words) + 1)]
        if texts and (flip := _first_flip(case, column, column.encode(pd.Series(texts, dtype=object)), len(texts))):
            last, verdict = flip
            wording = f"If {column.name} {verb} the word{'s' if last else ''} {', '.join(map(repr, words[: last + 1]))}"
            yield Change(WORD * (last + 1), column, texts[last], verdict, wording)


def _rival_words(case: Case, column: TextEncoder) -> list[str]:
    """Those that speak most against the verdict."""
    weighted = case.table.values(column)[case.rivals].sparse
    assert weighted is not None
    totals = np.bincount(weighted.indices, weighted.data, 1).astype(float)
    words = [column.lexicon.words[number] for number in largest(totals, CANDIDATES) if totals[number] > 0]
    if not words:
        return []
    rarity = column.lexicon.rarity[[column.lexicon.numbers[word] for word in words]]
    pulls = word_slopes(case.score, list(case.values), case.points(), column, words) * rarity
    return [words[number] for number in np.argsort(pulls, kind="stable")[:MAX_EDITS] if pulls[number] < 0]


def _with(text: str, words: Sequence[str]) -> str:
    """A text at the limit gives up its end for them."""
    added = " ".join(words)
    return f"{text[: MAX_CHARACTERS - len(added) - 1]} {added}".strip()


def _without(text: str, words: Sequence[str]) -> str:
    letters = list(text)
    for start, stop, word in spans(text):
        if word in words:
            letters[start:stop] = " " * (stop - start)
    return " ".join("".join(letters).split())


def _first_flip(case: Case, column: Encoder, values: Any, tries: int) -> tuple[int, int] | None:
    """The first of `values` that flips the verdict, and the new verdict: on a coarse grid, then on ever finer ones."""
    start = 0
    stop = len(values)
    found = None
    while start < stop:
        places = _grid(start, stop, tries)
        verdicts = case.judge.verdicts(case.rows({column: values[places]}, len(places)))
        if not len(flips := np.flatnonzero(verdicts != case.verdict)):
            break
        found = int(places[flips[0]]), int(verdicts[flips[0]])
        start = places[flips[0] - 1] + 1 if flips[0] else start
        stop = found[0]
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
