"""Labels from another job, of this journal or another."""

from msgspec.structs import replace

from ...journal.lines import Entry
from ...journal.state import JobState, State
from ...table.names import unknown
from ..jobs.job import Job
from ..jobs.open_job import OpenJob
from ..jobs.saved_labels import answered_rows, labels_of, title
from ..jobs.which_job import WantedJob, jobs_for
from .placing import Imported, located


def from_journal(opened: OpenJob, job: Job, state: State, who: str | None, job_id: str | None) -> Imported:
    saved = _counterpart(job, state, job_id)
    theirs = labels_of(opened.workspace.tasks, saved)
    found = Imported()
    rows = answered_rows(saved, theirs)
    positions = located(job, {row: state.rows[row] for row in rows})
    for row, consensus in rows.items():
        if row not in positions:
            label = state.rows[row].index
            found.unplaced.append(tuple(label) if isinstance(label, list) else label)
            continue
        people = [(state.people[person] or None, answer, False) for person, answer in consensus.opinions.items()]
        if consensus.settled:
            people.append((None, consensus.answer, True))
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
        names = dict.fromkeys(job.saved.vocabulary.names[id] for id in job.labels.classes)
        request = WantedJob(job.task.kind, names=names)
    else:
        request = WantedJob(job.task.kind, {question.wording: question.columns for question in job.asked.questions})
    fitting = jobs_for(request, jobs.values()) or (list(jobs.values()) if job.task.option or job.asked.is_open else [])
    if len(fitting) == 1:
        return fitting[0]
    listed = "; ".join(f"job={id!r} ({title(saved)})" for id, saved in jobs.items())
    remedy = f"To import some all the same, name their job: {listed}." if jobs else "It has none of this kind."
    raise ValueError(f"That journal has no answers to just this job. {remedy}")
