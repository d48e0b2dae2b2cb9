"""The row on screen, and what frames it."""

from pathlib import Path
from typing import Any

import numpy as np

from ..plots.hypotheses import is_numeric
from ..results.suspects import Suspect, contradictions, describe, find_suspects
from ..session.query import Query
from ..table.display import plural, shorten
from .cells import histogram, modelled_cell, row_name, shown_cell, text_of
from .controller import Controller

MAX_CELLS = 240
MAX_TEXT = 40_000
"""Shared among a row's cells, so that a row stays a small message."""

_REASONS = {
    "opening": "A typical row, to get started",
    "hunt": "Still looking for a first match",
    "informative": "The row that will teach the most",
    "different": "Something different",
    "likely": "A likely match",
    "second look": "A second look: was this a slip?",
    "chosen": "A row that you chose",
    "audit": "Audit: a random row, with no hints",
}


def screen(controller: Controller, known_edition: int | None) -> dict[str, Any]:
    """The layout is sent only to a view that does not have it."""
    query, status = controller.query(), controller.port.status
    audit = controller.audit
    return {
        "stamp": controller.stamp,
        "revision": status.revision,
        "edition": status.edition,
        "layout": None if known_edition == status.edition else _layout(controller),
        "answers": len(status.situation.said),
        "resumed": controller.resumed,
        "notices": controller.notices,
        "warnings": _contradiction(controller),
        "canUndo": status.can_undo,
        "canRedo": status.can_redo,
        "canExtend": status.can_extend,
        "needsSetup": controller.needs_setup,
        "audit": None if audit is None else {"size": len(audit), "remaining": audit.remaining},
        "row": query and _row(controller, query),
    }


def _per_question(controller: Controller) -> int:
    return min(48, MAX_CELLS // len(controller.port.status.questions.items))


def _layout(controller: Controller) -> dict[str, Any]:
    status, most, path = controller.port.status, _per_question(controller), controller.session.path
    questions = [
        {
            "wording": shorten(question.wording, 300),
            "columns": [
                {"name": shorten(column.name, 200), "histogram": histogram(controller.port.table, column)}
                for column in question.columns[:most]
            ],
            "hidden": max(len(question.columns) - most, 0),
        }
        for question in status.questions.items
    ]
    plotted = [
        {
            "wording": shorten(question.wording, 60),
            "columns": [{"name": column.name, "numeric": is_numeric(column)} for column in question.columns[:64]],
        }
        for question in status.modelled.items
    ]
    return {
        "questions": questions,
        "plotted": plotted,
        "path": path and str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path),
    }


def _row(controller: Controller, query: Query) -> dict[str, Any]:
    status, position, most = controller.port.status, query.position, _per_question(controller)
    groups = [question.columns[:most] for question in status.questions.items]
    length = MAX_TEXT // 3 // sum(map(len, groups))
    shown = [shown_cell(controller.port.table, field, position) for field in controller.port.shown[:24]]
    titles = [cell for cell in shown[:2] if cell["kind"] == "text" and 0 < len(cell["text"] or "") <= 60]
    titles = [cell for cell in titles if any(map(str.isalpha, cell["text"]))]
    answer = status.situation.said.get(position)
    guesses = [] if status.modelled is not status.questions else [round(guess, 3) for guess in query.guesses.values()]
    return {
        "position": position,
        "name": row_name(controller.port.table, position),
        "title": " · ".join(cell["text"] for cell in titles),
        "reason": query.reason,
        "why": _REASONS["hunt" if query.reason == "likely" and not status.situation.has_match else query.reason],
        "aside": controller.opened is not None or query.reason == "audit",
        "shown": [cell for cell in shown if cell not in titles],
        "html": _rendered(controller, query),
        "cells": [
            [modelled_cell(controller.port.table, column, position, length) for column in group] for group in groups
        ],
        "said": answer and list(answer.answers.values()),
        "saidLabel": answer and answer.label,
        "guesses": guesses,
        "conflicts": _conflicts(controller, position) if answer else [],
    }


def _rendered(controller: Controller, query: Query) -> dict[str, str] | None:
    if controller.render is None:
        return None
    try:
        return {"markup": str(controller.render(query.row))}
    except Exception as error:  # the row can still be answered
        return {"failure": f"render= failed on this row: {error!r}"}


def _conflicts(controller: Controller, position: int) -> list[str]:
    suspects = [suspect for suspect in find_suspects(controller.port.snapshot(), 20) if suspect.position == position]
    return [line for suspect in suspects[:1] for line in _against(controller, suspect)]


def _against(controller: Controller, suspect: Suspect) -> list[str]:
    table, questions = controller.port.table, controller.port.snapshot().questions
    question = None if suspect.question is None else questions.items[suspect.question]
    columns = (question.columns if question else questions.columns)[:5]
    said, opposite = ("yes", "no") if suspect.answer else ("no", "yes")
    about = f'to "{shorten(question.wording, 80)}"' if question else "overall"
    lines = [
        f"You said {said} {about} here"
        + (f", but {opposite} for:" if len(suspect.conflicts) else ", which is unexpected.")
    ]
    for other in suspect.conflicts.tolist():
        cells = (f"{shorten(c.name, 30)} {text_of(table, c.field, other, 30) or 'missing'}" for c in columns)
        lines.append(f"{row_name(table, other)}: {', '.join(cells)}")
    return lines


def _contradiction(controller: Controller) -> list[str]:
    """Opposite answers to identical rows, when the last step was one of them."""
    snapshot = controller.port.snapshot()
    for row in np.flatnonzero(np.isin(snapshot.answered, controller.port.recent()[:1])):
        for question, rows in enumerate(contradictions(snapshot)):
            answered = not np.isnan(snapshot.fit.answers.values[question, row])
            if len(rows) and answered and (suspect := describe(snapshot, question, int(row), 0)).identical:
                item = snapshot.questions.items[question]
                pair = " and ".join(
                    row_name(controller.port.table, p) for p in (suspect.position, int(suspect.conflicts[0]))
                )
                return [
                    f'Opposite answers to "{shorten(item.wording, 80)}" for {pair}, which are the same in its '
                    f"{plural(len(item.columns), 'column')}. If both are right, the question may need another column."
                ]
    return []
