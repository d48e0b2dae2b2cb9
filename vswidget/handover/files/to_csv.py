"""CSV that holds every cell in full, and in which no spreadsheet finds a formula."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from ...table.encoders.formats import guarded
from .cells import Scored, as_text, joined, listed


def write_csv(batches: Iterable[Scored], path: Path, separator: str, decimal: str) -> None:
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
