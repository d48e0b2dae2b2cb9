"""Labels from a Series or a table, which may have been through a spreadsheet."""

from typing import Any

import numpy as np
import pandas as pd
from msgspec.structs import replace

from ...journal.lines import Answer, Entry
from ...table.frames import as_frame, fields
from ...table.table import ADDED_PREFIX, INDEX_LEFTOVERS
from ..jobs import steps
from ..jobs.job import Job
from ..jobs.open_job import OpenJob
from .placing import ROW_COLUMN, Imported, placed, with_index


def from_table(opened: OpenJob, job: Job, labels: Any, who: str | None) -> Imported:
    own = {
        *opened.loaded.source.columns,
        *(field.name for field in job.table.fields),
        *INDEX_LEFTOVERS,
        *job.table.frame.index.names,
    }
    if isinstance(labels, pd.Series):
        labels = labels.to_frame(ADDED_PREFIX + (job.labels.heading(str(labels.name)) or "label"))
    elif not hasattr(labels, "columns"):
        raise TypeError(
            f"Labels come as a Series, a DataFrame or the path of a journal, not as {type(labels).__name__}."
        )
    frame = with_index(job, as_frame(labels))
    columns = {field.name: series for field, (_, series) in zip(fields(frame), frame.items(), strict=True)}
    if columns.keys() & ({"labeled_by", ADDED_PREFIX + "labeled_by"} - own):
        raise ValueError(
            "This is an export, most of whose labels are the model's. Import its journal, or keep the rows whose "
            'labeled_by is "user", with their labels in a column "label" and without labeled_by.'
        )
    tickets = columns.pop(ROW_COLUMN).tolist() if ROW_COLUMN in columns else []
    headings = _headings(job, columns, own)
    cells = frame.loc[:, [field.name in own and field.name not in headings.values() for field in fields(frame)]]
    said = pd.DataFrame(
        {heading: columns[name].astype(object).to_numpy() for heading, name in headings.items()}, frame.index
    )
    if not headings.keys() - {"note"}:
        name = ADDED_PREFIX + "label" if "label" in own else "label"
        raise ValueError(f'These rows have no labels. Add them as a column "{name}", or one for each question.')
    answers = _parsed(job, said)
    rows = np.array(list(answers), int)
    found = Imported(ignored=[name for name in columns if name not in own and name not in headings.values()])
    positions = placed(job, opened.places, cells, tickets, rows)
    given: dict[int, Answer] = {}
    for label, position, answer in zip(frame.index[rows].tolist(), positions, answers.values(), strict=True):
        if position is None:
            found.unplaced.append(label)
        elif given.setdefault(position, answer) != answer:
            raise ValueError(f"Row {label!r} has two different labels. Nothing was imported.")
    if "label" in own and headings.get("label") == "label" and tickets and _are_the_tables(job, given, said, rows):
        raise ValueError(
            f'The column "label" is the table\'s own. Put the answers in "{ADDED_PREFIX}label". Nothing was imported.'
        )
    found.said = [(position, Entry("", answer, who)) for position, answer in given.items()]
    return found


def _headings(job: Job, columns: dict[str, pd.Series], own: set[Any]) -> dict[str, str]:
    """For each thing that the import answers, the column that does. One of our own making goes before a namesake."""
    headings: dict[str, str] = {}
    for name in sorted(columns, key=lambda name: name.startswith(ADDED_PREFIX)):
        plain = name.removeprefix(ADDED_PREFIX)
        is_note = plain.strip().casefold() in ("note", "notes") and name not in own
        heading = "note" if is_note else job.labels.heading(plain)
        if heading is None or (name in own and name != heading):  # a table's own "Label" is only a cell
            continue
        if heading not in headings or columns[name].notna().any():
            headings[heading] = name
    return headings


def _are_the_tables(job: Job, given: dict[int, Answer], said: pd.DataFrame, rows: np.ndarray) -> bool:
    """A batch has come back with the table's own labels untouched."""
    own = job.table.frame["label"].iloc[list(given)].tolist() if "label" in job.table.frame else []
    return list(map(str, own)) == list(map(str, said["label"].iloc[rows]))


def _parsed(job: Job, said: pd.DataFrame) -> dict[int, Answer]:
    """By number, without the rows that say nothing."""
    notes = said["note"].tolist() if "note" in said else [None] * len(said)
    said = said.drop(columns="note", errors="ignore")
    filled = np.flatnonzero((said.notna() & ~said.isin([""])).any(axis=1))
    steps.check_answers(job, len(filled))
    answers = {}
    known: dict[tuple[str, ...], Answer] = {}  # most rows repeat a few answers
    for number, cells in zip(filled.tolist(), said.to_numpy()[filled], strict=True):
        if (texts := tuple(map(repr, cells))) not in known:
            try:
                known[texts] = job.labels.parse_import(dict(zip(said.columns, cells, strict=True)))
            except ValueError as error:
                (label,) = said.index[[number]].tolist()
                raise ValueError(f"Row {label!r}: {error} Nothing was imported.") from None
        if _says_something(answer := known[texts]):
            answers[number] = answer if pd.isna(notes[number]) else replace(answer, note=str(notes[number]).strip())
    return answers


def _says_something(answer: Answer) -> bool:
    has_no_tags = answer.complete and not answer.outright
    return answer.label is not None or has_no_tags or any(value is not None for value in answer.answers.values())
