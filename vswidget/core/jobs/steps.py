"""The steps that people take in a job: answering, and taking back."""

from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pandas as pd
from msgspec.structs import replace

from ...journal.ids import person_id
from ...journal.lines import Answer, Answers, Edit, Entry, Redo, Revisit, StartOver, Step, Undo
from ...journal.questions import Reason
from ...journal.state import is_undoable
from ...table import capacity
from ...table.display import plural
from ..named.names import check_count, id_of, name_changes
from .job import Job
from .open_job import OpenJob, Transaction


def parse(opened: OpenJob, job: Job, given: Any, because: Any = None, note: Any = None) -> Answer:
    answer = job.labels.parse(given, _reasons(opened, job, because))
    if note is None:
        return answer
    if not isinstance(note, str):
        raise TypeError(f"note= takes text, not {note!r}.")
    capacity.check(len(note), capacity.MAX_NOTE, "letters in a note", "Shorten it.")
    return replace(answer, note=note.strip())


def record(opened: OpenJob, entries: Callable[[Job], Sequence[tuple[int, Entry]]]) -> None:
    """One step. `entries` gives positions with what is said of them, once nobody else can change the job."""
    with opened.writing() as transaction:
        if said := entries(transaction.job):
            answers = iter(transaction.job.labels.together([entry.answer for _, entry in said if entry.answer]))
            said = [(position, replace(entry, answer=entry.answer and next(answers))) for position, entry in said]
            _check_limits(transaction, said)
            rows = transaction.rows(dict.fromkeys(position for position, _ in said))
            transaction.add(Answers, entries=tuple(replace(entry, row=rows[position]) for position, entry in said))


def check_answers(job: Job, count: int) -> None:
    most = job.method.max_answers == capacity.MAX_ANSWERS
    remedy = "With that many labels, train an ordinary classifier." if most else 'method="auto" takes more.'
    capacity.check(count, job.method.max_answers, "answered rows", remedy)


def undoable(opened: OpenJob, job: Job) -> Step | None:
    """One's own last step. Of two sessions under one name, each takes back its own first."""
    for id in reversed(opened.own_lines):
        taken = job.saved.steps.get(id)
        if taken and job.saved.is_active(id) and is_undoable(taken.step) and person_id(taken.step.by) == job.who:
            return taken.step
    return job.saved.last_step(job.who)


def redoable(job: Job) -> Step | None:
    return next((job.saved.steps[id].step for id in reversed(job.saved.redoable.get(job.who, ()))), None)


def started_over(job: Job) -> StartOver | None:
    """One's latest starting over that can be taken back."""
    return next((line for line in reversed(job.saved.started_over.values()) if person_id(line.by) == job.who), None)


def undo(opened: OpenJob) -> bool:
    return _switch(opened, Undo, lambda job: undoable(opened, job))


def redo(opened: OpenJob) -> bool:
    return _switch(opened, Redo, redoable)


def bring_back(opened: OpenJob) -> bool:
    return _switch(opened, Undo, started_over)


def describe(step: Step | None, job: Job) -> str | None:
    """What a step did, in a few words."""
    if step is None:
        return None
    if not isinstance(step, Answers):
        return "asking a question again" if isinstance(step, Revisit) else "a change to the set-up"
    if len(step.entries) > 1:
        return f"the labels of {plural(len(step.entries), 'row')}"
    (entry,) = step.entries
    row = job.table.name(job.positions[entry.row]) if entry.row in job.positions else "a row"
    if entry.answer is None:
        return f"skipping {row}"
    return (
        f"{'settling' if entry.settles else 'labeling'} {row} as {job.labels.words(job.labels.present(entry.answer))}"
    )


def start_over(opened: OpenJob) -> Path | None:
    """Sets aside one's own answers in this job, and keeps its set-up. A copy of the job as it was is returned."""
    with opened.writing() as transaction:
        job, journal = transaction.job, opened.journal
        if not (own := [taken.step.id for taken in job.saved.answering if person_id(taken.step.by) == job.who]):
            return None
        grown = {"questions": job.asked, "by_hand": True} if job.saved.histories.reasons else {}
        transaction.add(
            Edit, options={"extended": None}, **grown
        )  # questions that grew from reasons would go with them
        transaction.add(StartOver, steps=own)
        mark = f"until-{datetime.now(UTC):%Y%m%d-%H%M%S}"
        return journal.file.copy(mark, journal.lines_of(job.id)) if journal.file else None


