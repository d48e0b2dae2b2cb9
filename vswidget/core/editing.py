"""Changing a job's questions or options, and going over to another job. The caller holds `job.open()`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..journal.labels import read_state
from ..journal.lineage import Continues
from ..journal.reasons import Outline
from ..table.names import unknown
from ..table.questions import check_wordings
from .briefs import brief_for, new_brief
from .job import Brief, Job
from .setup import LIFTED
from .stage import Stage


def edit(job: Job, outline: Outline | None = None, continues: Continues | None = None, **options: Any) -> None:
    """All of it or nothing. Questions that continue none of the present ones are another job."""
    options = {name: LIFTED.get(name) if value is None else value for name, value in options.items()}
    brief, state = replace(job.brief, setup=replace(job.brief.setup, **options)), job.journal.state
    retargeted = "classes" in options and (options["classes"] is not None) != job.reader.sorts
    if retargeted or (outline and not continues and not job.reader.sorts and not _is_like(job, outline)):
        brief = brief_for(state, replace(job.stage.setup, **options), outline)
    if brief.id != job.brief.id or outline is None:
        with _taken_up(job, brief), job.writing(introduce=True):
            return
    Stage.of(job.loaded, brief.setup.over(job.saved.options), outline, brief.target, job.stage)
    names = job.reader.names
    carried = {new: [names.get(old, old) for old in olds] for new, olds in (continues or {}).items()}
    with _taken_up(job, replace(brief, outline=brief.outline and outline)), job.writing() as (lines, _):
        changed = {new: olds for new, olds in carried.items() if olds and olds != [new]}
        lines.append(job.line("questions", **outline._asdict(), continues=carried if changed else {}))


def rename(job: Job, old: str, new: str) -> None:
    outline = job.stage.outline
    if old not in job.reader.visible:
        raise ValueError(unknown("question", old, job.reader.visible))
    check_wordings([new])
    if new != old and new in outline.columns:
        raise ValueError(f"There is already a question {new!r}.")
    wordings = [new if wording == old else wording for wording in outline.columns]
    columns = dict(zip(wordings, outline.columns.values(), strict=True))
    edit(job, Outline.of(columns, job.questions.combine.spec(wordings)), {new: [old]})


def switch(job: Job, id: str | None) -> None:
    """To a saved job, with its own questions and options; with None, to a new one with no set-up."""
    state, setup = job.journal.state, job.brief.setup.unset()
    job.take_up(new_brief(state, setup, None) if id is None else Brief(id, state.jobs[id].target, setup, None))


def adopt(job: Job, path: Path) -> None:
    """Carry on with another journal's answers. They are copied, and that file is left as it is."""
    with job.journal.writing() as lines:
        lines += [line for id, line in read_state(path).lines.items() if id not in job.journal.state.lines]
    job.take_up(brief_for(job.journal.state, job.brief.setup, job.brief.outline), relocate=True)


def _is_like(job: Job, outline: Outline) -> bool:
    return bool(job.stage.outline.overlap(outline) or not job.saved.active or job.saved.likeness(outline))


@contextmanager
def _taken_up(job: Job, brief: Brief) -> Iterator[None]:
    before = job.brief
    job.take_up(brief)
    try:
        yield
    except OSError:
        job.take_up(before)
        raise
