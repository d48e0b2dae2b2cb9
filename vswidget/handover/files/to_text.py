"""CSV and JSON Lines, which hold every cell in full."""

import json
from collections.abc import Iterable
from math import isfinite, isnan
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ...table.encoders.formats import guarded
from .cells import Scored, as_text, joined, listed, plain, portable


def write_csv(batches: Iterable[Scored], path: Path, separator: str, decimal: str) -> None:
    """No spreadsheet finds a formula in it."""
    # Excel takes a file for UTF-8 only if it starts with the byte-order mark.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        for number, (table, added) in enumerate(batches):
            columns = joined(table, added)
            frame = pd.DataFrame({name: _written(series) for name, series in columns.items()})
            header = [guarded(name) for name in columns] if number == 0 else False
            # With CRLF as the terminator, a lone carriage return in a cell is quoted too.
            frame.to_csv(file, sep=separator, decimal=decimal, header=header, index=False, lineterminator="\r\n")


def _written(series: pd.Series) -> pd.Series:
    if series.dtype.kind in "biufcmM":
        return series
    if isinstance(series.dtype, pd.CategoricalDtype):
        texts = np.array([*(guarded(as_text(value)) for value in series.cat.categories), None], object)
        return pd.Series(texts[series.cat.codes], dtype=object)
    return pd.Series([None if cell is None else guarded(as_text(cell)) for cell in listed(series)], dtype=object)


def write_json_lines(batches: Iterable[Scored], path: Path) -> None:
    """What JSON has no type for becomes text."""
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
