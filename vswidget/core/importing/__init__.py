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
from ...table.display import plural
from ...table.sources import File, open_source
from ...table.sources.derived import Derived
from ...table.sources.excel import WORKBOOKS
from ...table.sources.file import ending
from ..jobs import steps
from ..jobs.job import Job
from ..jobs.open_job import OpenJob
from .from_journal import from_journal
from .from_table import from_table

TABLES = (".csv", ".tsv", *WORKBOOKS, ".parquet")
"""The endings of the files that are read as tables of labels. Any other is taken for a journal."""
NAMED = 3  # rows named in a message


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


def import_labels(opened: OpenJob, labels: Any, who: str | None, job_id: str | None) -> ImportReport:
    """One step. What is already known is left out, so that importing twice confirms nothing."""
    if isinstance(labels, File) or (isinstance(labels, str | PathLike) and ending(Path(labels)) in TABLES):
        labels = _read(labels)
    if isinstance(labels, str | PathLike):
        state = Journal.existing(labels).state
        found = from_journal(opened, opened.now(), state, who, job_id)
    elif job_id is not None:
        raise ValueError("job= chooses among the jobs of a journal, but these labels are a table.")
    else:
        if isinstance(source := opened.loaded.source, Derived):
            labels = source.indexed(labels)
            opened.include(labels.index if isinstance(labels, pd.Series | pd.DataFrame) else ())
        found = from_table(opened, opened.now(), labels, who)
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
        frame = job.table.frame
        boolean = labels.dtype == np.bool_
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
