"""CSV that holds every cell in full, and in which no spreadsheet finds a formula."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from ...table.frames import arrow_frame
from .cells import as_text
from .joining import Scored, joined

_NUMBER = r"[+-](?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
FORMULA = re.compile(rf'^(?=[\t\r])|(?:^|(?<=[;\t\r\n]))(?=[ "]*[=+\-@])(?!{_NUMBER}(?:$|[;\t\r\n]))')
"""Where a formula could start. A spreadsheet that splits on semicolons or tabs ignores the quotes around a cell."""


def write_csv(batches: Iterable[Scored], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        for number, (table, added) in enumerate(batches):
            columns = joined(table if isinstance(table, pd.DataFrame) else arrow_frame(table), added)
            frame = pd.DataFrame({name: _written(series) for name, series in columns.items()})
            header = [_inert(name) for name in columns] if number == 0 else False
            # With CRLF as the terminator, a lone carriage return in a cell is quoted too.
            frame.to_csv(file, header=header, index=False, lineterminator="\r\n")


def _written(series: pd.Series) -> pd.Series:
    if series.dtype.kind in "biufcmM":
        return series
    if isinstance(series.dtype, pd.CategoricalDtype):
        texts = np.array([*(_inert(as_text(value)) for value in series.cat.categories), None], object)
        return pd.Series(texts[series.cat.codes], dtype=object)
    # Arrow's own conversion to objects would send the integers in a list through floats.
    cells = series.array.__arrow_array__().to_pylist() if isinstance(series.dtype, pd.ArrowDtype) else series.tolist()
    pairs = zip(cells, series.isna().tolist(), strict=True)
    return pd.Series([None if missing else _inert(as_text(cell)) for cell, missing in pairs], dtype=object)


def _inert(text: str) -> str:
    return FORMULA.sub("'", text)
