"""The Set-up tab. Edits gather in a draft, which is applied as a whole."""

from collections import Counter
from typing import Any, TypedDict

from ...core.jobs.job import Job
from ...core.view import LinedUp
from ...table.this_machine import remember
from ...tasks import TASKS
from ..page import Page
from ..routes import action, read
from .classes import class_sources, new_descriptions, removals
from .draft import Draft, arguments, changes, drafted, has_questions, task_id, task_of
from .limits import rows_inside
from .python import as_python
from .questions import continued, put_in_doubt, wording_of

NOT_APPLIED = "These changes are not applied yet."
NEW_JOB = "This is another job, with answers of its own. The present job stays saved."
EMBEDDING = "The model reads every row while you go on labeling."
FIRST_NAME = "Your answers since opening this page get your name, unless they change older ones."
LISTED_COLUMNS = 40  # each is read in full to tell its kind; searching reaches the rest


class TaskChoice(TypedDict):
    id: str
    name: str
    has_questions: bool
    has_recall: bool
    names: str | None
    """What its list of names is called, if it has one."""


class Description(TypedDict):
    draft: Draft
    tasks: list[TaskChoice]
    columns: list[str]
    lined_up: list[LinedUp]
    rich: bool
    """The model reads text or pictures."""


class Consequences(TypedDict):
    """What applying a draft would give."""

    python: str
    wordings: list[str]
    rows: str
    note: str
    problem: str


class ColumnKind(TypedDict):
    column: str
    kind: str
    choices: list[str]
    note: str


class Kinds(TypedDict):
    columns: list[ColumnKind]
    more: int


@read("setup")
def describe(page: Page) -> Description:
    job = page.job
    tasks = [
        TaskChoice(
            id=task_id(t),
            name=t.view.title,
            has_questions=has_questions(t),
            has_recall=t.goal == "find",
            names=t.option,
        )
        for t in TASKS
        if t.source_kind == job.task.source_kind
    ]
    rich = any(column.medium for column in job.questions.columns)
    return {
        "draft": drafted(job),
        "tasks": tasks,
        "columns": [field.name for field in job.table.fields],
        "lined_up": job.task.view.lined_up(job),
        "rich": rich,
    }


@read("consequences")
def consequences(page: Page, base: Draft, draft: Draft) -> Consequences:
    job = page.job
    wordings = list(map(wording_of, draft["questions"]))
    try:
        wanted = arguments(job, base, draft)
        changed = changes(job, base, draft)
        rows = rows_inside(job.table, wanted["where"])
        note = _note(job, draft, wanted, changed)
    except ValueError as error:
        return {"python": "", "wordings": wordings, "rows": "", "note": "", "problem": str(error)}
    python = as_python(page, wanted, changed)
    return {"python": python, "wordings": wordings, "rows": rows, "note": note, "problem": ""}


@action("set up")
def apply(page: Page, base: Draft, draft: Draft) -> None:
    job, task = page.job, task_of(draft)
    wanted = arguments(job, base, draft)
    changed = changes(job, base, draft)
    embed = changed.pop("embed") if changed.get("embed") else None  # it takes minutes, so it gets a thread
    same_kind = task.kind == job.task.kind
    renamed = same_kind and task.option and (changed.pop(task.option, None) or draft["classes"] != base["classes"])
    if changed.keys() & {"questions", "combine"} or not same_kind:
        changed |= {name: wanted[name] for name in ("questions", "combine")}
        changed["continues"] = _continues(job, draft)
    if changed:
        page.session.configure(**changed)
    edited = [item for item in draft["classes"] if item not in base["classes"]]
    removed = removals(job.labels.classes, base["classes"], draft["classes"])
    if renamed:
        sources = class_sources(job.labels.classes, edited) | removed
        if any(olds != [name] for name, olds in sources.items()):
            page.session.edit_classes(sources)
    if described := new_descriptions(page.job.labels.classes, page.job.descriptions, edited):
        page.session.describe_classes(described)
    if "who" in changed:
        remember("name", page.session.path, page.job.settings.who)
    if page.job.id != job.id:
        page.arrive()
        page.is_new = False  # Set-up has said that this is another job
    if embed:
        page.start_embedding(embed)


@action("revisit")
def revisit(page: Page, question: str) -> None:
    page.session.revisit({saved.id: saved.wording for saved in page.job.asked.questions}[question])
    page.opened = None


@read("kinds")
def kinds(page: Page, text: str) -> Kinds:
    table = page.job.table
    fitting = [field for field in table.fields if text.strip().casefold() in field.name.casefold()]
    columns = [
        ColumnKind(
            column=field.name,
            kind=table.kind(field) or "unreadable",
            choices=table.choices(field),
            note=table.left_out.get(field.name, ""),
        )
        for field in fitting[:LISTED_COLUMNS]
    ]
    return {"columns": columns, "more": len(fitting) - len(columns)}


def _continues(job: Job, draft: Draft) -> dict[str, list[str]] | None:
    """None if the draft is another job."""
    if task_of(draft).kind != job.task.kind:
        return None
    return continued(job, draft["questions"]) if has_questions(job.task) else {}


def _note(job: Job, draft: Draft, wanted: dict[str, Any], changed: dict[str, Any]) -> str:
    if not changed:
        return ""
    continues = _continues(job, draft)
    notes = [NOT_APPLIED]
    if continues is None and job.answered:
        return NEW_JOB
    if changed.keys() & {"questions", "combine"} and has_questions(job.task) and job.answered:
        doubted = Counter(job.labels.words(answer) for answer in put_in_doubt(job, wanted, continues or {}))
        counts = " and ".join(f"{count:,} labeled {words}" for words, count in doubted.items())
        notes.append(
            f"They put {counts} in doubt: those labels stand, and are asked first."
            if doubted
            else "No label is put in doubt."
        )
    if "who" in changed and job.who in job.tally.people:
        stay = f"Your answers so far stay under “{job.name_of(job.who)}”, and will count as a colleague's."
        notes.append(stay if job.who else FIRST_NAME)
    if changed.get("embed"):
        notes.append(EMBEDDING)
    return " ".join(notes)
