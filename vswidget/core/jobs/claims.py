"""Putting a name to what was done without one."""

from collections.abc import Callable, Collection, Iterable

from ...journal.journal import is_unnamed
from ...journal.lines import Answers, Edit, JobLine, Revisit, Step
from ...journal.state import JobState
from .open_job import OpenJob


def claim_job(opened: OpenJob) -> None:
    job = opened.now()
    if not job.who:
        raise ValueError("This session has no name to put to them. Give it one with who=.")
    _claim(opened, lambda line: line.job == job.id)


def claim_own(opened: OpenJob) -> None:
    """What this session has written, in the jobs where that stands apart from the other unnamed answers."""
    own = set(opened.own_lines)
    jobs = {id for id, saved in opened.now().state.jobs.items() if _stand_apart(own, saved)}
    _claim(opened, lambda line: line.id in own and line.job in jobs)


def _claim(opened: OpenJob, is_wanted: Callable[[JobLine], bool]) -> None:
    with opened.workspace.lock:
        lines = (line for line in opened.journal.lines.values() if isinstance(line, JobLine))
        claims = tuple(line.id for line in lines if is_wanted(line) and is_unnamed(line))
    if claims:
        with opened.writing() as transaction:
            transaction.add(Edit, claims=claims)


def _stand_apart(own: Collection[str], saved: JobState) -> bool:
    """Under another name than the answer that it corrects, a correction would become a dispute."""
    unnamed = [taken.step for taken in saved.answering if not taken.step.by]
    mine = [step for step in unnamed if step.id in own]
    others = [step for step in unnamed if step.id not in own]
    if mine and others and any(isinstance(step, Revisit) for step in unnamed):
        return False
    return _rows(mine).isdisjoint(_rows(others))


def _rows(steps: Iterable[Step]) -> set[str]:
    return {entry.row for step in steps if isinstance(step, Answers) for entry in step.entries}
