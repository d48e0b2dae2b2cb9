"""A CSV file to score, a batch at a time. Its cells stay text, and only the model's copy of them is converted."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from ..encoders.encoder import Encoder
from ..frames import Field
from .source import Batch

ROWS = 65_536
"""Fewer than of Parquet, because each cell is a Python string."""
LONGEST_CELL = 2**30
"""The csv module's own limit is 131,072 characters, which one document can pass."""
INTEGER = r"0|-?[1-9][0-9]*"
FLOAT = r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?|-?inf"


def csv_batches(
    path: Path, encoders: Sequence[Encoder], separator: str = ",", encoding: str = "utf-8-sig"
) -> Iterator[Batch]:
    csv.field_size_limit(LONGEST_CELL)
    with path.expanduser().open(encoding=encoding, newline="") as file:
        reader = csv.reader(file, delimiter=separator, strict=True)
        try:
            records = filter(_is_row, reader)
            header, start = next(records, None), 0
            if header is None:
                raise ValueError(f"{path} is empty.")
            _check_header(path, header, [encoder.field for encoder in encoders], separator)
            while (rows := [_full(row, header) for row in islice(records, ROWS)]) or not start:
                whole = pd.DataFrame(rows, columns=header, dtype=object)
                frame = _as_learned(whole, encoders).set_axis(pd.RangeIndex(start, start + len(rows)))
                yield Batch(whole, frame, np.full(len(rows), -1))
                start += ROWS
        except csv.Error as error:
            raise ValueError(f"Cannot read line {reader.line_num:,} of {path}: {error}.") from None
        except UnicodeError as error:
            raise ValueError(
                f"{path} is not {encoding.removesuffix('-sig')} text. Name its encoding. ({error})"
            ) from None


def with_types(whole: pd.DataFrame) -> pd.DataFrame:
    """For a format that has types: numbers where nothing is lost by it, so that 00501 stays text."""
    columns = [_numbers(texts.mask(texts == "")) for _, texts in whole.items()]
    return pd.concat(columns, axis=1)


def _check_header(path: Path, header: list[str], fields: Sequence[Field], separator: str) -> None:
    for field in fields:
        try:
            field.read(pd.DataFrame(columns=header))
        except ValueError as error:
            hint = f"The first line of {path} must name the columns, separated by {separator!r}."
            if len(header) == 1:
                hint += " For another separator, give the command --separator, or read the file with pandas."
            raise ValueError(f"{error} {hint}") from None


def _is_row(record: list[str]) -> bool:
    """Not a blank line. A lone "" is how a table of one column writes a missing cell."""
    return len(record) > 1 or (bool(record) and not record[0].isspace())


def _full(row: list[str], header: list[str]) -> list[str]:
    if len(row) != len(header):
        raise csv.Error(f"it has {len(row)} cells, but the header has {len(header)}")
    return row


def _numbers(texts: pd.Series) -> pd.Series:
    known = pd.Series(texts.dropna().unique(), dtype=object)
    if known.empty:
        return pd.Series(None, texts.index, object, texts.name)
    if known.str.fullmatch(INTEGER).all():
        with suppress(OverflowError):
            values = texts.where(texts.notna(), "0").to_numpy(object).astype(np.int64)
            return pd.Series(pd.arrays.IntegerArray(values, texts.isna().to_numpy()), texts.index, name=texts.name)
        return texts
    return texts.astype(float) if known.str.fullmatch(FLOAT).all() else texts


def _as_learned(whole: pd.DataFrame, encoders: Sequence[Encoder]) -> pd.DataFrame:
    """The model's columns, as they were before something wrote them as text."""
    return pd.DataFrame({encoder.name: encoder.from_text(encoder.field.read(whole), ".") for encoder in encoders})
