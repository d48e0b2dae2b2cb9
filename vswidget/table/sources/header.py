"""Where the table starts and ends in a sheet or a text file, which may have a title above it and totals below."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

from ..encoders.formats import unguarded

HEAD = 1_000  # rows, from which a file's layout is told
_NUMBER = re.compile(r"[$€£+-]{0,2}[\d.,\s]*\d ?[%€]?")
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|totale|totaal):?", re.IGNORECASE)

Row = TypeVar("Row", bound=Sequence[Any])


def is_filled(cell: Any) -> bool:
    return bool(cell.strip()) if isinstance(cell, str) else cell is not None


def header_place(rows: Sequence[Sequence[Any]]) -> int:
    """Among rows that are not empty. A title reaches at most halfway across the table."""
    spans = [[place for place, cell in enumerate(row) if is_filled(cell)] or [0] for row in rows]
    margin = min(span[0] for span in spans)
    widths = [span[-1] + 1 - margin for span in spans]
    usual = max(Counter(widths).items(), key=lambda item: (item[1], item[0]))[0]
    place = next(place for place, width in enumerate(widths) if width > usual // 2)
    # If what follows looks like data, the short line was the header, and the rows do not fit it.
    return 0 if all(map(_is_number, filter(is_filled, rows[place]))) else place


def without_totals(rows: Iterable[Row]) -> Iterator[Row]:
    before = last = None
    for row in rows:
        if last is not None:
            yield last
        before, last = last, row
    if last is not None and not (before and _is_total(last, before)):
        yield last


def _is_total(row: Sequence[Any], before: Sequence[Any]) -> bool:
    """It says so, and could not be a row like the one before, as a company called Total could."""
    words = [place for place, cell in enumerate(row) if is_filled(cell) and not _is_number(cell)]
    if len(words) != 1 or not _TOTAL.fullmatch(str(row[words[0]]).strip()):
        return False
    texts_before = [place for place, cell in enumerate(before) if is_filled(cell) and not _is_number(cell)]
    return _is_number(before[words[0]]) or any(not is_filled(row[place]) for place in texts_before)


def _is_number(cell: Any) -> bool:
    return bool(_NUMBER.fullmatch(str(cell).strip()))


def column_names(header: Sequence[Any]) -> list[str]:
    """As pandas names a column that has no name."""
    return [unguarded(str(name)).strip() if is_filled(name) else f"Unnamed: {n}" for n, name in enumerate(header)]
