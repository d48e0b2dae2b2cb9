"""Why a row has its label. All of it comes from scoring variants of the row, so it holds for any model."""

from collections.abc import Container, Hashable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import pandas as pd

from ...table.display import plural
from ...table.encoders.encoder import Encoder
from ...table.table import Table
from .case import Case, Judge
from .changes import Change, smallest_change
from .weights import cell_weights, word_weights

SHOWN = 3  # of cells and of similar rows: as many as a person keeps in mind
WORDS = 5  # on each side
FAINT = 0.02  # a smaller weight is within the noise of sampling
SOURCES = {
    "own": "you said so",
    "duplicate": "a duplicate of it has that label",
    "colleague": "a colleague said so",
    "settled": "it was settled so",
    "disputed": "that side of an open disagreement weighs more",
}


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """Why a row has its label. It prints in plain words."""

    __module__ = "vswidget"
    headline: str
    """The verdict, in a sentence."""
    sections: list[tuple[str, list[str]]]
    """Titles, each with its lines of plain text."""
    weights: pd.Series
    """By column, heaviest first: what its cell adds to the probability of the model's verdict."""
    similar: list[Hashable]
    """The index labels of the nearest answered rows."""
    change: dict[Hashable, Any] | None
    """One column, and the nearest value with which the model's verdict is another."""

    def __repr__(self) -> str:
        sections = ("\n  ".join([title, *lines]) for title, lines in self.sections)
        return "\n\n".join([self.headline, *sections])


class Origins(Protocol):
    """Where the labels of rows come from, by position."""

    @property
    def said(self) -> Container[int]: ...

    @property
    def disputed(self) -> Container[int]: ...

    @property
    def origins(self) -> Mapping[int, str]:
        """A key of `SOURCES`, for a label that is not simply one's own."""


def explain(judge: Judge, table: Table, training: Origins, position: int) -> Explanation:
    case = Case(judge, table, position)
    weights = {} if case.broken else cell_weights(case)
    similar = _similar(case)
    change = smallest_change(case, list(weights))
    heavy = [column for column, weight in weights.items() if abs(weight) > FAINT][:SHOWN]
    compared = list(weights or case.values)
    sections = [
        ("What decides it", case.broken_limits() or case.judge.reasons(case.rows())),
        ("What weighs most", [_weight_line(case, column, weights[column]) for column in heavy]),
        ("The words that weigh most", [line for column in heavy for line in _word_lines(case, column)]),
        ("The most similar rows that have an answer", [_similar_line(case, other, compared) for other in similar]),
        ("The smallest change that flips it", [_change_line(case, change)]),
    ]
    return Explanation(
        _headline(case, training),
        [(title, lines) for title, lines in sections if lines],
        pd.Series(list(weights.values()), [column.name for column in weights], float, name="weight"),
        table.frame.index[similar].tolist(),
        change and {change.column.field.label: change.value},
    )


def _headline(case: Case, training: Origins) -> str:
    row = f"Row {case.row_name()}"
    judge = case.judge
    if case.broken:
        return f"{row} is {judge.name(judge.outside)}: it is outside your limits."
    own = judge.said.get(case.position)
    chance = judge.chance(case.verdict, case.chances)
    if own is None and case.position not in training.disputed:
        return f"{row} is {judge.name(case.verdict)} ({chance})."
    alone = f"The model alone says that it is {judge.name(case.verdict)} ({chance}), and the rest explains that."
    if own is None:
        return f"{row} is disputed: people gave it different labels. {alone}"
    source = SOURCES[training.origins.get(case.position, "own" if case.position in training.said else "duplicate")]
    if own == case.verdict:
        return f"{row} is {judge.name(own)}: {source}, and the model agrees ({chance})."
    return f"{row} is {judge.name(own)} because {source}. {alone}"


def _weight_line(case: Case, column: Encoder, weight: float) -> str:
    return f"{case.cell(column)}: {100 * abs(weight):.0f} percentage points {case.judge.side(case.verdict, weight > 0)}"


def _word_lines(case: Case, column: Encoder) -> list[str]:
    weights = word_weights(case, column.prose) if column.prose else {}
    least = max(map(abs, weights.values()), default=0) / WORDS
    lines = []
    for sign in (1, -1):
        if words := [repr(word) for word, weight in weights.items() if sign * weight > least][:WORDS]:
            lines.append(f"In {column.name}, {case.judge.side(case.verdict, sign > 0)}: {', '.join(words)}")
    return lines


def _similar(case: Case) -> list[int]:
    others = np.array([position for position in case.judge.said if position != case.position], int)
    if not len(others) or not case.values:
        return []
    points = case.table.points(case.judge.questions).take(others)
    distances = case.points().squared_distances(points, "even")[0]
    return list(others[np.argsort(distances, kind="stable")[:SHOWN]].tolist())


def _similar_line(case: Case, other: int, columns: list[Encoder]) -> str:
    cells = [case.cell(column, other) for column in columns if case.differs(column, other)]
    more = f", and {plural(len(cells) - SHOWN, 'other difference')}" if len(cells) > SHOWN else ""
    difference = f"there {', '.join(cells[:SHOWN])}{more}" if cells else "the model sees no difference"
    return f"Row {case.row_name(other)} is {case.judge.name(case.judge.said[other])}; {difference}"


def _change_line(case: Case, change: Change | None) -> str:
    if change is None:
        return "No change to one cell would, among the values that this table has."
    name = case.judge.name(change.verdict)
    return f"{change.wording}, it would {'not ' if name.startswith('not ') else ''}be {name.removeprefix('not ')}."
