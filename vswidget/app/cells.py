"""Cells for the page. They are formatted here, because JSON would mangle most values."""

import re
from collections.abc import Mapping
from itertools import groupby
from typing import Any, NotRequired, TypedDict

import numpy as np

from ..engine.arrays import Floats
from ..engine.caching import cached_property
from ..engine.data.axes import NumberAxis
from ..table.display import format_value, shorten
from ..table.embedding.words import spans
from ..table.encoders.encoder import Encoder
from ..table.encoders.text import MAX_CHARACTERS
from ..table.frames import Field
from ..table.table import Table

BINS = 24  # two pixels each, at the narrowest
SAMPLE = 20_000  # more rows would not move a bar by a pixel
LONG = 60  # the letters that fit one line of the card
MEASURED = 1_000  # cells, shared among the columns: a few milliseconds
PICTURE_SIDE = 640  # pixels: sharp on a dense screen, in about 50 kB
LARGEST_IMAGE = 2_000_000  # Jupyter drops output beyond a few megabytes a second
MARKED = 12  # words: more would no longer stand out
FAINT = 0.3  # of the heaviest word's weight
_LINK = re.compile(r"https?://\S{1,2000}", re.IGNORECASE)
_IMAGE = re.compile(
    r"data:image/(png|jpeg|gif|webp);base64,\S+|https?://\S+\.(png|jpe?g|gif|webp)(\?\S*)?", re.IGNORECASE
)


class Cell(TypedDict):
    name: str
    text: str | None
    """None is missing."""
    letters: NotRequired[int]
    """How many its column's values need. Without it, the cell takes the whole width."""
    modelled: NotRequired[bool]
    histogram: NotRequired[list[int]]
    at: NotRequired[float]
    """Its place on the histogram, from 0 to 1."""
    rank: NotRequired[str]
    """How it stands among the column's values, in words."""
    link: NotRequired[bool]
    picture: NotRequired[str]
    prose: NotRequired[bool]
    """The model may have words of it to mark."""
    chat: NotRequired[list[tuple[str, str]]]
    """In place of `text`: each message with its role."""
    heading: NotRequired[str]
    sides: NotRequired[list[list[tuple[str, bool]]]]
    """In place of `text`: two records' values in pieces, with whether the other lacks that piece."""


def field_named(table: Table, name: str) -> Field:
    found = next((field for field in table.fields if field.name == name), None)
    if found is None:
        raise ValueError(f"There is no column {name!r}.")
    return found


def text_of(table: Table, field: Field, position: int, length: int) -> str | None:
    text = format_value(table.series[field].array[position])
    return text and shorten(text, length)


def row_name(table: Table, position: int) -> str:
    return shorten(table.name(position), 52)


class ColumnView:
    """A column on the card, with its encoder if the model reads it."""

    def __init__(self, table: Table, field: Field, encoder: Encoder | None, columns: int) -> None:
        self.table, self.field, self.encoder, self._columns = table, field, encoder, columns

    def cell(self, position: int, length: int) -> Cell:
        column = self.encoder
        cell = Cell(name=self.field.name, text=None, modelled=self.encoder is not None)
        if column and column.is_rich:
            return cell | rich_cell(self.table, self.field, position)
        cell["text"] = text_of(self.table, self.field, position, length)
        if self._letters is not None:
            cell["letters"] = self._letters
        if column is None:
            return cell
        if self._histogram:
            cell["histogram"] = self._histogram
        if np.isnan(value := self.table.values(column)[position]):
            return cell | {"text": None}
        below, up_to = (int(self._sorted.searchsorted(value, side)) for side in ("left", "right"))
        if isinstance(column.axis, NumberAxis):
            rank = f"Above {below / max(len(self._sorted), 1):.0%} of the rows"
            return cell | {"at": round(float(_place(column.axis, value)), 3), "rank": rank}
        return cell | {"rank": f"As in {(up_to - below) / max(len(self.table.sample(SAMPLE)), 1):.0%} of the rows"}

    @cached_property
    def _sorted(self) -> Floats:
        assert self.encoder is not None
        values = self.table.values(self.encoder)[self.table.sample(SAMPLE)]
        return np.sort(values[~np.isnan(values)])

    @cached_property
    def _letters(self) -> int | None:
        """What nearly all values need, so that the cells stay put from row to row."""
        rows = self.table.sample(max(MEASURED // self._columns, 10)).tolist()
        lengths = [len(text_of(self.table, self.field, row, LONG + 1) or "missing") for row in rows] or [0]
        return None if np.median(lengths) > LONG else int(np.quantile(lengths, 0.97, method="higher"))

    @cached_property
    def _histogram(self) -> list[int]:
        """Bar heights from 0 to 100."""
        if self.encoder is None or not isinstance(self.encoder.axis, NumberAxis):
            return []
        counts = np.histogram(_place(self.encoder.axis, self._sorted), BINS, (0, 1))[0]
        heights: list[int] = np.ceil(100 * np.sqrt(counts / max(counts.max(), 1))).astype(int).tolist()
        return heights


def rich_cell(table: Table, field: Field, position: int) -> Cell:
    """A whole text, a chat or a picture."""
    column = table.recognised(field)
    series = table.series[field].iloc[position : position + 1]
    cell = Cell(name=field.name, text=None)
    value = series.iloc[0]
    if column is None or series.isna().iloc[0]:
        return cell
    if chat := table.chat(field, position):
        return cell | {"text": "", "chat": [(role, shorten(text, MAX_CHARACTERS)) for role, text in chat]}
    if column.prose:
        return cell | {"text": shorten(column.prose.as_prose(value), MAX_CHARACTERS) or None, "prose": True}
    name = shorten(format_value(value) or "", 100)
    if picture := table.thumbnail(field, position, PICTURE_SIDE):
        return cell | {"text": name, "picture": picture}
    return cell | {"text": f"Cannot be shown: {name}" if column.medium == "picture" else name}


def shown_cell(table: Table, field: Field, position: int) -> Cell:
    """A column named in `show=`. Only web addresses become links, and only those of pictures are loaded."""
    value = table.series[field].array[position]
    column = table.recognised(field)
    if column and column.medium and not column.fetches:
        return rich_cell(table, field, position)
    cell = Cell(name=field.name, text=format_value(value))
    if isinstance(value, str) and len(value) < LARGEST_IMAGE and _IMAGE.fullmatch(value):
        return cell | {"picture": value}
    cell["letters"] = min(len(cell["text"] or "missing"), LONG)
    return cell | {"link": True} if isinstance(value, str) and _LINK.fullmatch(value) else cell


def marked(text: str, weights: Mapping[str, float]) -> list[tuple[str, float]]:
    """The text in pieces, each with its word's weight as a share of the heaviest, or with 0."""
    top = max(map(abs, weights.values()))
    shares = {word: round(weight / top, 2) for word, weight in list(weights.items())[:MARKED]}
    by_character = np.zeros(len(text))
    for start, stop, word in spans(text):
        if abs(shares.get(word, 0)) > max(abs(by_character[start]), FAINT):
            by_character[start:stop] = shares[word]
    pieces, start = [], 0
    for weight, run in groupby(by_character.tolist()):
        stop = start + len(list(run))
        pieces.append((text[start:stop], weight))
        start = stop
    return pieces


def _place(axis: NumberAxis, values: Any) -> Any:
    low = max(axis.low, axis.median - 5 * axis.spread)
    high = min(axis.high, axis.median + 5 * axis.spread)
    return (np.clip(values, low, high) - low) / (high - low) if high > low else np.full_like(values, 0.5)
