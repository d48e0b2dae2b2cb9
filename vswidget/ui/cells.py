"""Values for the page. They are formatted here, because JSON would mangle most of them."""

import re
from typing import Any

import numpy as np

from ..engine.data.axes import CategoryAxis, NumberAxis
from ..table.display import format_value, shorten
from ..table.encoders.encoder import Encoder
from ..table.frames import Field
from ..table.table import Table
from .messages import Cell, ColumnLayout, ShownCell

BINS = 24  # two pixels each, at the narrowest
SAMPLE = 20_000  # more rows would not move a bar by a pixel
LONG = 60  # the letters that fit one line of the card
MEASURED = 1_000  # cells, shared among the columns: a few milliseconds
LARGEST_IMAGE = 2_000_000  # Jupyter drops output beyond a few megabytes a second
_LINK = re.compile(r"https?://\S{1,2000}", re.IGNORECASE)
_IMAGE = re.compile(
    r"data:image/(png|jpeg|gif|webp);base64,\S+|https?://\S+\.(png|jpe?g|gif|webp)(\?\S*)?", re.IGNORECASE
)


def text_of(table: Table, field: Field, position: int, length: int) -> str | None:
    text = format_value(table.series[field].array[position])
    return text and shorten(text, length)


def row_name(table: Table, position: int) -> str:
    return f"row {shorten(str(table.frame.index[position : position + 1].tolist()[0]), 40)}"


def histogram(table: Table, column: Encoder) -> list[int] | None:
    """Bar heights from 0 to 100, or None for categories."""
    if not isinstance(column.axis, NumberAxis):
        return None
    values = table.values(column)[table.sample(SAMPLE)]
    counts = np.histogram(_place(column.axis, values[~np.isnan(values)]), BINS, (0, 1))[0]
    heights: list[int] = np.ceil(100 * np.sqrt(counts / max(counts.max(), 1))).astype(int).tolist()
    return heights


def column_layout(table: Table, field: Field, column: Encoder | None, columns: int) -> ColumnLayout:
    """A column is as wide as nearly all its values need, so that the cells stay put from row to row."""
    rows = table.sample(max(MEASURED // columns, 10)).tolist()
    lengths = [len(text_of(table, field, position, LONG + 1) or "missing") for position in rows]
    usual = int(np.quantile(lengths or [0], 0.97, method="higher"))
    whole = np.median(lengths or [0]) > LONG or (
        column is not None and column.kind in ("picture", "picture url", "text")
    )
    return {
        "name": shorten(field.name, 200),
        "letters": None if whole else usual,
        "histogram": histogram(table, column) if column else None,
        "modelled": column is not None,
    }


def modelled_cell(table: Table, column: Encoder, position: int, length: int) -> Cell:
    values = table.values(column)
    value, sample = values[position], values[table.sample(SAMPLE // 5)]
    cell: Cell = {"text": None if np.isnan(value) else text_of(table, column.field, position, length)}
    if isinstance(column.axis, CategoryAxis):
        cell["share"] = round(float(np.mean(sample == value)), 3)
    elif isinstance(column.axis, NumberAxis) and not np.isnan(value):
        cell["at"] = round(float(_place(column.axis, value)), 3)
        cell["share"] = round(int(np.sum(sample < value)) / max(int(np.sum(~np.isnan(sample))), 1), 3)
    return cell


def shown_cell(table: Table, field: Field, position: int) -> ShownCell:
    """A column named in `show=`. Only web addresses become links, and only those of pictures are loaded."""
    value = table.series[field].array[position]
    cell: ShownCell = {"name": shorten(field.name, 80), "text": format_value(value)}
    if isinstance(value, str) and len(value) < LARGEST_IMAGE and _IMAGE.fullmatch(value):
        cell["picture"] = shorten(value, LARGEST_IMAGE)
    elif isinstance(value, str) and _LINK.fullmatch(value):
        cell["link"] = True
    return cell


def _place(axis: NumberAxis, values: Any) -> Any:
    low, high = max(axis.low, axis.median - 5 * axis.spread), min(axis.high, axis.median + 5 * axis.spread)
    return (np.clip(values, low, high) - low) / (high - low) if high > low else np.full_like(values, 0.5)
