"""An object for each row. What JSON has no type for becomes text."""

import json
from collections.abc import Iterable
from math import isfinite, isnan
from pathlib import Path
from typing import Any

from .cells import Scored, as_text, joined, listed, plain, portable


def write_json_lines(batches: Iterable[Scored], path: Path) -> None:
    # A lone surrogate is written as the escape that JSON has for it.
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
        for whole, added in batches:
            columns = joined(whole, added)
            for row in zip(*map(listed, columns.values()), strict=True):
                record = {name: _finite(plain(portable(cell))) for name, cell in zip(columns, row, strict=True)}
                file.write(json.dumps(record, ensure_ascii=False, default=as_text) + "\n")


def _finite(cell: Any) -> Any:
    if isinstance(cell, dict):
        return {key: _finite(value) for key, value in cell.items()}
    if isinstance(cell, list):
        return [_finite(value) for value in cell]
    if isinstance(cell, float) and not isfinite(cell):
        return None if isnan(cell) else str(cell)
    return cell
