"""Taking in labels from a table or another journal."""

import sys
from collections.abc import Hashable
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from msgspec.structs import replace

from ...journal.ids import person_id
from ...journal.journal import Journal
from ...journal.lines import Answer, Entry
from ...journal.state import JobState, State
from ...table.display import plural
from ...table.frames import as_frame, fields
from ...table.names import unknown
from ...table.sources import File, open_source
from ...table.sources.derived import Derived
from ...table.sources.excel import WORKBOOKS
from ...table.sources.file import ending
from ...table.table import INDEX_LEFTOVERS
from . import steps
from .job import Job
from .open_job import OpenJob
from .placing import ROW_COLUMN, located, placed, with_index
from .saved_labels import answered_rows, labels_of, title
from .which_job import Request, jobs_for

TABLES = (".csv", ".tsv", *WORKBOOKS, ".parquet")
"""The endings of the files that are read as tables of labels. Any other is taken for a journal."""
NAMED = 3  # rows named in a message
PREFIX = "vswidget_"
"""Before the name of an added column that the table already has."""


@dataclass(frozen=True)
class ImportReport:
    """What an import did, in numbers of labels. `Session.import_labels` makes these."""

    added: int
    """Rows that had no label from this person."""
    changed: int
    """Rows that had another."""
    unchanged: int
    """Rows that had the same."""
    unplaced: list[Hashable]
    """The index labels, where they came from, of the rows that are not in this table or fit several of its rows."""
    ignored: list[str] = field(default_factory=list)
    """The columns that are neither the table's nor answers."""

    def __str__(self) -> str:
        text = f"Added {plural(self.added, 'label')} and changed {self.changed:,}; {self.unchanged:,} were known."
        if self.unplaced:
            examples = ", ".join(map(repr, self.unplaced[:NAMED]))
            count = plural(len(self.unplaced), "row")
            text += f" Could not place {count} (such as {examples}): no row fits, or several do."
        return f"{text} Not read: {', '.join(map(repr, self.ignored))}." if self.ignored else text

    def __repr__(self) -> str:
        return str(self)


@dataclass
class _Found:
    said: list[tuple[int, Entry]] = field(default_factory=list)
    unplaced: list[Hashable] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)


def import_labels(opened: OpenJob, labels: Any, who: str | None, job_id: str | None) -> ImportReport:
    """One step. What is already known is left out, so that importing twice confirms nothing."""
    if isinstance(labels, File) or (isinstance(labels, str | PathLike) and ending(Path(labels)) in TABLES):
        labels = _read(labels)
    if isinstance(labels, str | PathLike):
        state = Journal.existing(labels).state
        found = _from_journal(opened, opened.now(), state, who, job_id)
    elif job_id is not None:
        raise ValueError("job= chooses among the jobs of a journal, but these labels are a table.")
    else:
        if isinstance(source := opened.loaded.source, Derived):
            labels = source.indexed(labels)
            opened.include(labels.index if isinstance(labels, pd.Series | pd.DataFrame) else ())
        found = _from_table(opened, opened.now(), labels, who)
    counts = {"added": 0, "changed": 0, "unchanged": 0}

    def news(job: Job) -> list[tuple[int, Entry]]:
        entries = []
        for position, entry in found.said:
            old = _earlier(job, position, entry)
            assert entry.answer is not None
            answer = _overlaid(job, old, entry.answer) if old else entry.answer
            counts["added" if old is None else "unchanged" if answer is old else "changed"] += 1
            if answer is not old:
                entries.append((position, replace(entry, answer=answer)))
        return entries

    steps.record(opened, news)
    return ImportReport(**counts, unplaced=found.unplaced, ignored=found.ignored)


def add_examples(opened: OpenJob, examples: Any) -> None:
    """On a re-run, an example that the user has since changed stays changed."""
    job = opened.now()
    labels: Any = examples.index if isinstance(examples, pd.DataFrame) else examples
    if job.task.option:
        raise ValueError(
            f"examples= are known matches. With {job.task.option}=, give known rows to session.import_labels."
        )
    if isinstance(labels, pd.Series):
        frame, boolean = job.table.frame, labels.dtype == np.bool_
        # In a square array rows and columns have the same labels, so a mask could pass for a row.
        if labels.index.equals(frame.columns) and not (boolean and labels.index.equals(frame.index)):
            labels = [labels.name]
        elif boolean:
            labels = labels.index[labels]
    single = not pd.api.types.is_list_like(labels) or isinstance(labels, tuple)
    labels = [labels] if single else list(labels)
    opened.include(labels)
    job = opened.now()
    positions = [job.table.position(label) for label in labels]
    if new := [position for position in positions if position not in job.answered]:
        steps.record(opened, lambda job: [(position, Entry("", job.labels.parse(True))) for position in new])


