"""A journal's jobs and labels, read without its table."""

from collections.abc import Sequence
from os import PathLike
from typing import Any

import pandas as pd

from ...journal.journal import Journal
from ...journal.lines import JournalError
from ...journal.state import JobState, State
from ...table.names import unknown
from ...table.questions import DEFAULT_WORDING
from ...table.table import PAIR_IDS
from ..labels import LabelType
from ..task import Task
from .consensus import Consensus


def labels_of(tasks: Sequence[Task[Any]], job: JobState) -> LabelType:
    fitting = [task for task in tasks if task.kind == job.kind]
    if not fitting:
        raise JournalError(f"The job {job.id!r} has labels of the kind {job.kind!r}. Upgrade vswidget to read them.")
    try:
        return fitting[0].label_type(job, job.grown_questions, {})
    except ValueError as error:
        raise JournalError(f"The questions of the job {job.id!r} are damaged: {error}") from None


def answered_rows(job: JobState, labels: LabelType) -> dict[str, Consensus]:
    rows = job.histories.rows
    return {row: Consensus.of(rows[row], labels, {}) for row in rows if row in job.histories.answered}


def title(job: JobState) -> str:
    """Its classes or questions."""
    if names := [str(job.vocabulary.names[id]) for id in job.vocabulary.present()]:
        return ", ".join(names)
    questions = job.grown_questions.visible
    if [question.wording for question in questions] != [DEFAULT_WORDING]:
        return ", ".join(question.wording for question in questions)
    return f"Yes or no, by {', '.join(columns)}" if (columns := questions[0].columns) else "Plain yes or no"


def jobs_frame(state: State, current: str) -> pd.DataFrame:
    """Those that have answers, the latest first."""
    jobs = [job for job in reversed(list(state.jobs.values())) if job.histories.answered]
    rows = [(title(job), job.kind, len(job.histories.answered), job.id == current) for job in jobs]
    return pd.DataFrame(rows, pd.Index([job.id for job in jobs], name="job"), ["title", "kind", "answers", "current"])


def read_saved(
    tasks: Sequence[Task[Any]], path: str | PathLike[str], values: bool, question: str | None, id: str | None
) -> pd.DataFrame:
    state = Journal.existing(path).state
    if id is not None and id not in state.jobs:
        raise ValueError(unknown("job", id, state.jobs))
    wordings = {job: [q.wording for q in job.every_question] for job in state.jobs.values() if id in (None, job.id)}
    jobs = [job for job in wordings if question is None or question in wordings[job]]
    if question is not None and not jobs:
        raise ValueError(unknown("question", question, [wording for own in wordings.values() for wording in own]))
    if not jobs:
        return pd.DataFrame({"label": pd.Series(dtype="boolean")})
    job = max(reversed(jobs), key=lambda job: bool(job.histories.rows))
    labels = labels_of(tasks, job)
    rows = answered_rows(job, labels)
    index = _index(state, list(rows))
    frame = labels.frame((consensus.answer for consensus in rows.values()), index)
    if not values:
        return frame
    return pd.concat([frame, pd.DataFrame([dict(state.rows[row].cells) for row in rows], index=index)], axis=1)


def _index(state: State, rows: list[str]) -> pd.Index:
    """By the key if the latest session had one, and otherwise by the index label that each row first had."""
    key = list(state.layouts.values())[-1].key if state.layouts else []
    marks = [state.rows[row] for row in rows]
    key = [] if key == list(PAIR_IDS) else key
    labels: list[Any] = [[mark.cells.get(name) for name in key] if key else mark.index for mark in marks]
    index = pd.Index(
        [label[0] if len(key) == 1 else tuple(label) if isinstance(label, list) else label for label in labels]
    )
    return index.set_names(key) if key and index.nlevels == len(key) else index
