"""Giving hints and a rule of one's own, and seeing how they stand against the answers."""

from typing import Any

import numpy as np
import pandas as pd

from ...handover.rules.parsing import parse_rule
from ...journal.lines import Edit
from ...table.names import unknown
from ..jobs.job import Job
from ..jobs.open_job import OpenJob
from .hint import Hint, check_hint, columns_named


def add_hint(opened: OpenJob, name: str, given: Any) -> None:
    loaded = opened.loaded
    saved = loaded.saved_hints({name: given}, opened.now().settings.key)
    with opened.writing() as transaction:
        check_hint(loaded.hints.read(name, saved[name], transaction.job.table, transaction.job.labels))
        transaction.add(Edit, entries={"hints": saved}, undoable=True)


def remove_hint(opened: OpenJob, name: str) -> None:
    with opened.writing() as transaction:
        transaction.add(Edit, entries={"hints": {hint_named(transaction.job, name).name: None}}, undoable=True)


def use_rule(opened: OpenJob, text: str | None) -> None:
    if text is not None:
        opened.loaded.load(columns_named({}, text))
    with opened.writing() as transaction:
        job = transaction.job
        if not job.labels.is_yes_or_no:
            raise ValueError(f"A rule says yes or no, so it cannot be the result of a job with {job.task.option}=.")
        if text is not None:
            parse_rule(text, job.table)
        if (text or "") != job.settings.rule:
            transaction.add(Edit, options={"rule": text}, undoable=True)


def hint_named(job: Job, name: str) -> Hint:
    hints = {hint.name: hint for hint in job.hints}
    if name not in hints:
        raise ValueError(unknown("hint", name, hints))
    return hints[name]


def hints_frame(job: Job, snapshot: Any) -> pd.DataFrame:
    rows = [
        (_kind(job, hint), float(hint.speaks[job.table.inside].mean()), *job.task.hint_accuracy(snapshot, hint))
        for hint in job.hints
    ]
    index = pd.Index([hint.name for hint in job.hints], name="hint")
    return pd.DataFrame(rows, index, ["given", "coverage", "accuracy", "accuracy_low", "accuracy_high"])


def hint_suspects(job: Job, snapshot: Any, name: str) -> pd.DataFrame:
    """Every row on which the hint speaks, worst first, without those that have been answered."""
    hint = hint_named(job, name)
    wrong = job.task.hint_errors(snapshot, hint)
    is_open = hint.speaks & job.table.admits
    is_open[job.training.answers.positions] = is_open[snapshot.labeled] = False
    positions = np.flatnonzero(is_open)
    positions = positions[np.argsort(-wrong[positions], kind="stable")]
    columns = {"position": positions, "hint": job.labels.unhinted(hint.says[positions]), "wrong": wrong[positions]}
    return pd.DataFrame(columns, job.table.frame.index[positions])


def _kind(job: Job, hint: Hint) -> str:
    match job.settings.hints[hint.name]:
        case {"rule": rule, "label": label}:
            return f"{rule} → {label}"
        case {"rule": rule}:
            return str(rule)
        case {"column": column}:
            return f"the column {column}"
        case {"function": function}:
            return f"the function {function}"
    return "a value for each row"
