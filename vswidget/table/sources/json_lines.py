"""A JSON Lines file, with an object on each line and a column for each key. One array of objects will do too."""

import json
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from ...engine.arrays import Ints
from ..encoders.encoder import Encoder
from ..frames import inferred
from .file import open_text
from .scanned import row_index
from .text_file import TextFile

ROWS = 16_384  # each may be a whole document


class JsonLinesSource(TextFile):
    """A key that a line lacks is a missing cell."""

    def _open(self) -> None:
        if is_journal(self.path):
            raise ValueError(f"{self.path} is a journal of answers, not a table. Give it as path=, beside its table.")
        keys: dict[Hashable, Any] = {}
        self._counted = 0
        for record in self._records():
            keys |= record
            self._counted += 1
        if not keys:
            raise ValueError(f"{self.path} is empty.")
        self._labels = list(keys)

    def _parts(self, labels: list[Hashable]) -> Iterator[pd.DataFrame]:
        records = self._records()
        while part := list(islice(records, ROWS)):
            yield pd.DataFrame({key: pd.Series([r.get(key) for r in part], dtype=object) for key in self._labels})

    def _cells(self, part: pd.DataFrame, labels: list[Hashable], numbers: Ints) -> pd.DataFrame:
        return part[labels].set_axis(row_index(numbers))

    def _typed(self, cells: pd.DataFrame) -> pd.DataFrame:
        typed = {name: inferred(column) for name, column in cells.items()}
        return self._with_pictures_found(pd.DataFrame(typed, cells.index))

    def _as_learned(self, cells: pd.DataFrame, encoders: Sequence[Encoder]) -> pd.DataFrame:
        return self._typed(cells)

    def _records(self) -> Iterator[dict[Hashable, Any]]:
        for place, record in self._values():
            if not isinstance(record, dict):
                raise ValueError(f'{place} of {self.path} is not an object, such as {{"text": "…"}}.')
            if record:
                yield record

    def _values(self) -> Iterator[tuple[str, Any]]:
        """Each with where it is. A file that is one array has to be read whole."""
        with open_text(self._file, self.path) as text:
            for number, line in enumerate(text, 1):
                try:
                    if number == 1 and line.lstrip().startswith("["):
                        yield from ((f"Item {n:,}", item) for n, item in enumerate(json.loads(line + text.read()), 1))
                    elif line.strip():
                        yield f"Line {number:,}", json.loads(line)
                except (json.JSONDecodeError, RecursionError) as error:
                    raise ValueError(f"Line {number:,} of {self.path} is not valid JSON by itself: {error}.") from None


def is_journal(path: Path) -> bool:
    with path.open("rb") as file:
        return b'"format": "vswidget-journal"' in file.readline(200)