def extend_budget(opened: OpenJob, rows: int) -> None:
    with opened.writing() as transaction:
        budget = max(transaction.job.settings.budget, len(transaction.job.training.seen)) + rows
        capacity.check(budget, capacity.MAX_REPRESENTATIVES, "rows of budget", "Ask for fewer.")
        transaction.add(Edit, options={"extended": budget})


def revisit(opened: OpenJob, wording: str) -> None:
    with opened.writing() as transaction:
        job = transaction.job
        outdated = {row: ids for (who, row), ids in job.tally.revisits.outdated.items() if who == job.who}
        transaction.add(Revisit, question=job.labels.question(wording), outdated=outdated)


def edit_names(opened: OpenJob, sources: Mapping[Any, Sequence[Any]]) -> None:
    with opened.writing() as transaction:
        job = transaction.job
        if job.task.option is None:
            raise ValueError(
                "This session learns yes or no. For classes or tags, open one with classes=[…] or tags=[…]."
            )
        if changes := name_changes(sources, job.labels.classes, job.saved.vocabulary, job.labels.noun):
            transaction.add(Edit, names=tuple(changes), undoable=True)


def describe_names(opened: OpenJob, descriptions: Mapping[Any, str]) -> None:
    with opened.writing() as transaction:
        job = transaction.job
        entries: dict[str, str | None] = {}
        for name, text in descriptions.items():
            id = id_of(name, job.labels.classes, job.labels.noun)
            entries |= {old: None for old in job.settings.descriptions if job.saved.vocabulary.find(old) == id}
            entries[str(name)] = text or None
        transaction.add(Edit, entries={"descriptions": entries}, undoable=True)


def _switch(opened: OpenJob, kind: type[Undo], which: Callable[[Job], Step | StartOver | None]) -> bool:
    if which(opened.now()) is None:  # so that a folder that cannot be written is no error
        return False
    with opened.writing() as transaction:
        if step := which(transaction.job):
            transaction.add(kind, step=step.id)
    return step is not None


def _check_limits(transaction: Transaction, said: Sequence[tuple[int, Entry]]) -> None:
    job = transaction.job
    answers = {position: entry.answer for position, entry in said if entry.answer}
    answered = job.saved.histories.answered
    check_answers(job, len(answered) + sum(transaction.places.id_at(position) not in answered for position in answers))
    check_count(
        len({*job.labels.classes, *(id for answer in answers.values() for id in answer.names)}), job.labels.noun
    )
    reasons = [reason for answer in answers.values() for reason in answer.because]
    needed = len(job.asked.grown(reasons, most=capacity.MAX_QUESTIONS + len(reasons)).questions)
    remedy = "Each new reason is a question. Merge or remove some under Set-up, or answer without this reason."
    capacity.check(needed, capacity.MAX_QUESTIONS, "questions", remedy)


def _reasons(opened: OpenJob, job: Job, because: Any) -> tuple[Reason, ...]:
    """A list holds separate reasons, and a tuple the columns of one."""
    if because is None:
        return ()
    listed = list(because) if pd.api.types.is_list_like(because) and not isinstance(because, tuple) else [because]
    groups = [opened.loaded.find(reason) for reason in listed]
    for field in {field for group in groups for field in group}:  # an unreadable one is named before anything is saved
        (job.table if field in job.table.series else opened.loaded.table).column(field)
    earlier = [
        *(question.columns for question in job.asked.questions if question.columns),
        *job.saved.histories.reasons,
    ]
    known = {frozenset(reason): reason for reason in earlier}
    named = (tuple(field.name for field in group) for group in groups if group)
    return tuple(dict.fromkeys(known.setdefault(frozenset(reason), reason) for reason in named))
