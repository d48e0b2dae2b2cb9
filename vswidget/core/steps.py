"""What can be done to a job, besides answering. The caller holds `job.open()`."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from ..journal.classes import Change
from ..journal.format import Line
from ..table import limits
from ..table.names import unknown
from .editing import edit
from .job import Job


class SavedAudit(NamedTuple):
    name: str
    rows: list[int | None]
    """Positions in the job's table; None for a row that has left it."""
    design: Mapping[str, Any]
    latest: bool
    """Nothing but its own rows has been answered since it began."""


def skip(job: Job, position: int) -> None:
    """`position` is in the whole table."""
    with job.writing() as (lines, ids):
        lines.append(job.step("skip", row=ids([position])[position]))


def undoable(job: Job) -> str | None:
    """One's own last step. Of two sessions under one name, each takes back its own first."""
    own = (step for step in reversed(job.saved.active) if step in job.own_steps)
    return next((step for step in own if job.saved.steps[step].line["by"] == job.by), job.saved.last_step(job.by))


def redoable(job: Job) -> str | None:
    return next(reversed(job.saved.redoable.get(job.by, [])), None)


def undo(job: Job) -> bool:
    return _toggle(job, "undo", undoable(job))


def redo(job: Job) -> bool:
    return _toggle(job, "redo", redoable(job))


def start_over(job: Job) -> Path | None:
    """Sets aside one's own steps in this job, and keeps its questions. A copy of the job as it was is returned."""
    if job.saved.last_step(job.by) is None:
        return None
    if job.stage.outline != job.base:  # questions that grew from reasons would go with them
        edit(job, job.stage.outline)
    with job.writing() as (lines, _):
        mark = f"until-{datetime.now(UTC):%Y%m%d-%H%M%S}"
        kept = job.journal.file.copy(mark, job.journal.state.lines_of(job.brief.id)) if job.journal.file else None
        lines += [job.line("clear"), job.line("options", values={"extended": None})]
    return kept


def cleared(job: Job) -> str | None:
    """The latest starting over that can be taken back."""
    return next((id for id, _ in reversed(job.saved.cleared.get(job.by, []))), None)


def take_back(job: Job) -> bool:
    return _toggle(job, "undo", cleared(job))


def extend(job: Job, rows: int) -> None:
    budget = max(job.budget, len(job.situation.seen)) + rows
    limits.check(budget, limits.MAX_REPRESENTATIVES, "rows of budget", "Ask for fewer.")
    _write(job, job.line("options", values={"extended": budget}))


def revisit(job: Job, question: str) -> None:
    if job.reader.sorts:
        raise ValueError("revisit is for yes or no questions. With classes, answer the rows again, or merge classes.")
    if question not in job.reader.wordings:
        raise ValueError(unknown("question", question, job.reader.visible))
    outdated = {row: names for (who, row), names in job.tally.revisits.outdated.items() if who == job.by}
    with job.writing() as (lines, _):
        lines.append(job.step("revisit", question=job.reader.names[question], outdated=outdated))


def change_classes(job: Job, change: Change) -> None:
    with job.writing() as (lines, _):
        lines.append(job.step("classes", change=change))


def dismiss(job: Job, notice: str) -> None:
    _write(job, job.line("dismiss", notices=[notice]))


def save_audit(job: Job, name: str, rows: Sequence[int], design: Mapping[str, Any]) -> None:
    """`design` is JSON. An audit saved again under its name replaces itself."""
    whole = list(rows)
    with job.writing() as (lines, ids):
        known = ids(whole)
        lines.append(job.line("audit", name=name, rows=[known[row] for row in whole], design=design))


def saved_audit(job: Job) -> SavedAudit | None:
    """The job's latest."""
    if not job.saved.audits:
        return None
    line, began = next(reversed(job.saved.audits.values()))
    steps, rows = (job.saved.steps[step] for step in job.saved.active), set(line["rows"])
    latest = all(entry.row in rows for step in steps if step.number > began for entry in step.entries)
    return SavedAudit(line["name"], [job.tally.positions.get(row) for row in line["rows"]], line["design"], latest)


def _toggle(job: Job, op: str, step: str | None) -> bool:
    if step is not None:
        _write(job, job.line(op, step=step))
    return step is not None


def _write(job: Job, line: Line) -> None:
    with job.writing() as (lines, _):
        lines.append(line)
