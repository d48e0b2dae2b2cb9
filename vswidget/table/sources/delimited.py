"""A CSV or TSV file, a batch at a time. Its cells stay text, and only the copies for a session or a model are typed."""

import csv
import re
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from ...engine.arrays import Ints
from ...engine.caching import cached_property
from ..encoders.encoder import Encoder
from ..encoders.formats import PROBE, agreed_mark, is_blank, read_numbers, unguarded
from ..frames import fields
from .file import ending, open_text
from .header import HEAD, column_names, header_place, is_filled, without_totals
from .scanned import row_index
from .source import Batch
from .text_file import TextFile

SEPARATORS = {".csv": ",", ".txt": "\t", ".tsv": "\t", ".tab": "\t"}
"""By a file's name, the one that is tried first."""
ROWS = 65_536
"""Fewer than of Parquet, because each cell is a Python string."""
LONGEST_CELL = 2**30
"""The csv module's own limit is 131,072 characters, which one document can pass."""
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_PLAIN = r"(?:-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?(?:e-[0-9]+)?)?"
_TRUTHS = {"true": True, "false": False}


class CsvLayout(NamedTuple):
    dialect: dict[str, Any]
    """The options of `csv.reader`."""
    titles: int
    head: list[list[str]]
    """The header, and the first rows."""

    @property
    def faults(self) -> tuple[float, ...]:
        """The best one splits the first rows, and does so evenly, from the top, and into many cells."""
        header = self.head[0]
        misfits = sum(not _fits(row, header) for row in self.head) / len(self.head)
        return (1,) if len(header) == 1 else (0, misfits, self.titles, -len(header))


class DelimitedSource(TextFile):
    def _open(self) -> None:
        csv.field_size_limit(LONGEST_CELL)
        self._layout = self._find_layout()
        self._header, *head = self._layout.head
        self.separator = self._layout.dialect["delimiter"]
        if len(self._header) == 1 and ending(Path(self._file.path)) == ".txt" and not self._file.separator:
            raise ValueError(f"{self.path} has no columns. To label its lines, pass them as a list.")
        self._labels = [field.name for field in fields(pd.DataFrame(columns=column_names(self._header)))]
        self.decimal = self._file.decimal or self._find_decimal(head)
        vars(self).pop("_exact_types", None)

    def _count(self) -> int:
        return sum(1 for _ in self._rows())

    def _parts(self, labels: list[Hashable]) -> Iterator[pd.DataFrame]:
        """One list of cells, because a list for each row would keep the garbage collector busy."""
        rows = self._rows()
        width = len(self._header)
        is_first = True
        while (cells := list(chain.from_iterable(islice(rows, ROWS)))) or is_first:
            part = pd.DataFrame({place: cells[place::width] for place in range(width)}, dtype=str)
            yield part.set_axis(self._header, axis=1)
            is_first = False

    def _cells(self, part: pd.DataFrame, labels: list[Hashable], numbers: Ints) -> pd.DataFrame:
        return part.set_axis(self._labels, axis=1)[labels].set_axis(row_index(numbers))

    def _typed(self, cells: pd.DataFrame) -> pd.DataFrame:
        typed = {name: _typed(str(name), texts, self.decimal) for name, texts in cells.items()}
        return self._with_pictures_found(pd.DataFrame(typed))

    def _as_learned(self, cells: pd.DataFrame, encoders: Sequence[Encoder]) -> pd.DataFrame:
        read = {encoder.name: encoder.from_text(encoder.field.read(cells), self.decimal) for encoder in encoders}
        return self._with_pictures_found(pd.DataFrame(read, cells.index))

    def batches(self, encoders: Sequence[Encoder], *, whole: bool = True) -> Iterator[Batch]:
        for encoder in encoders:
            try:
                encoder.field.read(pd.DataFrame(columns=self._labels))
            except ValueError as error:
                raise ValueError(f"{error} The header of {self.path} was read as {self._header[:12]}.") from None
        return super().batches(encoders, whole=whole)

    def with_types(self, whole: pd.DataFrame) -> pd.DataFrame:
        """Numbers only where the whole column can be written back as it was, so that 00501 and 1.10 stay."""
        typed = whole.copy()
        for place, kind in enumerate(self._exact_types):
            typed.isetitem(place, _converted(whole.iloc[:, place], kind, self.decimal or "."))
        return typed.set_axis(self._labels, axis=1)

    @cached_property
    def _exact_types(self) -> list[str]:
        possible: list[list[str] | None] = [None] * len(self._header)
        for part in self._parts(self._labels):
            for place, earlier in enumerate(possible):
                if earlier != [] and (texts := set(part.iloc[:, place].tolist()) - {""}):
                    own = _exact_types(texts, self.decimal or ".")
                    possible[place] = own if earlier is None else [kind for kind in earlier if kind in own]
        return [kinds[0] if kinds else "text" for kinds in possible]

    def _rows(self) -> Iterator[list[str]]:
        return without_totals(self._below_the_header())

    def _below_the_header(self) -> Iterator[list[str]]:
        """Files that were joined end to end repeat their header."""
        header, layout = self._header, self._layout
        for line, row in islice(self._records(layout.dialect), layout.titles + 1, None):
            if len(row) != len(header) and not _fits(row, header):
                raise ValueError(
                    f"Cannot read line {line:,} of {self.path}: split at {self.separator!r} it has {len(row)} "
                    f"cells, but the header has {len(header)}."
                )
            if row != header or len(row) == 1:
                yield row if len(row) == len(header) else [*row, *[""] * len(header)][: len(header)]

    def _records(self, dialect: dict[str, Any]) -> Iterator[tuple[int, list[str]]]:
        """Those that are not empty, each with its line. A lone "" is how one column writes a missing cell."""
        with open_text(self._file, self.path) as text:
            reader = csv.reader(text, strict=True, **dialect)
            is_bare = dialect["quoting"] == csv.QUOTE_NONE
            try:
                for record in reader:
                    if record and (record[0].strip() or "".join(record).strip() or record == [""]):
                        yield reader.line_num, list(map(_unquoted, record)) if is_bare else record
            except csv.Error as error:
                raise ValueError(f"Cannot read line {reader.line_num:,} of {self.path}: {error}.") from None

    def _find_layout(self) -> CsvLayout:
        usual = SEPARATORS.get(ending(Path(self._file.path)), ",")
        layouts, errors = [], []
        for separator in self._file.separator or dict.fromkeys([usual, *",;\t|"]):
            try:
                layouts.append(self._layout_with(separator))
            except ValueError as error:
                errors.append(error)
        if errors and all(len(layout.head[0]) == 1 for layout in layouts):
            raise errors[0]
        return min(layouts, key=lambda layout: layout.faults)

    def _layout_with(self, separator: str, is_spaced: bool = False) -> CsvLayout:
        """Many programs write tabs with no thought of quotes, and people type a space after each comma."""
        quoting = csv.QUOTE_NONE if separator == "\t" and self._has_even_lines() else csv.QUOTE_MINIMAL
        dialect = {"delimiter": separator, "quoting": quoting, "skipinitialspace": is_spaced}
        if not (records := [record for _, record in islice(self._records(dialect), HEAD)]):
            raise ValueError(f"{self.path} is empty.")
        names = records[titles := header_place(records)][1:]
        if names and all(name.startswith(" ") for name in names) and not is_spaced:
            return self._layout_with(separator, is_spaced=True)
        return CsvLayout(dialect, titles, records[titles:])

    def _has_even_lines(self) -> bool:
        """Whether every line from the first with a tab has as many, so that no cell runs over several lines."""
        with open_text(self._file, self.path) as text:
            counts = (line.count("\t") for line in text if line.strip())
            first = next(filter(None, islice(counts, HEAD)), 0)
            return bool(first) and all(count == first for count in counts)

    def _find_decimal(self, rows: list[list[str]]) -> str | None:
        """Where commas separate cells and nothing says otherwise, it is a point."""
        columns = zip(self._labels, zip(*rows, strict=False), strict=False)
        # An export may have added its probabilities with another mark.
        own = (pd.Series(cells, dtype=object) for label, cells in columns if not str(label).endswith("probability"))
        return agreed_mark(own) or ("." if self.separator == "," else None)


