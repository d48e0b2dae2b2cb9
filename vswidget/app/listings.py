"""Lists of rows: for any tab, and for searches of the table."""

from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import TypedDict

from ..core.jobs.consensus import Consensus
from ..core.jobs.job import Job
from ..engine.arrays import Ints
from ..table import capacity
from ..table.frames import Field
from .cells import field_named, row_name, text_of
from .page import Page
from .routes import background, read
from .search import Filter, Values, containing, in_order, passing, values_of

PAGE = 10  # rows that fit a laptop's window under the tabs
THUMBNAIL = 96  # pixels: twice the height in a list, for sharp screens
MAX_COLUMNS = 12  # about two screens wide
Extra = Mapping[str, Callable[[int], str]]
"""Added columns: for each heading, the text for a position."""


class ListedCell(TypedDict):
    text: str | None
    picture: str | None


class ListedRow(TypedDict):
    position: int
    name: str
    label: str
    details: list[str]
    extra: list[str]
    cells: list[ListedCell]


class Listing(TypedDict):
    extra: list[str]
    columns: list[str]
    rows: list[ListedRow]
    first: int
    total: int


class SureRows(TypedDict):
    option: str | None
    """None if the model is sure of no row."""
    offered: list[str]
    listing: Listing


def listed_fields(job: Job, also: Sequence[Field] = ()) -> list[Field]:
    table = job.table
    names = (field for field in table.fields if field.name in table.left_out and table.kind(field) == "id")
    fields = [*(job.prepared.shown[:2] or islice(names, 1)), *also, *(column.field for column in job.questions.columns)]
    if table.origin:  # the records, rather than the figures that compare them
        fields = [*(field for field in table.fields if field.name in table.origin.shown), *also]
    return list(dict.fromkeys(fields))[:MAX_COLUMNS]


def may_see(page: Page, job: Job, consensus: Consensus) -> bool:
    """People who label the same rows do not see each other's answers first."""
    return job.who in consensus.opinions or (page.is_owner and job.settings.overlap != "everyone")


def listing(
    page: Page, positions: Ints, first: int, extra: Extra, also: Sequence[Field] = (), size: int = PAGE
) -> Listing:
    job = page.job
    table = job.table
    fields = listed_fields(job, also)
    skipped = set(job.training.skipped.tolist())
    first = max(min(first, (len(positions) - 1) // size * size), 0)

    def cell(field: Field, position: int) -> ListedCell:
        return {"text": text_of(table, field, position, 300), "picture": table.thumbnail(field, position, THUMBNAIL)}

    def listed(position: int) -> ListedRow:
        label = "skipped" if position in skipped else ""
        details = []
        if (consensus := job.answered.get(position)) and may_see(page, job, consensus):
            label = "disputed" if consensus.disputed else job.labels.words(consensus.answer)
            details = [] if consensus.disputed else job.task.view.details(job, consensus.answer)
        if not table.admits[position]:
            details.append("outside the limits")
        return {
            "position": position,
            "name": row_name(table, position),
            "label": label,
            "details": details,
            "extra": [text(position) for text in extra.values()],
            "cells": [cell(field, position) for field in fields],
        }

    rows = [listed(position) for position in positions[first : first + size].tolist()]
    columns = [field.name for field in fields]
    return {"extra": list(extra), "columns": columns, "rows": rows, "first": first, "total": len(positions)}


def found_rows(job: Job, text: str, filters: list[Filter]) -> tuple[Ints, list[Field]]:
    """Rows that contain `text` and pass every filter, in the order of the first filter's column."""
    table = job.table
    positions = table.inside
    filtered = [field_named(table, wanted["column"]) for wanted in filters]
    for wanted in filters:
        positions = positions[passing(table, wanted)[positions]]
    found, holders = containing(table, text, in_order(table, filtered[0], positions) if filters else positions)
    return found, filtered + holders


@read("columns", guests=True)
def columns(page: Page) -> list[str]:
    return [field.name for field in page.job.table.fields]


@read("values", guests=True)
def values(page: Page, column: str, text: str, chosen: list[int]) -> Values:
    table = page.job.table
    return values_of(table, field_named(table, column), text, chosen)


@read("find", guests=True)
def find(page: Page, text: str, filters: list[Filter], first: int, every: bool) -> Listing:
    """With `every`, as many rows as can be labeled at once."""
    found, fields = found_rows(page.job, text, filters)
    return listing(page, found, first, {}, fields, capacity.MAX_BATCH if every else PAGE)


@background("sure rows", rank=0, guests=True)
def sure_rows(page: Page, option: str | None) -> SureRows:
    """Random unseen rows of one label, so that an exception stands out."""
    job, snapshot = page.recent()
    sure = job.task.view.sure_rows(job, snapshot)
    chosen = option if option in sure else next(iter(sure), None)
    rows = job.table.inside[:0] if chosen is None else sure[chosen][:PAGE]
    return {"option": chosen, "offered": list(sure), "listing": listing(page, rows, 0, {})}
