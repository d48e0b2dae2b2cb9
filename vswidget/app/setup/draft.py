"""Between a job's options and the draft that the page edits."""

from contextlib import suppress
from typing import Any, TypedDict

from ...core.jobs.job import Job
from ...core.task import Task
from ...tasks import TASKS
from ..cells import field_named
from ..search import Filter
from .classes import DraftClass, class_sources, drafted_classes
from .limits import as_filters, as_where
from .questions import DraftQuestion, drafted_questions, question_arguments


class Draft(TypedDict):
    """Columns go by their names, and what the user types stays text."""

    task: str
    recall: str
    pointing: bool
    questions: list[DraftQuestion]
    combine: str
    columns: list[str]
    """Those that a task without questions learns from; none stands for all."""
    classes: list[DraftClass]
    limits: list[Filter]
    about: str
    embed: bool
    model: str
    """Its name or folder. Empty is the default one, or whatever else `embed=` was given in Python."""
    who: str
    guidelines: str
    words_for: str
    words_against: str
    overlap: str
    method: str
    loss: str
    budget: str
    seed: str
    show: list[str]
    kinds: dict[str, str]
    """Only those that the page has changed."""
    compare: dict[str, list[str]]
    """The same, for the right columns that a left one goes with."""


def task_id(task: Task[Any]) -> str:
    return f"{task.kind} {task.goal}"


def task_of(draft: Draft) -> Task[Any]:
    return {task_id(task): task for task in TASKS}[draft["task"]]


def has_questions(task: Task[Any]) -> bool:
    return task.kind == TASKS[0].kind


def drafted(job: Job) -> Draft:
    settings = job.settings
    asks = has_questions(job.task)
    questions, combine = drafted_questions(job) if asks else ([], "all")
    return {
        "task": task_id(job.task),
        "recall": f"{100 * settings.recall:g}",
        "pointing": job.asked.is_open or not asks,
        "questions": questions,
        "combine": combine,
        "columns": [] if asks else job.asked.columns,
        "classes": drafted_classes(job.labels.classes, job.descriptions),
        "limits": as_filters(job.table, settings.where),
        "about": settings.about,
        "embed": bool(settings.embed),
        "model": settings.embed if isinstance(settings.embed, str) else "",
        "who": settings.who,
        "guidelines": settings.guidelines,
        "words_for": ", ".join(settings.highlights.get("for", [])),
        "words_against": ", ".join(settings.highlights.get("against", [])),
        "overlap": settings.overlap if settings.overlap == "everyone" else f"{settings.overlap:g}",
        "method": settings.method,
        "loss": settings.loss,
        "budget": str(settings.budget),
        "seed": str(settings.seed),
        "show": [field.name for field in job.prepared.shown],
        "kinds": {},
        "compare": {},
    }


def arguments(job: Job, base: Draft, draft: Draft) -> dict[str, Any]:
    """The keywords of `Session` that a draft stands for. `base` is what the user began to edit."""
    settings = job.settings
    task = task_of(draft)
    table = job.table
    if has_questions(task):
        asked = question_arguments(job, draft["questions"], draft["combine"], draft["pointing"])
    else:
        asked = {"questions": [field_named(table, name) for name in draft["columns"]] or None, "combine": "all"}
    lists: dict[str, Any] = {other.option: None for other in TASKS if other.option}
    if task.option:
        lists[task.option] = list(class_sources(job.labels.classes, draft["classes"]))
    words = {"for": draft["words_for"], "against": draft["words_against"]}
    return {
        **asked,
        **lists,
        "goal": task.goal,
        "recall": _recall(draft["recall"]) if task.goal == "find" else settings.recall,
        "where": as_where(table, base["limits"], draft["limits"], settings.where),
        "about": draft["about"].strip(),
        "embed": draft["embed"] and _model(draft["model"].strip(), settings.embed),
        "kinds": {**settings.kinds, **draft["kinds"]},
        "compare": {**settings.compare, **draft["compare"]},
        "who": draft["who"].strip(),
        "guidelines": draft["guidelines"].strip(),
        "highlights": {side: found for side, text in words.items() if (found := _words(text))},
        "overlap": draft["overlap"] if draft["overlap"] == "everyone" else float(draft["overlap"]),
        "method": draft["method"],
        "loss": draft["loss"],
        "budget": _whole(draft["budget"], "The budget", 1) if draft["method"] == "da2" else settings.budget,
        "seed": _whole(draft["seed"], "The seed", 0),
        "show": [field_named(table, name) for name in draft["show"]] or None,
    }


def changes(job: Job, base: Draft, draft: Draft) -> dict[str, Any]:
    """Only what this user has changed, so that a colleague's edits since stay."""
    before, after = arguments(job, base, base), arguments(job, base, draft)
    return {name: value for name, value in after.items() if repr(value) != repr(before[name])}  # `==` fails on arrays


def _model(name: str, before: Any) -> Any:
    return name or (before if before and not isinstance(before, str) else True)


def _words(text: str) -> list[str]:
    return [word.strip() for word in text.replace("\n", ",").split(",") if word.strip()]


def _recall(text: str) -> float:
    with suppress(ValueError):
        if 1 <= (percentage := float(text.rstrip("% "))) <= 100:
            return percentage / 100
    raise ValueError(f"The share to find must be a number from 1 to 100, not {text!r}.")


def _whole(text: str, what: str, least: int) -> int:
    if not text.strip().isdecimal() or int(text) < least:
        raise ValueError(f"{what} must be a whole number, {least} or more, not {text!r}.")
    return int(text)
