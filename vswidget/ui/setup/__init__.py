"""The Set-up tab. js/pages/setup/messages.ts has the same names."""

from typing import TypedDict

from ...session.port import Port
from ...table.display import shorten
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


@read("setup")
def describe(controller: Controller) -> Description:
    port = controller.port
    columns = [shorten(field.name, 80) for field in port.table.fields]
    return {"draft": drafted(port), "columns": columns, "rich": False}


@read("outlook")
def outlook(controller: Controller, draft: Draft) -> Outlook:
    port = controller.port
    named = wordings(port.table.fields, draft["questions"])
    try:
        wanted, changed = arguments(port, draft), changes(port, draft)
        rows = rows_inside(port.table.whole, wanted["where"] or {})
    except ValueError as error:
        return {"python": "", "wordings": named, "rows": "", "changed": True, "note": "", "problem": str(error)}
    note = NEW_JOB if _leaves_job(port, draft) else NOT_APPLIED if changed else ""
    python = as_python(controller, wanted, changed)
    return {"python": python, "wordings": named, "rows": rows, "changed": bool(changed), "note": note, "problem": ""}


@action("set up")
def apply(controller: Controller, draft: Draft) -> None:
    port = controller.port
    wanted, changed = arguments(port, draft), changes(port, draft)
    if not changed:
        return
    same_classes = port.status.target == "class" and wanted["classes"] is not None
    if changed.keys() & {"questions", "combine"} or ("classes" in changed and not same_classes):
        changed |= {name: wanted[name] for name in ("questions", "combine")}
        changed["continues"] = _continues(port, draft)
    if options := {name: value for name, value in changed.items() if not (name == "classes" and same_classes)}:
        port.change(**options)
    if same_classes:
        apply_classes(controller.session, draft["classes"])
    controller.questions_changed()


@action("revisit")
def revisit(controller: Controller, question: str) -> None:
    controller.session.revisit(question)
    controller.open(None)


@read("values to limit")
def values_to_limit(controller: Controller, column: int, text: str, chosen: list[int]) -> Offer:
    whole = controller.port.table.whole
    found = offer(whole, whole.fields[column], text, chosen)
    return found if found["control"] == "values" else found | {"missing": 0}  # a range never holds a missing value


def _continues(port: Port, draft: Draft) -> dict[str, list[str]]:
    return {} if draft["goal"] == "classes" else continued(port.table.fields, port.status, draft["questions"])


def _leaves_job(port: Port, draft: Draft) -> bool:
    status, sorting = port.status, draft["goal"] == "classes"
    unrelated = not (sorting or status.pointing or _continues(port, draft))
    return bool(status.situation.said) and (sorting != (status.target == "class") or unrelated)
