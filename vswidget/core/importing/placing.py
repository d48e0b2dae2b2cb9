"""Finding the rows that labels from elsewhere are about."""

import dataclasses
import re
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...journal.lines import Entry
from ...journal.places import Places
from ...table.cells import storage_of
from ...table.frames import Field, fields
from ...table.identity import SOURCE_INDEX, Finder, Fingerprint, fingerprints
from ...table.table import ADDED_PREFIX, INDEX_LEFTOVERS, Table
from ..jobs.job import Job

ROW_COLUMN = "vswidget_row"
"""In a batch, each row's id. It starts with a letter, so a spreadsheet leaves it as it is."""
_TICKET = re.compile(r"(r[0-9a-f]+(?:-\d+)?)\.(\d+)")


@dataclasses.dataclass
class Imported:
    said: list[tuple[int, Entry]] = dataclasses.field(default_factory=list)
    """Each with its row's position."""
    unplaced: list[Hashable] = dataclasses.field(default_factory=list)
    ignored: list[str] = dataclasses.field(default_factory=list)


def beside(rows: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """Rows to be labeled elsewhere, with more columns. The table's own columns keep their names."""
    names = {name: ADDED_PREFIX + name if name in rows.columns else name for name in added.columns}
    parts = [rows.reset_index(drop=True), added.rename(columns=names).reset_index(drop=True)]
    return pd.concat(parts, axis=1).set_axis(rows.index)


def ticket(row: str, position: int) -> str:
    """With the position, the row is found at once also by a session whose journal does not have it."""
    return f"{row}.{position}"


def placed(job: Job, places: Places, cells: pd.DataFrame, tickets: list[Any], rows: np.ndarray) -> list[int | None]:
    """The positions of these rows of an import: by their ids where a batch gave them some."""
    found = [_by_ticket(job, places, tickets[row]) if tickets else None for row in rows.tolist()]
    left = [number for number, position in enumerate(found) if position is None]
    # A batch's index is lost in a spreadsheet, so without its id or its cells a row cannot be told.
    if left and not (tickets and not set(cells.columns) - set(INDEX_LEFTOVERS)):
        for number, position in zip(left, _by_cells_or_index(job, cells, rows[left]), strict=True):
            found[number] = position
    return found


def located(job: Job, marks: Mapping[Any, Fingerprint]) -> dict[Any, int]:
    read = [column.field for column in job.questions.columns]
    return Finder(job.table, job.prepared.key, telling=read).locate(marks, used=job.asked.columns)


def with_index(job: Job, frame: pd.DataFrame) -> pd.DataFrame:
    """A file that was read without index_col= has its rows' index labels in a column."""
    own = job.table.frame
    names = [name for name in frame.columns if name in INDEX_LEFTOVERS or name == own.index.name == SOURCE_INDEX]
    if not names or frame.index.dtype.kind != "i":
        return frame
    name = names[0]
    if frame[name].tolist() == frame.index.tolist() or (
        not names[1:] and (name not in own.columns or own[name].tolist() == own.index.tolist())
    ):
        return frame.set_index(name).rename_axis(None)
    has_cells = any(column in own.columns for column in frame.columns.drop([*names, "label"], errors="ignore"))
    cells = set(zip(own.index, own[name], strict=True)) if name in own.columns else set()
    if has_cells or cells.issuperset(zip(frame.index, frame[name], strict=True)):
        return frame
    raise ValueError(
        f"The labels' column {name!r} may or may not hold their rows' index labels. "
        "If it does, read the file with index_col=0; if not, drop it. Nothing was imported."
    )


def _by_ticket(job: Job, places: Places, cell: Any) -> int | None:
    if not (parts := _TICKET.fullmatch(str(cell).strip().lower())):
        return None
    if (row := parts[1]) in job.positions:
        return job.positions[row]
    return places.find(row.partition("-")[0], int(parts[2]))


def _by_cells_or_index(job: Job, cells: pd.DataFrame, rows: np.ndarray) -> list[int | None]:
    """By the table's own cells if they came along, and otherwise by the index."""
    table, key = job.table, job.prepared.key
    if set(cells.columns) - set(INDEX_LEFTOVERS):
        found = located(job, fingerprints(cells.iloc[rows]))
        intact = cells.loc[:, [not _is_mangled(table, field, cells) for field in fields(cells)]]
        tells = set(intact.columns) - set(INDEX_LEFTOVERS) or not cells.index.equals(pd.RangeIndex(len(cells)))
        if not found and intact.shape != cells.shape and tells:
            return _by_cells_or_index(job, intact, rows)
        return [found.get(number) for number in range(len(rows))]
    index = table.frame.index
    if key and list(cells.index.names) == [field.name for field in key]:
        index = pd.MultiIndex.from_arrays([table.series[f] for f in key]) if key[1:] else pd.Index(table.series[key[0]])
    if cells.index.equals(index):
        return list(rows.tolist())
    positions: list[int | None] = []
    for label in cells.index[rows]:
        try:
            positions.append(table.position(label, index))
        except KeyError:
            positions.append(None)
        except ValueError:
            raise ValueError(
                f"The index label {label!r} names several rows. Import the labels together with their rows' "
                "columns, as session.labeled() gives them. Nothing was imported."
            ) from None
    return positions


def _is_mangled(table: Table, field: Field, cells: pd.DataFrame) -> bool:
    """Arrays and pictures come back from a spreadsheet as text, which may no longer tell their rows."""
    own = table.series.get(field)
    if own is None or own.dtype.kind != "O" or table.kind(field) not in ("vector", "picture"):
        return False
    return storage_of(field.read(cells)) == "text" != storage_of(own)
