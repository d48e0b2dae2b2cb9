"""Between a job's options and the draft that the page edits."""

from contextlib import suppress
from typing import Any, TypedDict

from ...core.port import Port
from ...core.setup import LIFTED
from ..search import Filter
from .classes import DraftClass, class_names, drafted_classes
from .limits import as_filters, as_where
from .questions import DraftQuestion, drafted_questions, question_arguments


class Draft(TypedDict):
    """Columns are numbers in the table, and what the user types stays text."""

    goal: str
    """One of `goal=`, or "classes"."""
    recall: str
    pointing: bool
    questions: list[DraftQuestion]
    combine: str
    columns: list[int]
    """Those that classes are learned from; none stands for all."""
    classes: list[DraftClass]
    limits: list[Filter]
    about: str
    embed: bool
    model: str
    """Its name or folder. Empty is the default one, or whatever else `embed=` was given in Python."""
    who: str
    method: str
    loss: str
    budget: str
    seed: str
    show: list[int]
    kinds: dict[str, str]
    """Only those that the page has changed."""


def in_force(port: Port) -> dict[str, Any]:
    """The job's options, with a value also for those that were never given."""
    return {name: LIFTED.get(name) if value is None else value for name, value in port.options().items()}


def drafted(port: Port) -> Draft:
    status, options, fields = port.status, in_force(port), port.table.fields
    questions, combine = drafted_questions(fields, status)
    has_classes = status.target == "class"
    return {
        "goal": "classes" if has_classes else options["goal"],
        "recall": f"{100 * options['recall']:g}",
        "pointing": status.pointing or has_classes,
        "questions": [] if has_classes else questions,
        "combine": combine,
        "columns": _chosen_columns(port) if has_classes else [],
        "classes": drafted_classes(status.situation.classes),
        "limits": as_filters(port.table, options["where"]),
        "about": options["about"] or "",
        "embed": bool(options["embed"]),
        "model": options["embed"] if isinstance(options["embed"], str) else "",
        "who": options["who"] or "",
        "method": options["method"],
        "loss": options["loss"],
        "budget": str(options["budget"]),
        "seed": str(options["seed"]),
        "show": [fields.index(field) for field in port.shown],
        "kinds": {},
    }


def arguments(port: Port, draft: Draft) -> dict[str, Any]:
    """The keywords of `Session` that a draft stands for."""
    status, options, fields = port.status, in_force(port), port.table.fields
    if draft["goal"] == "classes":
        classes = class_names(status.situation.classes, draft["classes"])
        asked = {"questions": [fields[number] for number in draft["columns"]] or None, "combine": "all"}
    else:
        classes = None
        asked = question_arguments(fields, status.questions, draft["questions"], draft["combine"], draft["pointing"])
    finding, kinds = draft["goal"] == "find", {fields[int(n)].label: kind for n, kind in draft["kinds"].items()}
    return asked | {
        "classes": classes,
        "goal": "find" if finding else "learn",
        "recall": _recall(draft["recall"]) if finding else options["recall"],
        "where": as_where(port.table, draft["limits"], options["where"]) or None,
        "about": draft["about"].strip() or None,
        "embed": _model(draft["model"].strip(), options["embed"]) if draft["embed"] else None,
        "kinds": {**(options["kinds"] or {}), **kinds} or None,
        "who": draft["who"].strip() or None,
        "method": draft["method"],
        "loss": draft["loss"],
        "budget": _whole(draft["budget"], "The budget", 1) if draft["method"] == "da2" else options["budget"],
        "seed": _whole(draft["seed"], "The seed", 0),
        "show": [fields[number] for number in draft["show"]] or None,
    }


def changes(port: Port, draft: Draft) -> dict[str, Any]:
    before, after = arguments(port, drafted(port)), arguments(port, draft)
    return {name: value for name, value in after.items() if repr(value) != repr(before[name])}  # `==` fails on arrays


def _chosen_columns(port: Port) -> list[int]:
    """Empty if the model has every column that it could use."""
    table, used = port.table, [column.field for column in port.status.questions.columns]
    spared = {*table.left_out, *(field.name for field in [*used, *port.shown])}
    unused = [field for field in table.content if field.name not in spared]
    return [table.fields.index(field) for field in used] if len(unused) > len(port.options()["key"] or ()) else []


def _model(name: str, before: Any) -> Any:
    return name or (before if before and not isinstance(before, str) else True)


def _recall(text: str) -> float:
    with suppress(ValueError):
        if 1 <= (percentage := float(text.rstrip("% "))) <= 100:
            return percentage / 100
    raise ValueError(f"The recall must be a number from 1 to 100, not {text!r}.")


def _whole(text: str, what: str, least: int) -> int:
    if not text.strip().isdecimal() or int(text) < least:
        raise ValueError(f"{what} must be a whole number, {least} or more, not {text!r}.")
    return int(text)