def beside(rows: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """The table's own columns keep their names."""
    names = {name: PREFIX + name if name in rows.columns else name for name in added.columns}
    parts = [rows.reset_index(drop=True), added.rename(columns=names).reset_index(drop=True)]
    return pd.concat(parts, axis=1).set_axis(rows.index)


def _read(file: Any) -> pd.DataFrame:
    source = open_source(file)
    return source.whole_rows(np.arange(len(source.table(None, [], sys.maxsize))))


def _earlier(job: Job, position: int, entry: Entry) -> Answer | None:
    if (consensus := job.answered.get(position)) is None:
        return None
    if entry.settles:
        return consensus.votes.get(None)
    return consensus.opinions.get(job.who if entry.who is None else person_id(entry.who))


def _overlaid(job: Job, old: Answer, new: Answer) -> Answer:
    answer = job.labels.overlaid(old, new)
    return replace(answer, note=new.note) if new.note not in ("", old.note) else answer


def _from_table(opened: OpenJob, job: Job, labels: Any, who: str | None) -> _Found:
    own = {
        *opened.loaded.source.columns,
        *(field.name for field in job.table.fields),
        *INDEX_LEFTOVERS,
        *job.table.frame.index.names,
    }
    if isinstance(labels, pd.Series):
        labels = labels.to_frame(PREFIX + (job.labels.heading(str(labels.name)) or "label"))
    elif not hasattr(labels, "columns"):
        raise TypeError(
            f"Labels come as a Series, a DataFrame or the path of a journal, not as {type(labels).__name__}."
        )
    frame = with_index(job, as_frame(labels))
    columns = {field.name: series for field, (_, series) in zip(fields(frame), frame.items(), strict=True)}
    if columns.keys() & ({"labeled_by", PREFIX + "labeled_by"} - own):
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
        name = PREFIX + "label" if "label" in own else "label"
        raise ValueError(f'These rows have no labels. Add them as a column "{name}", or one for each question.')
    answers = _parsed(job, said)
    rows = np.array(list(answers), int)
    found = _Found(ignored=[name for name in columns if name not in own and name not in headings.values()])
    positions, given = placed(job, opened.places, cells, tickets, rows), dict[int, Answer]()
    for label, position, answer in zip(frame.index[rows].tolist(), positions, answers.values(), strict=True):
        if position is None:
            found.unplaced.append(label)
        elif given.setdefault(position, answer) != answer:
            raise ValueError(f"Row {label!r} has two different labels. Nothing was imported.")
    if "label" in own and headings.get("label") == "label" and tickets and _are_the_tables(job, given, said, rows):
        raise ValueError(
            f'The column "label" is the table\'s own. Put the answers in "{PREFIX}label". Nothing was imported.'
        )
    found.said = [(position, Entry("", answer, who)) for position, answer in given.items()]
    return found


def _headings(job: Job, columns: dict[str, pd.Series], own: set[Any]) -> dict[str, str]:
    """For each thing that the import answers, the column that does. One of our own making goes before a namesake."""
    headings: dict[str, str] = {}
    for name in sorted(columns, key=lambda name: name.startswith(PREFIX)):
        plain = name.removeprefix(PREFIX)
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
    notes, said = said.get("note"), said.drop(columns="note", errors="ignore")
    filled = np.flatnonzero((said.notna() & ~said.isin([""])).any(axis=1))
    steps.check_answers(job, len(filled))
    answers, known = {}, dict[tuple[str, ...], Answer]()
    for number, cells in zip(filled.tolist(), said.to_numpy()[filled], strict=True):
        if (texts := tuple(map(repr, cells))) not in known:
            try:
                known[texts] = job.labels.parse_import(dict(zip(said.columns, cells, strict=True)))
            except ValueError as error:
                raise ValueError(
                    f"Row {said.index[number : number + 1].tolist()[0]!r}: {error} Nothing was imported."
                ) from None
        answer = known[texts]
        has_no_tags = answer.complete and not answer.outright
        if answer.label is not None or has_no_tags or any(value is not None for value in answer.answers.values()):
            has_note = notes is not None and pd.notna(notes.iloc[number])
            answers[number] = (
                replace(answer, note=str(notes.iloc[number]).strip()) if notes is not None and has_note else answer
            )
    return answers


def _from_journal(opened: OpenJob, job: Job, state: State, who: str | None, job_id: str | None) -> _Found:
    saved = _counterpart(job, state, job_id)
    theirs, found = labels_of(opened.workspace.tasks, saved), _Found()
    rows = answered_rows(saved, theirs)
    positions = located(job, {row: state.rows[row] for row in rows})
    for row, consensus in rows.items():
        if row not in positions:
            label = state.rows[row].index
            found.unplaced.append(tuple(label) if isinstance(label, list) else label)
            continue
        people = [(state.people[person] or None, answer, False) for person, answer in consensus.opinions.items()]
        people += [(None, consensus.answer, True)] * consensus.settled
        for name, answer, settles in people if who is None else [(who, consensus.answer, False)]:
            translated = replace(job.labels.translated(answer, theirs), note=answer.note)
            found.said.append((positions[row], Entry("", translated, name, settles)))
    return found


def _counterpart(job: Job, state: State, job_id: str | None) -> JobState:
    jobs = {id: saved for id, saved in state.jobs.items() if saved.kind == job.task.kind and saved.histories.answered}
    if job_id is not None:
        if job_id not in jobs:
            raise ValueError(unknown("job with such labels called", job_id, jobs))
        return jobs[job_id]
    if job.task.option:
        request = Request(
            job.task.kind, names=dict.fromkeys(job.saved.vocabulary.names[id] for id in job.labels.classes)
        )
    else:
        request = Request(job.task.kind, {question.wording: question.columns for question in job.asked.questions})
    fitting = jobs_for(request, jobs.values()) or (list(jobs.values()) if job.task.option or job.asked.is_open else [])
    if len(fitting) == 1:
        return fitting[0]
    listed = "; ".join(f"job={id!r} ({title(saved)})" for id, saved in jobs.items())
    remedy = f"To import some all the same, name their job: {listed}." if jobs else "It has none of this kind."
    raise ValueError(f"That journal has no answers to just this job. {remedy}")
