"""Rows that one answer covers: identical ones, and copies of a text that differ only in how it was typed."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from ..engine.arrays import Ints
from ..engine.caching import cached_property
from .cells import literal
from .encoders.encoder import Encoder
from .encoders.text import SENTENCE, TextEncoder, count_words
from .frames import Field

MOST_COPIES = 10  # of one text, as from several databases; with more it is a stock phrase, and says nothing of a row
_TYPING = re.compile(r"""(?<!\d)[.,]|[.,](?!\d)|[:;](?=\s|$)|["'‘’“”\[\]]|(?<=[^\W\d])[-‐–—](?=[^\W\d])""")
"""Marks in which copies differ, and which carry no meaning as those of 1.5, -3 or :( do."""


class Duplicates:
    """Rows that share a text of their own are duplicates if the model reads them alike, whatever their other columns,
    such as the database that a paper came from. Any others must be alike in every column."""

    def __init__(self, content: Mapping[Field, pd.Series], modelled: Mapping[Encoder, pd.Series]) -> None:
        self._content, self._modelled = content, modelled

    def of(self, positions: Ints) -> dict[int, Ints]:
        """For each of these rows that has any, its duplicates."""
        if not len(positions):
            return {}
        members, starts = self._members
        found = {}
        for position in positions[self.groups[positions] >= 0].tolist():
            rows = members[starts[self.groups[position]] : starts[self.groups[position] + 1]]
            found[position] = rows[rows != position]
        return found

    @cached_property
    def groups(self) -> Ints:
        """Each row's group, or -1 for a row that has no duplicate."""
        modelled = {column.field: series for column, series in self._modelled.items()}
        rows = np.arange(len(next(iter(self._content.values()), ())))
        has_own_text = np.zeros(len(rows), bool)
        for column, series in self._modelled.items():
            if column.prose:
                codes, texts = pd.factorize(_plain_texts(column.prose, series))
                is_own = (np.bincount(codes) <= MOST_COPIES) & [count_words(text[:200]) >= SENTENCE for text in texts]
                modelled[column.field] = pd.Series(codes)
                has_own_text |= is_own[codes]
        groups = np.full(len(rows), -1, np.int32)
        for part, columns in ((rows[has_own_text], modelled), (rows[~has_own_text], {**self._content, **modelled})):
            alike, numbers = _alike(part, columns.values())
            groups[alike] = numbers + groups.max(initial=-1) + 1
        return groups

    @cached_property
    def _members(self) -> tuple[Ints, Ints]:
        """The rows in order of their groups, and where each group starts among them."""
        rows = np.flatnonzero(self.groups >= 0)
        groups = self.groups[rows]
        return rows[np.argsort(groups, kind="stable")], np.append(0, np.cumsum(np.bincount(groups)))


def _alike(rows: Ints, columns: Iterable[pd.Series]) -> tuple[Ints, Ints]:
    """Those of these rows that equal another, and the number of each one's group."""
    groups = np.zeros(len(rows), int)
    # Floats tell most rows apart, and at the least cost. Only the rows still alike meet the next column.
    for series in sorted(columns, key=lambda series: series.dtype.kind != "f"):
        if not len(rows):
            break
        groups = pd.factorize(groups * (len(rows) + 1) + _codes(series.iloc[rows]) + 1)[0]
        alike = np.bincount(groups)[groups] > 1
        rows, groups = rows[alike], groups[alike]
    return rows, pd.factorize(groups)[0]


def _plain_texts(column: TextEncoder, series: pd.Series) -> np.ndarray:
    cells: Sequence[Any] = series.tolist()
    texts = ("" if gap else column.as_prose(cell) for cell, gap in zip(cells, series.isna().tolist(), strict=True))
    return np.array([" ".join(_TYPING.sub(" ", normalize("NFKC", text).casefold()).split()) for text in texts], object)


def _codes(series: pd.Series) -> Ints:
    if series.dtype.kind not in "OU":
        return np.asarray(pd.factorize(series)[0])
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(_content(value), len(numbers)) for value in series.tolist()], int)


def _content(value: Any) -> Hashable:
    if isinstance(value, str):
        return value.strip() or None
    return value.tobytes() if isinstance(value, np.ndarray) and value.dtype != object else literal(value)
