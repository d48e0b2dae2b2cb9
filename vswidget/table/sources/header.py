"""Where the table starts in a sheet or a text file, which may have a title above it."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from ..encoders.formats import unguarded

HEAD = 1_000  # rows, from which a file's layout is told
_NUMBER = re.compile(r"[+-]?[\d.,]*\d")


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
    numbers = sum(bool(_NUMBER.fullmatch(str(cell).strip())) for cell in rows[place])
    return 0 if 2 * numbers >= len(spans[place]) else place


def column_names(header: Sequence[Any]) -> list[str]:
    """As pandas names a column that has no name."""
    return [unguarded(str(name)).strip() if is_filled(name) else f"Unnamed: {n}" for n, name in enumerate(header)]
