"""Which of a journal's jobs a session means."""

from ..journal.finding import digest
from ..journal.reasons import NO_SET_UP, Outline
from ..journal.saved_job import SavedJob
from ..journal.state import State
from ..table.questions import DEFAULT_WORDING
from .job import Brief
from .setup import Setup


def brief_for(state: State, setup: Setup, outline: Outline | None) -> Brief:
    """The saved job that these options and questions continue, or else a new one."""
    saved = _sorting(state, setup) if setup.classes is not None else _matching(state, outline)
    return Brief(saved.id, saved.target, setup, outline) if saved else new_brief(state, setup, outline)


def new_brief(state: State, setup: Setup, outline: Outline | None) -> Brief:
    """The id comes from the questions, so that colleagues who begin at the same moment begin the same job."""
    sorts = setup.classes is not None
    id = digest(sorted(map(str, setup.classes)) if sorts else (outline or NO_SET_UP).columns)
    while id in state.jobs:
        id = digest(id)
    return Brief(id, "class" if sorts else "match", setup, outline)


def check_kind(state: State, brief: Brief) -> None:
    answered = [job for job in state.jobs.values() if job.histories.answered]
    if brief.target == "class" and answered and not _class_jobs(state):
        raise ValueError(
            f"This journal holds yes or no answers, to {answered[-1].grown_outline.visible[0]!r}, and not classes. "
            "They are untouched. Give the classes their own journal with name= or path=."
        )


def _sorting(state: State, setup: Setup) -> SavedJob | None:
    """Lists with no class in common are different jobs."""
    for job in _class_jobs(state):
        known = {*job.options.get("classes", ()), *job.classes(job.options.get("classes", ()))}
        if not setup.classes or not known or known.intersection(setup.classes):
            return job
    return None


def _matching(state: State, outline: Outline | None) -> SavedJob | None:
    """Columns with no wording are also how a job with classes is opened."""
    saved = state.job_for(outline)
    if (saved is None or not saved.active) and (outline is None or list(outline.columns) == [DEFAULT_WORDING]):
        return next(iter(_class_jobs(state)), saved)
    return saved


def _class_jobs(state: State) -> list[SavedJob]:
    return [job for job in reversed(state.jobs.values()) if job.target == "class"]
