"""A journal's labels as a table."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from ..table.names import unknown
from .answers import Answer
from .format import JournalError
from .journal import Journal
from .people import standings
from .reading import Reader, reader_for
from .state import State


def labels_frame(answers: Iterable[Answer], reader: Reader, classes: Sequence[Any], index: pd.Index) -> pd.DataFrame:
    cells = [[*(answer.answers[wording] for wording in reader.visible), answer.label] for answer in answers]
    frame = pd.DataFrame(cells, index=index, columns=[*reader.visible, "label"], dtype=object)
    return frame.astype(label_dtype(reader, classes))


def label_dtype(reader: Reader, classes: Sequence[Any]) -> Any:
    return pd.CategoricalDtype(list(classes)) if reader.sorts else "boolean"


def read_state(path: str | PathLike[str]) -> State:
    if not Path(path).expanduser().exists():
        raise FileNotFoundError(f"There is no journal at {path}.")
    return Journal(Path(path)).state


def read_labels(path: str | PathLike[str], *, values: bool = False, question: str | None = None) -> pd.DataFrame:
    """A journal's labels, without its table: a nullable boolean for each question, and "label".

    Of several jobs it gives the one last worked on, or the one that has `question`. Rows are indexed by the
    session's `key=` if it had one, and otherwise by the index label that each had when it was first shown.
    `values=True` adds the cells that the journal keeps to recognise each row.
    """
    state = read_state(path)
    outlines = {job: job.grown_outline for job in state.jobs.values() if job.outlines}
    jobs = [job for job, outline in outlines.items() if question is None or question in outline.columns]
    if question is not None and not jobs:
        raise ValueError(unknown("question", question, [w for outline in outlines.values() for w in outline.columns]))
    if not jobs:
        return pd.DataFrame({"label": pd.Series(dtype="boolean")})
    job = max(reversed(jobs), key=lambda job: bool(job.active))
    try:
        reader = reader_for(job, outlines[job])
    except ValueError as error:
        raise JournalError(f"The questions in {path} are damaged: {error}") from None
    said = {row: standing.answer for row, standing in standings(job.histories, reader).items()}
    marks = [state.rows[row] for row in said]
    key = state.lines[next(reversed(state.layouts))]["key"] if state.layouts else []
    labels: list[Any] = [[mark.cells.get(name) for name in key] if key else mark.index for mark in marks]
    labels = [label[0] if len(key) == 1 else tuple(label) if isinstance(label, list) else label for label in labels]
    index = pd.Index(labels)
    if key and index.nlevels == len(key):
        index.names = key
    frame = labels_frame(said.values(), reader, job.classes(job.options.get("classes", ())), index)
    if not values:
        return frame
    return pd.concat([frame, pd.DataFrame([dict(mark.cells) for mark in marks], index=index)], axis=1)
