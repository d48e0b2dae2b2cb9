"""The row on screen."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ..core.query import Query
from ..table.display import shorten
from ..table.encoders.encoder import Encoder
from ..table.frames import Field
from .cells import ColumnView, row_name, shown_cell
from .controller import Controller
from .job import place
from .messages import Layout, QuestionLayout, Row
from .rich import rich_cell

MAX_CELLS = 240
MAX_TEXT = 13_000
"""Letters, shared among a row's cells: with the plots, an answer then sends under 100 kB."""
MAX_TITLE = 60  # one line of the heading

_WHY = {
    "opening": "A first look at the table",
    "hunt": "Still looking for a first match",
    "informative": "The row that will teach the most",
    "different": "Something different",
    "likely": "A likely match",
    "check": "A spot check of the model, with no hints",
    "sample": "A random row, to test how many matches are left",
    "review": "A change has put your answer in doubt",
    "overlap": "A row that measures agreement with your colleagues",
    "second look": "A second look: was this a slip?",
    "chosen": "A row that you chose",
}
_WHY_OF_CLASS = {"likely": "Likely a row of the rarest class", "informative": "The leading classes are closest here"}


class Form(NamedTuple):
    """A way of answering a row. The page has a form of the same name, which is given what `asked` returns."""

    name: str
    suits: Callable[[Controller], bool]
    asked: Callable[[Controller, Query], Any]


FORMS: list[Form] = []
"""The last one that suits is used."""


def columns(controller: Controller) -> dict[Field, ColumnView]:
    """The card's cells in order."""
    port, status = controller.port, controller.port.status
    encoders: dict[Field, Encoder | None]
    if status.pointing:
        read = {column.field: column for column in status.questions.columns}
        fields = [field for field in port.table.content if field in read or field not in port.shown]
        encoders = {field: read.get(field) for field in fields[:MAX_CELLS]}
    else:
        most = MAX_CELLS // len(status.questions.items)
        encoders = {column.field: column for question in status.questions.items for column in question.columns[:most]}
    kept = {f: v for f, v in controller.columns.items() if v.table is port.table and v.encoder is encoders.get(f)}
    controller.columns = {f: kept.get(f) or ColumnView(port.table, f, encoder) for f, encoder in encoders.items()}
    return controller.columns


def layout(controller: Controller) -> Layout:
    status, cells = controller.port.status, columns(controller)
    places = {field: place for place, field in enumerate(cells)}
    questions: list[QuestionLayout] = []
    for question in status.toggles:
        shown = [places[column.field] for column in question.columns if column.field in places]
        hidden = len(question.columns) - len(shown)
        questions.append({"wording": shorten(question.wording, 300), "columns": shown, "hidden": hidden})
    return {
        "form": _form(controller).name,
        "pointing": status.pointing,
        "columns": [view.layout(len(cells)) for view in cells.values()],
        "hidden": sum(column.field not in cells for column in status.questions.columns),
        "questions": questions,
        "path": place(controller),
    }


def row(controller: Controller, query: Query) -> Row:
    table, position, cells = controller.port.table, query.position, columns(controller)
    length, blind = MAX_TEXT // len(cells), controller.is_blind(query)
    snapshot = None if blind else controller.port.snapshot()
    shown = [shown_cell(table, field, position) for field in controller.port.shown[:24]]
    titles = [cell for cell in shown[:2] if cell.keys() == {"name", "text"} and _is_title(cell["text"] or "")]
    return {
        "position": position,
        "name": row_name(table, position),
        "title": " · ".join(cell["text"] or "" for cell in titles),
        "reason": query.reason,
        "why": _why(controller, query),
        "aside": controller.opened is not None or query.reason == "audit",
        "blind": blind,
        "shown": [cell for cell in shown if cell not in titles],
        "html": _rendered(controller, query),
        "cells": [
            (view.encoder and rich_cell(snapshot, table, field, position)) or view.cell(position, length)
            for field, view in cells.items()
        ],
        "asked": _form(controller).asked(controller, query),
    }


def _form(controller: Controller) -> Form:
    return next(form for form in reversed(FORMS) if form.suits(controller))


def _is_title(text: str) -> bool:
    return len(text) <= MAX_TITLE and any(map(str.isalpha, text))


def _why(controller: Controller, query: Query) -> str:
    status, audit = controller.port.status, controller.audit
    situation = status.situation
    if query.reason == "audit" and audit is not None:
        return f"Audit: a random row, with no hints ({len(audit) - audit.remaining + 1} of {len(audit)})"
    if query.reason == "opening" and status.can_extend:
        budget = min(situation.budget, len(controller.port.table))
        return f"A row that stands for many others ({len(situation.seen) + 1} of {budget})"
    if status.target == "class":
        return (_WHY | _WHY_OF_CLASS).get(query.reason, "")
    return _WHY.get("hunt" if query.reason == "likely" and not situation.has_match else query.reason, "")


def _rendered(controller: Controller, query: Query) -> dict[str, str] | None:
    if controller.render is None:
        return None
    try:
        return {"markup": str(controller.render(query.row))}
    except Exception as error:  # the row can still be answered
        return {"failure": f"render= failed on this row: {error!r}"}
