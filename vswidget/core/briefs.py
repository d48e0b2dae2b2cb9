"""Which of a journal's jobs a session means."""

from collections.abc import Collection

from ..journal.finding import digest
from ..journal.reasons import NO_SET_UP, Outline
from ..journal.saved_job import SavedJob
from ..journal.state import State
from ..table.identity import Finder
from ..table.questions import DEFAULT_WORDING
from .classes import check_against_saved, continues
from .job import Brief
from .setup import LIFTED, Setup
from .stage import Loaded

AIMS = ("goal", "recall", "about")


def brief_for(state: State, setup: Setup, outline: Outline | None, but: Collection[str] = ()) -> Brief:
    """The saved job that these options and questions continue, or else a new one."""
    saved = _sorting(state, setup) if setup.classes is not None else _matching(state, outline, but)
    return Brief(saved.id, saved.target, setup, outline) if saved else new_brief(state, setup, outline)


def unrelated_jobs(state: State, setup: Setup, loaded: Loaded) -> list[str]:
    """Those with another aim and none of this table's rows. Tables share a journal merely by their column names."""
    if loaded.source.streamed:  # a sample may lack them by chance
        return []
    given = LIFTED | setup.kept()
    return [
        job.id
        for job in state.jobs.values()
        if any((LIFTED | job.options)[aim] != given[aim] for aim in AIMS)
        and (rows := {row: state.rows[row] for row in job.histories.answered})
        and not Finder(loaded.table, loaded.find(setup.key)).locate(rows)
    ]


def new_brief(state: State, setup: Setup, outline: Outline | None) -> Brief:
    """The id comes from the questions, so that colleagues who begin at the same moment begin the same job."""
    sorts = setup.classes is not None
    id = digest(sorted(map(str, setup.classes)) if sorts else (outline or NO_SET_UP).columns)
    while id in state.jobs:
        id = digest(id)
    return Brief(id, "class" if sorts else "match", setup, outline)


def check_kind(state: State, brief: Brief) -> None:
    if brief.target != "class":
        return
    answered = [job for job in state.jobs.values() if job.histories.answered]
    if answered and not _class_jobs(state):
        raise ValueError(
            f"This journal holds yes or no answers, to {answered[-1].grown_outline.visible[0]!r}, and not classes. "
            "They are untouched. Give the classes their own journal with name= or path=."
        )
    if brief.id in state.jobs:
        check_against_saved(brief.setup.classes or (), state.jobs[brief.id])
    if brief.outline and len(brief.outline.columns) > 1:
        raise ValueError("Classes have no questions. Give the columns to learn from as one list.")


def _sorting(state: State, setup: Setup) -> SavedJob | None:
    return next((job for job in _class_jobs(state) if continues(setup.classes, job)), None)


def _matching(state: State, outline: Outline | None, but: Collection[str]) -> SavedJob | None:
    """Columns with no wording are also how a job with classes is opened."""
    saved = state.job_for(outline, but)
    if (saved is None or not saved.active) and (outline is None or list(outline.columns) == [DEFAULT_WORDING]):
        return next(iter(_class_jobs(state)), saved)
    return saved


def _class_jobs(state: State) -> list[SavedJob]:
    return [job for job in reversed(state.jobs.values()) if job.target == "class"]
