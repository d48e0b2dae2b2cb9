"""Hints as the journal keeps them. docs/journal.md describes the four forms."""

from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

import numpy as np
import pandas as pd

from ...handover.rules.rule import Rule, readable
from ...journal.lines import Name
from ...table import capacity
from ...table.frames import Field
from ...table.table import Table
from ..named.names import name_of

EXAMPLE = '{"my guess": "price <= 150", "last year": old_labels}'
OCCURRENCE = np.uint64(0x9E3779B97F4A7C15)  # spreads identical rows apart; any odd number with mixed bits would do


class SavedHint(TypedDict, total=False):
    rule: str
    label: Name | list[Name]
    """What the rule suggests where it holds. It then says nothing elsewhere."""
    column: str
    function: str
    """Only its name."""
    by: list[str]
    """The columns that `rows` were hashed from."""
    rows: str
    values: str
    """For each of `rows`, a number or, with `labels`, a place among them."""
    labels: list[Name | list[Name]]


def check_names(given: Any) -> None:
    if not isinstance(given, Mapping) or not all(isinstance(name, str) and name.strip() for name in given):
        raise TypeError(f"hints= takes a dict that gives each hint a name, such as {EXAMPLE}.")
    for name in given:
        capacity.check(len(name), capacity.MAX_CLASS_NAME, "letters in a hint's name", "Shorten it.")


def saved_hint(given: Any, table: Table, key: Sequence[Field], columns: Sequence[str]) -> SavedHint:
    """`columns` are all of the source's, loaded or not."""
    given = readable(given) if isinstance(given, Rule) else given
    if isinstance(given, str):
        return {"column": given} if given in columns else {"rule": given}
    if isinstance(given, tuple) and len(given) == 2 and isinstance(given[0], str):
        return {"rule": given[0], "label": _plain(given[1])}
    if callable(given):
        return {"function": getattr(given, "__name__", "function")}
    cells = aligned(given, table)
    for field in table.fields:  # the table's own column, which the model must then not learn from
        if field.label == cells.name and cells.equals(table.series[field].reset_index(drop=True)):
            return {"column": field.name}
    return _by_row(cells, table, key or table.content)


def aligned(given: Any, table: Table) -> pd.Series:
    """A cell for each row, by position. A Series goes by its index, and anything else by its order."""
    index = table.frame.index
    if isinstance(given, Mapping):
        given = pd.Series(given)
    if isinstance(given, pd.DataFrame):
        given = _as_labels(given)
    if getattr(given, "ndim", 1) != 1 or not pd.api.types.is_list_like(given):
        raise TypeError(
            "A hint is a rule, a (rule, label), a column's name, a function, or a Series with a label or a "
            f"probability for each row, not {type(given).__name__}."
        )
    if not isinstance(given, pd.Series):
        if len(given) != len(index):
            raise ValueError(f"It has {len(given):,} values for {len(index):,} rows. Give a Series with an index.")
        return pd.Series(given if isinstance(given, np.ndarray) else list(given))
    if not given.index.equals(index):
        if not (given.index.is_unique and index.is_unique):
            raise ValueError("Its index is not the table's, and labels repeat, so its rows cannot be told apart.")
        if len(given) and not given.index.isin(index).any():
            raise ValueError(f"None of its index labels, such as {given.index[0]!r}, is in the table's index.")
        given = given.reindex(index)
    return pd.Series(given.reset_index(drop=True))


def cells_of(saved: SavedHint, table: Table, fields: Sequence[Field]) -> pd.Series:
    """Each value goes to the row that it was given for, however the table has been sorted or has grown."""
    rows = np.frombuffer(b64decode(saved["rows"]), "<u8")
    values = np.frombuffer(b64decode(saved["values"]), "<f4")
    found = pd.Series(values, rows).reindex(_hashes(table, fields)).reset_index(drop=True).astype(float)
    return found.map(dict(enumerate(saved["labels"]))) if "labels" in saved else found


def distinct(cells: pd.Series) -> tuple[np.ndarray, list[Any]]:
    """Each cell's place among the distinct ones, or -1 for a blank. A cell may be a list of tags."""
    if cells.dtype == object:
        cells = cells.map(lambda cell: tuple(cell) if pd.api.types.is_list_like(cell) else cell)
    codes, values = pd.factorize(cells)
    return codes, [list(value) if isinstance(value, tuple) else value for value in values.tolist()]


def _as_labels(frame: pd.DataFrame) -> pd.Series:
    """From a column for each class or tag, as `predict_proba` gives them: the likeliest class, or the likely tags."""
    if frame.shape[1] == 1:
        return frame.iloc[:, 0]
    if not all(dtype.kind in "biuf" for dtype in frame.dtypes):
        raise TypeError("A table as a hint has a column for each class or tag, with True and False or probabilities.")
    chances = frame.dropna(how="all").astype(float).fillna(0)
    if np.allclose(chances.sum(axis=1), 1, atol=0.02):
        return pd.Series(chances.idxmax(axis=1))
    return pd.Series([frame.columns[row > 0.5].tolist() for row in chances.to_numpy()], chances.index, object)


def _by_row(cells: pd.Series, table: Table, fields: Sequence[Field]) -> SavedHint:
    hashes = _hashes(table, fields)
    order = np.argsort(hashes)
    order = order[(cells.notna() & cells.astype(object).ne("")).to_numpy(bool)[order]]
    saved: SavedHint = {"by": [field.name for field in fields], "rows": _as_text(hashes[order], "<u8")}
    if pd.api.types.is_float_dtype(cells) and cells.dropna().between(0, 1).all():
        return saved | {"values": _as_text(cells.to_numpy(float, na_value=np.nan)[order], "<f4")}
    codes, labels = distinct(cells.iloc[order])
    return saved | {"values": _as_text(codes, "<f4"), "labels": list(map(_plain, labels))}


def _hashes(table: Table, fields: Sequence[Field]) -> np.ndarray:
    """Of the cells as numbers or as text, so that a colleague's copy may have other types."""
    columns = (table.series[field].reset_index(drop=True) for field in fields)
    plain = [cells.astype(float) if cells.dtype.kind in "iuf" else cells.astype(str).fillna("") for cells in columns]
    hashes = pd.util.hash_pandas_object(pd.concat(plain, axis=1), index=False)
    return np.asarray(hashes.to_numpy() + OCCURRENCE * hashes.groupby(hashes).cumcount().to_numpy(np.uint64))


def _as_text(values: np.ndarray, dtype: str) -> str:
    return b64encode(values.astype(dtype).tobytes()).decode()


def _plain(label: Any) -> Name | list[Name]:
    return list(map(name_of, label)) if pd.api.types.is_list_like(label) else name_of(label)