def _fits(row: list[str], header: list[str]) -> bool:
    """Either may end in empty cells that the other lacks."""
    return not any(map(is_filled, [*row[len(header) :], *header[len(row) :]]))


def _unquoted(cell: str) -> str:
    found = _QUOTED.fullmatch(cell) if cell.startswith('"') else None
    return found[1].replace('""', '"') if found else cell


def _typed(name: str, texts: pd.Series, decimal: str | None) -> pd.Series:
    """Plain numbers and truths, as pandas would read them. Encoders read dates and amounts from their text."""
    if decimal == "." and texts.str.fullmatch(_PLAIN).all():  # as programs write them, which a cast reads
        return texts.mask(texts == "").astype("float64" if texts.str.contains("[.e]|^$").any() else "int64")
    distinct = pd.Series(texts.unique()[:PROBE], dtype=object)
    probe = distinct.str.strip()
    probe = probe[~is_blank(probe)]
    if len(distinct) < PROBE and len(probe) and probe.str.lower().isin(list(_TRUTHS)).all():
        return texts.str.strip().str.lower().map(_TRUTHS)
    has_unit_or_is_code = probe.str.contains(r"^0\d|[$€£¥₹%]").any()
    if not has_unit_or_is_code and (numbers := read_numbers(name, texts, decimal)) is not None:
        return numbers
    texts = texts.map(unguarded) if texts.str.contains("'", regex=False).any() else texts
    return texts.mask(texts == "")


def _exact_types(texts: set[str], decimal: str) -> list[str]:
    """The types from which all these texts can be written again, the plainest first."""
    numerals = [text.replace(decimal, ".") for text in texts if decimal == "." or "." not in text]
    if len(numerals) < len(texts):
        return []
    found = []
    with suppress(ValueError):
        if all(str(int(text)) == text and abs(int(text)) < 2**63 for text in numerals):
            found.append("integer")
    with suppress(ValueError):
        if all(text in (shortest := repr(float(text)), shortest.removesuffix(".0")) for text in numerals):
            found.append("float")
    places = len(numerals[0].partition(".")[2])
    fixed = re.compile(rf"-?(0|[1-9][0-9]{{0,17}})\.[0-9]{{{places}}}")
    if 0 < places <= 18 and all(map(fixed.fullmatch, numerals)):
        found.append(f"decimal {places}")
    return found


def _converted(texts: pd.Series, kind: str, decimal: str) -> Any:
    if kind == "text":
        return pd.array([text or None for text in texts.tolist()], dtype="string")
    number: Any = {"integer": int, "float": float}.get(kind, Decimal)
    numbers = [number(text.replace(decimal, ".")) if text else None for text in texts.tolist()]
    dtype: Any = {"integer": "Int64", "float": "float64"}.get(kind, "object")
    return pd.array(numbers, dtype=dtype)
