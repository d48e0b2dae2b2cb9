"""A journal's answers under one set of questions."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from ..table.combine import Combine
from .format import JournalError
from .state import Answer, RowHistory, read_state


class Reader:
    def __init__(self, wordings: Sequence[str], combine: Combine, renamed: Mapping[str, str]) -> None:
        self.wordings = wordings
        self.names = [w if renamed.get(w) in (None, *wordings) else renamed[w] for w in wordings]
        """Each wording in the journal. A renamed question still answers to its old wording."""
        self._known = set(self.names)
        self.label = cache(combine.label)

    def read(self, history: RowHistory) -> Answer | None:
        """What stands. None for a row that was only skipped, or answered only for other questions."""
        if history.answers is None or self._known.isdisjoint(history.answers):
            return None
        answers = tuple(map(history.answers.get, self.names))
        if (label := self.label(answers)) is None and self._known.issuperset(history.asked):
            label = history.label
        return Answer(dict(zip(self.wordings, answers, strict=True)), label)

    def stored(self, answer: Answer) -> Answer:
        return Answer(dict(zip(self.names, answer.answers.values(), strict=True)), answer.label)

    def read_all(self, histories: Mapping[int, RowHistory]) -> dict[int, Answer]:
        return {row: answer for row, history in histories.items() if (answer := self.read(history))}

    def frame(self, said: Iterable[Answer], index: pd.Index) -> pd.DataFrame:
        cells = [[*answer.answers.values(), answer.label] for answer in said]
        return pd.DataFrame(cells, index=index, columns=[*self.wordings, "label"], dtype=object).astype("boolean")


def read_labels(path: str | PathLike[str], *, values: bool = False) -> pd.DataFrame:
    """A journal's labels, without its table: a nullable boolean for each of its latest questions, and "label".

    Rows are indexed by the session's `key=` if it had one, and otherwise by the index label that each had when
    it was first shown. `values=True` adds the cells that the journal keeps to recognise each row.
    """
    if not Path(path).expanduser().exists():
        raise FileNotFoundError(f"There is no journal at {path}.")
    state = read_state(Path(path))
    if state.questions is None or state.columns is None:
        return pd.DataFrame({"label": pd.Series(dtype="boolean")})
    wordings = list(state.questions["columns"])
    try:
        reader = Reader(wordings, Combine.parse(state.questions["combine"], wordings), state.renamed)
    except ValueError as error:
        raise JournalError(f"The questions in {path} are damaged: {error}") from None
    said = reader.read_all(state.histories)
    marks = [state.rows[row] for row in said]
    key = state.columns["key"]
    labels: list[Any] = [[mark.cells.get(name) for name in key] if key else mark.index for mark in marks]
    labels = [label[0] if len(key) == 1 else tuple(label) if isinstance(label, list) else label for label in labels]
    index = pd.Index(labels)
    if key and index.nlevels == len(key):
        index.names = key
    frame = reader.frame(said.values(), index)
    if not values:
        return frame
    return pd.concat([frame, pd.DataFrame([dict(mark.cells) for mark in marks], index=index)], axis=1)
