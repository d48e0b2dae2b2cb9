"""The Set-up tab. js/pages/setup/messages.ts has the same names."""

from collections.abc import Mapping
from typing import Any, TypedDict

from ...core.port import Port
from ...table.display import shorten
from .. import meaning
from ..controller import Controller
from ..routes import action, read
from ..search import Offer, offer
from .classes import apply_classes
from .draft import Draft, arguments, changes, drafted
from .limits import rows_inside
from .python import as_python
from .questions import continued, wordings

NOT_APPLIED = "These changes are not applied yet."
NEW_JOB = "This is another job, with answers of its own. The present job stays saved."
EMBEDDING = "The model reads every row while you go on labeling."
LISTED_COLUMNS = 40  # each is read in full to tell its kind; searching reaches the rest


class Description(TypedDict):
    draft: Draft
    columns: list[str]
    rich: bool
    """The model reads text or pictures."""


class Outlook(TypedDict):
    """What applying a draft would give."""

    python: str
    wordings: list[str]
    rows: str
    changed: bool
    note: str
    problem: str


class ColumnKind(TypedDict):
    column: int
    kind: str
    choices: list[str]
    note: str


class Kinds(TypedDict):
    columns: list[ColumnKind]
    more: int


@read("setup")
def describe(controller: Controller) -> Description:
    port = controller.port
    rich = any(column.medium for column in port.status.questions.columns)
    columns = [shorten(field.name, 80) for field in port.table.fields]
    return {"draft": drafted(port), "columns": columns, "rich": rich}


@read("outlook")
def outlook(controller: Controller, draft: Draft) -> Outlook:
    port = controller.port
    named = wordings(port.table.fields, draft["questions"])
    try:
        wanted, changed = arguments(port, draft), changes(port, draft)
        rows = rows_inside(port.table, wanted["where"] or {})
        note = _consequences(port, draft, wanted, changed)
    except ValueError as error:
        return {"python": "", "wordings": named, "rows": "", "changed": True, "note": "", "problem": str(error)}
    python = as_python(controller, wanted, changed)
    return {"python": python, "wordings": named, "rows": rows, "changed": bool(changed), "note": note, "problem": ""}


@action("set up")
def apply(controller: Controller, draft: Draft) -> None:
    port = controller.port
    wanted, changed = arguments(port, draft), changes(port, draft)
    if not changed:
        return
    embed = changed.pop("embed") if changed.get("embed") else None  # it takes minutes, so it gets a thread
    same_classes = port.status.target == "class" and wanted["classes"] is not None
    if changed.keys() & {"questions", "combine"} or ("classes" in changed and not same_classes):
        changed |= {name: wanted[name] for name in ("questions", "combine")}
        changed["continues"] = _continues(port, draft)
    if options := {name: value for name, value in changed.items() if not (name == "classes" and same_classes)}:
        port.change(**options)
    if same_classes:
        apply_classes(controller.session, draft["classes"])
    controller.questions_changed()
    if embed:
        meaning.start(controller, embed)


@action("revisit")
def revisit(controller: Controller, question: str) -> None:
    controller.session.revisit(question)
    controller.open(None)


@read("values to limit")
def values_to_limit(controller: Controller, column: int, text: str, chosen: list[int]) -> Offer:
    whole = controller.port.table
    found = offer(whole, whole.fields[column], text, chosen)
    return found if found["control"] == "values" else found | {"missing": 0}  # a range never holds a missing value


@read("kinds")
def kinds(controller: Controller, text: str) -> Kinds:
    table = controller.port.table
    fitting = [(n, field) for n, field in enumerate(table.fields) if text.strip().casefold() in field.name.casefold()]
    columns = [
        ColumnKind(
            column=number,
            kind=table.kind(field) or "unreadable",
            choices=table.choices(field),
            note=table.left_out.get(field.name, ""),
        )
        for number, field in fitting[:LISTED_COLUMNS]
    ]
    return {"columns": columns, "more": len(fitting) - len(columns)}


def _consequences(port: Port, draft: Draft, wanted: Mapping[str, Any], changed: Mapping[str, Any]) -> str:
    if not changed:
        return ""
    if _leaves_job(port, draft):
        return NEW_JOB
    notes = [NOT_APPLIED]
    if changed.keys() & {"questions", "combine"} and draft["goal"] != "classes" and port.status.situation.said:
        notes.append(_doubts(port.put_in_doubt(wanted["questions"], wanted["combine"], _continues(port, draft))))
    if changed.get("embed"):
        notes.append(EMBEDDING)
    return " ".join(notes)


def _doubts(labels: list[bool]) -> str:
    if not labels:
        return "No label is put in doubt."
    counts = {"match": labels.count(True), "non-match": labels.count(False)}
    parts = " and ".join(f"{count:,} {noun}{'es' * (count > 1)}" for noun, count in counts.items() if count)
    return f"They put {parts} in doubt: those labels stand, and their rows are asked first."


def _continues(port: Port, draft: Draft) -> dict[str, list[str]]:
    return {} if draft["goal"] == "classes" else continued(port.table.fields, port.status, draft["questions"])


def _leaves_job(port: Port, draft: Draft) -> bool:
    status, sorting = port.status, draft["goal"] == "classes"
    unrelated = not (sorting or status.pointing or _continues(port, draft))
    return bool(status.situation.said) and (sorting != (status.target == "class") or unrelated)
