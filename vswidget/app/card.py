"""The row on screen."""

from typing import TypedDict

import numpy as np

from ..core.jobs.job import Job
from ..core.query import BLIND, Query
from ..core.view import Choices, Toggles
from ..table.encoders.encoder import Encoder
from ..table.frames import Field
from . import hints
from .cells import Cell, ColumnView, marked, rich_cell, row_name, shown_cell, text_of
from .page import Page
from .routes import background

MAX_CELLS, MAX_SHOWN, MAX_COPIES = 240, 24, 3
MAX_TEXT = 13_000
"""Letters, shared among a row's cells: with the plots, an answer then sends under 100 kB."""
MAX_TITLE = 60  # one line of the heading
WHY = {
    "opening": "A first look at the table",
    "hunt": "Still looking for a first match",
    "informative": "The row that will teach the most",
    "different": "Something different",
    "likely": "A likely match",
    "check": "A spot check, with no guess shown",
    "sample": "A random row, with no guess shown",
    "review": "A change has put this answer in doubt",
    "overlap": "A colleague labels this row too",
    "second look": "A second look: it may be a slip",
    "chosen": "A row that you chose",
}


class Row(TypedDict):
    position: int
    name: str
    title: str
    why: str
    aside: bool
    """It is not the row that the model asks for next."""
    blind: bool
    shown: list[Cell]
    cells: list[Cell]
    hidden: int
    """How many more columns the model reads."""
    copies: list[str]
    """The rows that the answer also covers."""
    html: str | None
    failure: str | None
    form: Choices | Toggles


def row(page: Page, query: Query) -> Row:
    job, snapshot = page.recent()
    position = query.position
    blind = query.reason in BLIND
    table, view = job.table, job.task.view
    columns = {} if table.origin else _columns(page, job)
    shown = [shown_cell(table, field, position) for field in job.prepared.shown[:MAX_SHOWN]]
    titles = [cell for cell in shown[:2] if _is_title(cell)]
    cells: list[Cell] = [{**line, "text": ""} for line in view.side_by_side(job, position)]
    cells += [column.cell(position, MAX_TEXT // len(columns)) for column in columns.values()]
    html, failure = _rendered(page, query)
    form = view.form(job, snapshot, query, blind)
    form["conflict"] += hints.about_the_check(page, job, position) if page.checking else []
    return {
        "position": position,
        "name": row_name(table, position),
        "title": " · ".join(cell["text"] or "" for cell in titles),
        "why": _why(page, job, query),
        "aside": page.opened is not None or page.checking is not None or query.reason == "audit",
        "blind": blind,
        "shown": [cell for cell in shown if cell not in titles],
        "cells": cells,
        "hidden": 0 if table.origin else sum(column.field not in columns for column in job.questions.columns),
        "copies": _copies(job, position),
        "html": html,
        "failure": failure,
        "form": form,
    }


@background("marked words", rank=-1, guests=True)
def marked_words(page: Page, position: int) -> dict[str, list[tuple[str, float]]]:
    """By column, a text in pieces, with how much each speaks for yes. It would take longer than the whole card."""
    (job, snapshot), found = page.recent(), {}
    for field in dict.fromkeys(column.field for column in job.questions.columns if column.prose):
        text = rich_cell(job.table, field, position)["text"]
        weights = job.task.view.word_weights(snapshot, field, position)
        if text and any(weights.values()):
            found[field.name] = marked(text, weights)
    return found


def _columns(page: Page, job: Job) -> dict[Field, ColumnView]:
    """The card's cells in order: the whole row, unless the questions name their columns."""
    table = job.table
    encoders: dict[Field, Encoder | None] = {}
    if job.asked.is_open:
        read = {column.field: column for column in job.questions.columns}
        apart = [*job.prepared.shown, *job.prepared.hinting]
        fields = [field for field in table.content if field in read or field not in apart]
        encoders = {field: read.get(field) for field in fields[:MAX_CELLS]}
    else:
        most = MAX_CELLS // len(job.questions.items)
        encoders = {column.field: column for question in job.questions.items for column in question.columns[:most]}
    kept = {
        field: view
        for field, view in page.columns.items()
        if view.table is table and view.encoder is encoders.get(field)
    }
    page.columns = {f: kept.get(f) or ColumnView(table, f, encoder, len(encoders)) for f, encoder in encoders.items()}
    return page.columns


def _copies(job: Job, position: int) -> list[str]:
    rows = job.prepared.duplicates.of(np.array([position])).get(position, np.zeros(0, int)).tolist()
    texts = [column.field for column in job.questions.columns if column.prose][:1]
    lines = [
        ": ".join([row_name(job.table, row), *(text_of(job.table, f, row, 120) or "" for f in texts)])
        for row in rows[:MAX_COPIES]
    ]
    return [*lines, f"and {len(rows) - MAX_COPIES:,} more"] if len(rows) > MAX_COPIES else lines


def _is_title(cell: Cell) -> bool:
    text = cell["text"] or ""
    return cell.keys() <= {"name", "text", "letters"} and len(text) <= MAX_TITLE and any(map(str.isalpha, text))


def _why(page: Page, job: Job, query: Query) -> str:
    if (audit := page.auditing) is not None and query.reason == "audit":
        return f"Audit: a random row ({len(audit) - audit.remaining + 1} of {len(audit)})"
    if page.checking:
        return hints.errors_left(page)
    if query.reason == "opening" and job.method.has_budget:
        budget = min(job.settings.budget, len(job.table.inside))
        return f"A row that stands for many others ({len(job.training.seen) + 1} of {budget})"
    is_hunting = query.reason == "likely" and job.labels.is_yes_or_no and not job.training.has_match
    return (WHY | dict(job.task.view.reasons)).get("hunt" if is_hunting else query.reason, "")


def _rendered(page: Page, query: Query) -> tuple[str | None, str | None]:
    try:
        return page.render and str(page.render(query.row)), None
    except Exception as error:  # the row can still be answered
        return None, f"render= failed on this row: {error!r}"
