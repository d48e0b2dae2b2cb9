"""Opening a job from a call, and changing to another job or another set-up."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ...journal.ids import random_id
from ...journal.lines import Edit
from ...journal.questions import identified
from ...journal.state import JobState
from ...table.identity import Finder
from ...table.names import unknown
from ...table.questions import DEFAULT_WORDING
from ...table.sources.source import Source
from ..hints.hint import check_hint
from ..named.names import listed_names
from ..settings import KEPT, OF_THE_LABELS, Settings
from .open_job import Call, OpenJob, Workspace, option_changes
from .which_job import WantedJob, jobs_for

AIMS = ("goal", "recall", "about")


def open_job(workspace: Workspace, given: dict[str, Any], job: str | None) -> OpenJob:
    """`given` has the options that the caller gave, with the questions and the classes."""
    request, given = _request(workspace, given)
    if job is not None:
        return OpenJob(workspace, _named(workspace, job, request, given))
    return OpenJob(workspace, _found(workspace, request, given), partial(_found_again, workspace))


def switch(opened: OpenJob, job: str | None) -> None:
    """To a saved job, with its own questions and options; with None, to a new one with no set-up."""
    given = _personal(opened.call.given)
    opened.take_up(
        Call(f"j{random_id()}", WantedJob(), given)
        if job is None
        else _named(opened.workspace, job, WantedJob(), given)
    )


def find_afresh(opened: OpenJob) -> None:
    """After the journal has gained other jobs."""
    opened.take_up(_found(opened.workspace, opened.call.request, opened.call.given))


def configure(opened: OpenJob, changes: dict[str, Any], continues: Mapping[str, Sequence[str]] | None) -> None:
    """All of it or nothing. Without `continues`, questions or classes lead to the job that a call with them would."""
    job = opened.now()
    workspace = opened.workspace
    defaults = vars(Settings())
    names_its_job = not changes.keys().isdisjoint({"questions", *_naming_options(workspace)})
    request, options = _request(workspace, changes)
    options = {name: defaults[name] if value is None else value for name, value in options.items()}
    kind = request.kind or (workspace.tasks[0].kind if job.task.option in changes else job.task.kind)
    is_empty = not job.saved.histories.answered and not job.saved.vocabulary.names
    stays = kind == job.task.kind and (continues is not None or is_empty or jobs_for(request, [job.saved]))
    if names_its_job and (not stays or request.names is not None):
        kept = {name: getattr(job.settings, name) for name in KEPT if name not in OF_THE_LABELS}
        given = kept | _personal(opened.call.given) | options
        request = replace(request, kind=kind)
        opened.take_up(
            Call(job.id, request, given) if stays else _found(workspace, request, given, alone_will_do=False)
        )
        return
    for name, hint in options.get("hints", {}).items():
        check_hint(workspace.loaded.hints.read(name, hint, opened.now().table, job.labels))
    call = replace(opened.call, given={**opened.call.given, **options}, is_saved=False)
    edit = option_changes(options, job.saved, every_entry=True)
    if "questions" in changes:
        sources = {new: [job.labels.question(old) for old in olds] for new, olds in (continues or {}).items()}
        earlier = [*job.saved.every_question, *job.asked.questions]
        questions = identified(request.questions or {DEFAULT_WORDING: None}, request.combine, earlier, sources)
        edit |= {"questions": questions, "by_hand": True}
        call = replace(call, questions=call.questions and questions)
    if not edit:
        opened.take_up(replace(call, is_saved=opened.call.is_saved))
        return
    with opened.writing(call=call) as transaction:
        transaction.add(Edit, **edit)


def rename(opened: OpenJob, old: str, new: str) -> None:
    job = opened.now()
    id = job.labels.question(old)
    questions = job.asked.questions
    if any(question.wording == new and question.id != id for question in questions):
        raise ValueError(f"There is already a question {new!r}.")
    columns = {new if question.id == id else question.wording: question.columns for question in questions}
    wanted = {wording: names and list(map(opened.loaded.field, names)) for wording, names in columns.items()}
    configure(opened, {"questions": wanted, "combine": job.asked.logic.spec(list(wanted))}, {new: [old]})


def _request(workspace: Workspace, options: Mapping[str, Any]) -> tuple[WantedJob, dict[str, Any]]:
    """What the options say of the job, and the rest of them."""
    workspace.loaded.ask_for(options)
    rest = dict(options)
    naming = _naming_options(workspace)
    questions, combine = rest.pop("questions", None), rest.pop("combine", "all")
    lists = {option: names for option in naming if (names := rest.pop(option, None)) is not None}
    if rest.get("hints") is not None:
        rest["hints"] = workspace.loaded.saved_hints(rest["hints"], rest.get("key"))
    for described in (names for names in lists.values() if isinstance(names, Mapping)):
        rest["descriptions"] = {str(name): text for name, text in described.items() if text}
    if (source := workspace.loaded.source).kind != Source.kind:
        if lists or (isinstance(questions, Mapping) and len(questions) > 1):
            raise ValueError(
                "Pairs are a match or not, with no classes, tags or questions. A list chooses the columns."
            )
        return WantedJob(source.kind, None if questions is None else workspace.loaded.wanted(questions)), rest
    if len(lists) > 1:
        raise ValueError(f"Give one of {' and '.join(f'{option}=' for option in lists)}, not both.")
    wanted = None if questions is None and combine in ("all", "any") else workspace.loaded.wanted(questions)
    for option, names in lists.items():
        if wanted and len(wanted) > 1:
            raise ValueError(f"{option.capitalize()} have no questions. Give the columns to learn from as one list.")
        return WantedJob(naming[option], wanted, combine, listed_names(option, names)), rest
    goals = {task.goal: task.kind for task in workspace.tasks if task.goal != Settings.goal}
    is_worded = wanted is not None and list(wanted) != [DEFAULT_WORDING]
    return WantedJob(
        goals.get(rest.get("goal", ""), workspace.tasks[0].kind if is_worded else None), wanted, combine
    ), rest


def _naming_options(workspace: Workspace) -> dict[str, str]:
    return {task.option: task.kind for task in workspace.tasks if task.option}


def _personal(given: Mapping[str, Any]) -> dict[str, Any]:
    """The options that go with the session, not with the job."""
    return {name: value for name, value in given.items() if name not in KEPT}


def _named(workspace: Workspace, job: str, request: WantedJob, given: Mapping[str, Any]) -> Call:
    jobs = workspace.journal.state.jobs
    if job not in jobs:
        raise ValueError(f"{unknown('job', job, jobs)} session.jobs lists those of a journal.")
    if request.kind not in (None, jobs[job].kind):
        raise ValueError(
            f"The job {job!r} has labels of the kind {jobs[job].kind!r}, and this call asks for {request.kind!r}."
        )
    return Call(job, request, given)


def _found(workspace: Workspace, request: WantedJob, given: Mapping[str, Any], alone_will_do: bool = True) -> Call:
    state = workspace.journal.state
    others = [
        job for job in state.jobs.values() if _has_another_aim(job, given) and _is_elsewhere(workspace, job, given)
    ]
    jobs = jobs_for(request, [job for job in state.jobs.values() if job not in others], alone_will_do)
    if len(jobs) > 1:
        jobs = [job for job in jobs if not _is_elsewhere(workspace, job, given)]
    return Call(jobs[0].id if len(jobs) == 1 else request.new_id(state), request, given)


def _found_again(workspace: Workspace, call: Call) -> Call:
    """A job that someone else has begun since is not taken merely for being the only one."""
    return _found(workspace, call.request, call.given, alone_will_do=False)


def _has_another_aim(job: JobState, given: Mapping[str, Any]) -> bool:
    ours = Settings(**given)
    theirs = Settings.of(job.setup.options, {})
    return any(getattr(ours, aim) != getattr(theirs, aim) for aim in AIMS)


def _is_elsewhere(workspace: Workspace, job: JobState, given: Mapping[str, Any]) -> bool:
    """None of its rows is in this table. Tables share a journal merely by their column names."""
    loaded = workspace.loaded
    rows = {row: workspace.journal.state.rows[row] for row in job.histories.answered}
    if loaded.source.is_sampled or not rows:  # a sample may lack them by chance
        return False
    return not Finder(loaded.table, loaded.key(given.get("key"))).locate(rows)
