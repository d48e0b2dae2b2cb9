"""Pages of rows: the history, and searches of the table."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..engine.arrays import Bools, Ints
from ..plots.hypotheses import is_numeric
from ..results.suspects import find_suspects
from ..table.display import shorten
from ..table.encoders.categories import CategoryEncoder
from ..table.encoders.quantities import QuantityEncoder
from ..table.frames import Field
from .cells import row_name, text_of
from .controller import Controller
from .routes import read

PAGE = 10
MAX_COLUMNS = 12
MAX_HOLDERS = 3
MAX_CHOICES = 200


def page_of(
    controller: Controller,
    positions: Ints,
    page: int,
    notes: Callable[[int], str] | None = None,
    also: Sequence[Field] = (),
) -> dict[str, Any]:
    """`notes` gives a remark for a position."""
    port, job = controller.port, controller.port.status
    skipped = set(job.situation.skipped.tolist())
    fields = [*port.shown[:2], *also, *(column.field for column in job.questions.columns)]
    fields = list(dict.fromkeys(fields))[:MAX_COLUMNS]
    page = max(min(page, (len(positions) - 1) // PAGE), 0)
    rows = []
    for position in positions[page * PAGE : (page + 1) * PAGE].tolist():
        answer = job.situation.said.get(position)
        status = answer and {True: "match", False: "no match", None: "unsure"}[answer.label]
        rows.append(
            {
                "position": position,
                "name": row_name(port.table, position),
                "status": status or ("skipped" if position in skipped else None),
                "said": answer and list(answer.answers.values()),
                "note": notes(position) if notes else "",
                "cells": [text_of(port.table, field, position, 60) for field in fields],
            }
        )
    names = [shorten(field.name, 40) for field in fields]
    return {
        "columns": names,
        "noteHeading": "",
        "rows": rows,
        "first": page * PAGE,
        "page": page,
        "total": len(positions),
    }


@read("history")
def history(controller: Controller, show: str, text: str, page: int) -> dict[str, Any]:
    """Latest first."""
    touched, situation = controller.port.recent(), controller.port.status.situation
    seen = set(situation.seen.tolist())
    positions = np.array([position for position in touched if position in seen], int)
    suspects = {suspect.position for suspect in find_suspects(controller.port.snapshot(), 100)}
    answered, labels = situation.answers.positions, situation.labels
    groups = {
        "all": positions,
        "matches": answered[labels == 1],
        "non-matches": answered[labels == 0],
        "unsure": answered[np.isnan(labels)],
        "skipped": situation.skipped,
        "suspects": np.array(list(suspects), int),
    }
    positions = positions[np.isin(positions, groups[show])]
    positions, holders = _containing(controller, text, positions)
    return page_of(controller, positions, page, lambda row: "suspect" * (row in suspects), holders)


@read("columns")
def searchable_columns(controller: Controller) -> list[str]:
    return [shorten(field.name, 80) for field in controller.port.table.fields]


@read("find")
def find(
    controller: Controller, text: str, column: int | None, low: str, high: str, value: int | None, page: int
) -> dict[str, Any]:
    """Rows that contain `text` and, in one column, lie from `low` to `high` or have the category `value`."""
    table = controller.port.table
    positions, choices, also = np.arange(len(table)), None, []
    if column is not None:
        chosen = table.column(table.fields[column])
        values, also = table.values(chosen), [chosen.field]
        if is_numeric(chosen):
            positions = np.flatnonzero(_between(chosen, values, low, high))
            positions = positions[np.argsort(values[positions], kind="stable")]
        elif isinstance(chosen, CategoryEncoder):
            counts = np.bincount(values[values >= 0].astype(int), minlength=len(chosen.categories))
            common = np.sort(np.argsort(-counts, kind="stable")[:MAX_CHOICES]).tolist()
            choices = [[code, shorten(str(chosen.categories[code]), 60)] for code in common]
            positions = positions if value is None else np.flatnonzero(values == value)
    found, holders = _containing(controller, text, positions)
    return page_of(controller, found, page, also=also + holders) | {"choices": choices}


def _between(column: QuantityEncoder, values: Any, low: str, high: str) -> Bools:
    inside = np.ones(len(values), bool)
    for text, side in ((low, np.greater_equal), (high, np.less_equal)):
        if text.strip():
            inside &= side(values, column.parse(text))
    return inside


def _containing(controller: Controller, text: str, positions: Ints) -> tuple[Ints, list[Field]]:
    """The rows with every word in some text column or as their index label, and the columns with the most hits."""
    table = controller.port.table
    worded = {field: series for field, series in table.series.items() if series.dtype.kind not in "biufcmM"}
    hits: Counter[Field] = Counter()
    for word in text.split():
        index = table.frame.index[positions]
        found = np.asarray(index == (int(word) if word.isdecimal() and index.dtype.kind in "iu" else word))
        for field, series in worded.items():
            part = series.iloc[positions]
            part = part.map(str, na_action="ignore") if part.dtype == object else part
            contains = part.astype("string").str.contains(word, case=False, regex=False).to_numpy(bool, na_value=False)
            hits[field] += int(contains.sum())
            found = found | contains
        positions = positions[found]
    return positions, [field for field, count in hits.most_common(MAX_HOLDERS) if count]
