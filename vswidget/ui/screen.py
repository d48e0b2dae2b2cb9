"""The row on screen, and what frames it."""

from pathlib import Path
from typing import Any

import numpy as np

from ..plots.hypotheses import is_numeric
from ..results.suspects import Suspect, contradictions, describe, find_suspects
from ..session.query import Query
from ..table.display import plural, shorten
from .cells import histogram, modelled_cell, row_name, shown_cell, text_of
from .desk import Desk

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


def screen(desk: Desk, known_edition: int | None) -> dict[str, Any]:
    """The layout is sent only to a view that does not have it."""
    core, query = desk.core, desk.query()
    audit = desk.audit
    return {
        "stamp": desk.stamp,
        "revision": core.revision,
        "edition": core.edition,
        "layout": None if known_edition == core.edition else _layout(desk),
        "answers": len(core.situation.readings),
        "resumed": desk.resumed,
        "notices": desk.notices,
        "warnings": _contradiction(desk),
        "canUndo": core.book.undoable() is not None,
        "canRedo": bool(core.book.ledger.redoable),
        "canExtend": core.settings.method == "da2" and len(core.situation.seen) < len(core.table),
        "needsSetup": desk.needs_setup,
        "audit": None if audit is None else {"size": len(audit), "remaining": audit.remaining},
        "row": query and _row(desk, query),
    }


def _per_question(desk: Desk) -> int:
    return min(48, MAX_CELLS // len(desk.core.questions.items))


def _layout(desk: Desk) -> dict[str, Any]:
    core, most, path = desk.core, _per_question(desk), desk.session.path
    questions = [
        {
            "wording": shorten(question.wording, 300),
            "columns": [
                {"name": shorten(column.name, 200), "histogram": histogram(core.table, column)}
                for column in question.columns[:most]
            ],
            "hidden": max(len(question.columns) - most, 0),
        }
        for question in core.questions.items
    ]
    plotted = [
        {
            "wording": shorten(question.wording, 60),
            "columns": [{"name": column.name, "numeric": is_numeric(column)} for column in question.columns[:64]],
        }
        for question in core.learner.questions.items
    ]
    return {
        "questions": questions,
        "plotted": plotted,
        "combine": core.questions.combine.tree,
        "path": path and str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path),
    }


def _row(desk: Desk, query: Query) -> dict[str, Any]:
    core, position, most = desk.core, query.position, _per_question(desk)
    groups = [question.columns[:most] for question in core.questions.items]
    length = MAX_TEXT // 3 // sum(map(len, groups))
    shown = [shown_cell(core.table, field, position) for field in desk.session._shown[:24]]
    titles = [cell for cell in shown[:2] if cell["kind"] == "text" and 0 < len(cell["text"] or "") <= 60]
    titles = [cell for cell in titles if any(map(str.isalpha, cell["text"]))]
    reading = core.situation.readings.get(position)
    guesses = [] if core.learner.joined else [round(guess, 3) for guess in query.guesses.values()]
    return {
        "position": position,
        "name": row_name(core.table, position),
        "title": " · ".join(cell["text"] for cell in titles),
        "reason": query.reason,
        "why": _REASONS["hunt" if query.reason == "likely" and not core.situation.has_match else query.reason],
        "aside": desk.opened is not None or query.reason == "audit",
        "shown": [cell for cell in shown if cell not in titles],
        "html": _rendered(desk, query),
        "cells": [[modelled_cell(core.table, column, position, length) for column in group] for group in groups],
        "said": reading and reading.answers,
        "saidLabel": reading and reading.label,
        "guesses": guesses,
        "conflicts": _conflicts(desk, position) if reading else [],
    }


def _rendered(desk: Desk, query: Query) -> dict[str, str] | None:
    if desk.render is None:
        return None
    try:
        return {"markup": str(desk.render(query.row))}
    except Exception as error:  # the row can still be answered
        return {"failure": f"render= failed on this row: {error!r}"}


def _conflicts(desk: Desk, position: int) -> list[str]:
    suspects = [suspect for suspect in find_suspects(desk.core.snapshot, 20) if suspect.position == position]
    return [line for suspect in suspects[:1] for line in _against(desk, suspect)]


def _against(desk: Desk, suspect: Suspect) -> list[str]:
    table, questions = desk.core.table, desk.core.snapshot.questions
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


def _contradiction(desk: Desk) -> list[str]:
    """Opposite answers to identical rows, when the last step was one of them."""
    core = desk.core
    ledger, snapshot = core.book.ledger, core.snapshot
    last = [core.book.positions.get(entry.row) for entry in ledger.steps.get(ledger.head, ())[-1:]]
    for row in np.flatnonzero(np.isin(snapshot.answered, [position for position in last if position is not None])):
        for question, rows in enumerate(contradictions(snapshot)):
            answered = not np.isnan(snapshot.fit.answers.values[question, row])
            if len(rows) and answered and (suspect := describe(snapshot, question, int(row), 0)).identical:
                item = snapshot.questions.items[question]
                pair = " and ".join(row_name(core.table, p) for p in (suspect.position, int(suspect.conflicts[0])))
                return [
                    f'Opposite answers to "{shorten(item.wording, 80)}" for {pair}, which are the same in its '
                    f"{plural(len(item.columns), 'column')}. If both are right, the question may need another column."
                ]
    return []
