"""Values for the page. They are formatted here, because JSON would mangle most of them."""

import re
from typing import Any

import numpy as np

from ..engine.data.axes import NumberAxis
from ..table.display import format_value, shorten
from ..table.encoders.encoder import Encoder
from ..table.frames import Field
from ..table.table import Table

BINS = 24
SAMPLE = 20_000
LARGEST_IMAGE = 2_000_000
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


def modelled_cell(table: Table, column: Encoder, position: int, length: int) -> dict[str, Any]:
    """`at` places the value on its histogram. `share` is that of the rows below it, or in its category."""
    values = table.values(column)
    value, sample = values[position], values[table.sample(SAMPLE // 5)]
    cell: dict[str, Any] = {"text": None if np.isnan(value) else text_of(table, column.field, position, length)}
    if not isinstance(column.axis, NumberAxis):
        cell["share"] = round(float(np.mean(sample == value)), 3)
    elif not np.isnan(value):
        cell["at"] = round(float(_place(column.axis, value)), 3)
        cell["share"] = round(int(np.sum(sample < value)) / max(int(np.sum(~np.isnan(sample))), 1), 3)
    return cell


def shown_cell(table: Table, field: Field, position: int) -> dict[str, Any]:
    """A column named in `show=`. Only web addresses become links, and only those of pictures are loaded."""
    value = table.series[field].array[position]
    cell = {"name": shorten(field.name, 80), "text": format_value(value), "kind": "text"}
    if isinstance(value, str) and len(value) < LARGEST_IMAGE and _IMAGE.fullmatch(value):
        return cell | {"text": shorten(value, LARGEST_IMAGE), "kind": "image"}
    return cell | {"kind": "link"} if isinstance(value, str) and _LINK.fullmatch(value) else cell


def _place(axis: NumberAxis, values: Any) -> Any:
    low, high = max(axis.low, axis.median - 5 * axis.spread), min(axis.high, axis.median + 5 * axis.spread)
    return (np.clip(values, low, high) - low) / (high - low) if high > low else np.full_like(values, 0.5)
