"""Values for the page. They are formatted here, because JSON would mangle most of them."""

import re
from typing import Any

import numpy as np

from ..engine.arrays import Floats
from ..engine.caching import cached_property
from ..engine.data.axes import CategoryAxis, NumberAxis
from ..table.display import format_value, shorten
from ..table.encoders.encoder import Encoder
from ..table.frames import Field
from ..table.table import Table
from .messages import Cell, ColumnLayout, ShownCell
from .rich import rich_cell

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


class ColumnView:
    """A column on the card, with its encoder if the model reads it."""

    def __init__(self, table: Table, field: Field, encoder: Encoder | None) -> None:
        self.table, self.field, self.encoder = table, field, encoder
        self._layout: ColumnLayout | None = None

    def layout(self, columns: int) -> ColumnLayout:
        self._layout = self._layout or {
            "name": shorten(self.field.name, 200),
            "letters": self._letters(max(MEASURED // columns, 10)),
            "histogram": self._histogram(),
            "modelled": self.encoder is not None,
        }
        return self._layout

    def cell(self, position: int, length: int) -> Cell:
        cell: Cell = {"text": text_of(self.table, self.field, position, length)}
        if self.encoder is None:
            return cell
        value, axis = self.table.values(self.encoder)[position], self.encoder.axis
        if np.isnan(value):
            return {"text": None}
        below, up_to = (int(self._sorted.searchsorted(value, side)) for side in ("left", "right"))
        if isinstance(axis, CategoryAxis):
            cell["share"] = round((up_to - below) / min(SAMPLE, len(self.table)), 3)
        elif isinstance(axis, NumberAxis):
            cell["at"] = round(float(_place(axis, value)), 3)
            cell["share"] = round(below / max(len(self._sorted), 1), 3)
        return cell

    @cached_property
    def _sorted(self) -> Floats:
        assert self.encoder is not None
        values = self.table.values(self.encoder)[self.table.sample(SAMPLE)]
        return np.sort(values[~np.isnan(values)])

    def _letters(self, rows: int) -> int | None:
        """What nearly all values need, so that the cells stay put from row to row."""
        texts = (text_of(self.table, self.field, position, LONG + 1) for position in self.table.sample(rows).tolist())
        lengths = [len(text or "missing") for text in texts] or [0]
        if np.median(lengths) > LONG or (self.encoder and self.encoder.medium):
            return None
        return int(np.quantile(lengths, 0.97, method="higher"))

    def _histogram(self) -> list[int] | None:
        """Bar heights from 0 to 100."""
        if self.encoder is None or not isinstance(self.encoder.axis, NumberAxis):
            return None
        counts = np.histogram(_place(self.encoder.axis, self._sorted), BINS, (0, 1))[0]
        heights: list[int] = np.ceil(100 * np.sqrt(counts / max(counts.max(), 1))).astype(int).tolist()
        return heights


def shown_cell(table: Table, field: Field, position: int) -> ShownCell:
    """A column named in `show=`. Only web addresses become links, and only those of pictures are loaded."""
    value = table.series[field].array[position]
    cell: ShownCell = {"name": shorten(field.name, 80), "text": format_value(value)}
    column = table.recognised(field)
    if column and column.medium and not column.fetches and (rich := rich_cell(None, table, field, position)):
        return {"name": cell["name"], **rich}
    if isinstance(value, str) and len(value) < LARGEST_IMAGE and _IMAGE.fullmatch(value):
        cell["picture"] = shorten(value, LARGEST_IMAGE)
    elif isinstance(value, str) and _LINK.fullmatch(value):
        cell["link"] = True
    return cell


def _place(axis: NumberAxis, values: Any) -> Any:
    low, high = max(axis.low, axis.median - 5 * axis.spread), min(axis.high, axis.median + 5 * axis.spread)
    return (np.clip(values, low, high) - low) / (high - low) if high > low else np.full_like(values, 0.5)
