"""A journal's answers under one set of questions."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from ..journal.format import JournalError
from ..journal.state import RowState, read_ledger
from ..table.combine import Combine


class Reading(NamedTuple):
    answers: tuple[bool | None, ...]
    label: bool | None
    bare: bool
    """The label was given outright, and the answers do not explain it."""


class Reader:
    def __init__(self, wordings: Sequence[str], combine: Combine, renamed: Mapping[str, str]) -> None:
        self.wordings = wordings
        self.names = [w if renamed.get(w) in (None, *wordings) else renamed[w] for w in wordings]
        """Each wording in the journal. A renamed question still answers to its old wording."""
        self._known = set(self.names)
        self._label = cache(combine.label)

    def read(self, state: RowState) -> Reading | None:
        """None for a row that was only skipped, or answered only for other questions."""
        if state.answers is None or self._known.isdisjoint(state.answers):
            return None
        answers = tuple(map(state.answers.get, self.names))
        if (label := self._label(answers)) is not None:
            return Reading(answers, label, False)
        label = state.label if self._known.issuperset(state.asked) else None
        return Reading(answers, label, label is not None)

    def read_all(self, states: Mapping[int, RowState]) -> dict[int, Reading]:
        return {row: reading for row, state in states.items() if (reading := self.read(state))}

    def frame(self, readings: Iterable[Reading], index: pd.Index) -> pd.DataFrame:
        cells = [[*reading.answers, reading.label] for reading in readings]
        return pd.DataFrame(cells, index=index, columns=[*self.wordings, "label"], dtype=object).astype("boolean")


def read_labels(path: str | PathLike[str], *, values: bool = False) -> pd.DataFrame:
    """A journal's labels, without its table: a nullable boolean for each of its latest questions, and "label".

    Rows are indexed by the session's `key=` if it had one, and otherwise by the index label that each had when
    it was first shown. `values=True` adds the cells that the journal keeps to recognise each row.
    """
    if not Path(path).expanduser().exists():
        raise FileNotFoundError(f"There is no journal at {path}.")
    ledger = read_ledger(Path(path))
    if ledger.questions is None or ledger.columns is None:
        return pd.DataFrame({"label": pd.Series(dtype="boolean")})
    wordings = list(ledger.questions["columns"])
    try:
        reader = Reader(wordings, Combine.parse(ledger.questions["combine"], wordings), ledger.renamed)
    except ValueError as error:
        raise JournalError(f"The questions in {path} are damaged: {error}") from None
    readings = reader.read_all(ledger.states)
    marks = [ledger.rows[row] for row in readings]
    key = ledger.columns["key"]
    labels: list[Any] = [[mark.cells.get(name) for name in key] if key else mark.index for mark in marks]
    labels = [label[0] if len(key) == 1 else tuple(label) if isinstance(label, list) else label for label in labels]
    index = pd.Index(labels)
    if key and index.nlevels == len(key):
        index.names = key
    frame = reader.frame(readings.values(), index)
    if not values:
        return frame
    return pd.concat([frame, pd.DataFrame([dict(mark.cells) for mark in marks], index=index)], axis=1)
