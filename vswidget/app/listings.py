"""Pages of rows: for any tab, and searches of the table. js/pages/messages.ts has the same names."""

from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import TypedDict

from ..core.port import Status
from ..engine.arrays import Ints
from ..journal.answers import Answer
from ..table.display import shorten
from ..table.frames import Field
from .cells import row_name, text_of
from .controller import Controller
from .routes import read
from .search import Filter, Offer, containing, in_order, offer, passing

PAGE = 10  # rows that fit a laptop's window under the tabs
THUMBNAIL = 96  # pixels: twice the height in a list, for sharp screens
MARKS = {True: "✓", False: "✗", None: "?"}
MAX_MARKS = 8  # one for each question; the rest are in the tooltip
MAX_COLUMNS = 12  # about two screens wide

Notes = Mapping[str, Callable[[int], str]]
"""Added columns: for each heading, the text for a position."""


class ListedCell(TypedDict):
    text: str | None
    picture: str | None


class ListedRow(TypedDict):
    position: int
    name: str
    status: str | None
    said: str
    """The answers behind the status, in brief."""
    saidInFull: str
    notes: list[str]
    cells: list[ListedCell]


class Page(TypedDict):
    notes: list[str]
    columns: list[str]
    rows: list[ListedRow]
    first: int
    page: int
    total: int


def listed_fields(controller: Controller, also: Sequence[Field] = ()) -> list[Field]:
    port = controller.port
    names = (
        field for field in port.table.fields if field.name in port.table.left_out and port.table.kind(field) == "id"
    )
    fields = [*(port.shown[:2] or islice(names, 1)), *also, *(column.field for column in port.status.questions.columns)]
    return list(dict.fromkeys(fields))[:MAX_COLUMNS]


def status_of(answer: Answer, classes: Sequence[object]) -> str:
    if answer.label is None:
        return shorten(f"not {', '.join(map(str, answer.excluded))}", 40) if answer.excluded else "unsure"
    return shorten(str(answer.label), 40) if classes else "match" if answer.label else "no match"


def in_brief(answer: Answer, status: Status) -> str:
    """A mark for each question; or, of someone who points at reasons, those that ruled the row out."""
    answers = _answers(answer, status)
    if status.pointing:
        return shorten(" ".join(f"{MARKS[False]} {wording}" for wording, said in answers.items() if said is False), 30)
    return " ".join(MARKS[said] for said in list(answers.values())[:MAX_MARKS]) if len(answers) > 1 else ""


def _answers(answer: Answer, status: Status) -> dict[str, bool | None]:
    return {question.wording: answer.answers.get(question.wording) for question in status.toggles}


def percent(chance: float) -> str:
    """A prediction never rounds to certainty."""
    return ">99%" if chance > 0.99 else "<1%" if chance < 0.01 else f"{chance:.0%}"


def page_of(controller: Controller, positions: Ints, page: int, notes: Notes, also: Sequence[Field] = ()) -> Page:
    table, status, fields = controller.port.table, controller.port.status, listed_fields(controller, also)
    page = max(min(page, (len(positions) - 1) // PAGE), 0)

    def cell(field: Field, position: int) -> ListedCell:
        return {"text": text_of(table, field, position, 300), "picture": table.thumbnail(field, position, THUMBNAIL)}

    def listed(position: int) -> ListedRow:
        disputed = status.situation.origins.get(position) == "disputed"
        answer = None if disputed else status.situation.said.get(position)
        unanswered = "disputed" if disputed else "skipped" if position in status.situation.skipped else None
        answers = _answers(answer, status) if answer else {}
        return {
            "position": position,
            "name": row_name(table, position),
            "status": status_of(answer, status.situation.classes) if answer else unanswered,
            "said": in_brief(answer, status) if answer else "",
            "saidInFull": "\n".join(f"{MARKS[said]} {shorten(wording, 80)}" for wording, said in answers.items()),
            "notes": [note(position) for note in notes.values()],
            "cells": [cell(field, position) for field in fields],
        }

    return {
        "notes": list(notes),
        "columns": [shorten(field.name, 40) for field in fields],
        "rows": [listed(position) for position in positions[page * PAGE : (page + 1) * PAGE].tolist()],
        "first": page * PAGE,
        "page": page,
        "total": len(positions),
    }


@read("columns")
def searchable_columns(controller: Controller) -> list[str]:
    return [shorten(field.name, 80) for field in controller.port.table.fields]


@read("values")
def values(controller: Controller, column: int, text: str, chosen: list[int]) -> Offer:
    return offer(controller.port.table, controller.port.table.fields[column], text, chosen)


@read("find")
def find(controller: Controller, text: str, filters: list[Filter], page: int) -> Page:
    """Rows that contain `text` and pass every filter, in the order of the first filter's column."""
    table = controller.port.table
    positions, filtered = table.inside, [table.fields[wanted["column"]] for wanted in filters]
    for wanted in filters:
        positions = positions[passing(table, wanted)[positions]]
    found, holders = containing(table, text, in_order(table, filtered[0], positions) if filters else positions)
    return page_of(controller, found, page, {}, filtered + holders)
