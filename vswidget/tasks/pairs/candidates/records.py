"""One table of records, in an order that does not depend on how it was sorted."""

import re
from collections.abc import Hashable, Sequence
from typing import Any
from unicodedata import combining, normalize

import numpy as np
import pandas as pd

from ....engine.arrays import Floats
from ....engine.caching import cached_property
from ....table.display import format_value, shorten
from ....table.encoders.text import as_prose
from ....table.frames import Field, find_fields
from ....table.sources import open_source

MAX_RECORDS = 1_000_000  # each has several candidates, and all of those are held in memory
READ = 2_000  # characters of a cell that are compared
SUMMARY = 100  # characters by which a record is listed
_JOINING = re.compile(r"(?<=\w)[-/'’_](?=\w)|(?<=\d)[.,](?=\d)")
_OTHER = re.compile(r"[^\w\u0900-\u0dff]+")  # the vowel signs of Indic scripts are not \w


class Records:
    def __init__(self, given: Any, side: str, key: Any) -> None:
        self.source = open_source(given)
        table = self.source.table(None, [], MAX_RECORDS)
        if self.source.is_sampled or len(table) > MAX_RECORDS:
            raise ValueError(f"The {side} table is past the limit of {MAX_RECORDS:,} rows. Link it a part at a time.")
        if not len(table) or not table.fields:
            raise ValueError(f"The {side} table is empty.")
        if not table.frame.index.is_unique:
            raise ValueError(
                f"Pairs go by index labels, and those of the {side} table repeat. Call reset_index() on it."
            )
        self.table = table
        self.key = [] if key is None else find_fields(table.frame, key)
        self._texts: dict[Field, pd.Series] = {}
        self._plain: dict[tuple[str, ...], pd.Series] = {}
        self._quantities: dict[tuple[str, str], tuple[Floats, float]] = {}
        ids = self._ids(side)
        self.order = np.argsort(ids)
        """For each record, its position in the table. Records go by their number here."""
        self.ids = ids[self.order]
        self.labels = table.frame.index.to_flat_index()[self.order]

    def __len__(self) -> int:
        return len(self.order)

    @cached_property
    def fields(self) -> dict[str, Field]:
        """By name, those that hold words, numbers or dates."""
        readable = (field for field in self.table.content if self.table.kind(field) not in ("vector", "picture"))
        return {field.name: field for field in readable}

    def number_of(self, label: Hashable) -> int | None:
        """The record that has this index label."""
        found = self.labels.get_loc(label) if label in self.labels else None
        return int(found) if isinstance(found, int | np.integer) else None

    def shown(self, names: Sequence[str], record: int) -> str:
        """As it was written."""
        return " ".join(filter(None, (self._text(self.fields[name]).iloc[self.order[record]] for name in names)))

    def plain(self, names: Sequence[str]) -> pd.Series:
        """Lower-case words without accents or punctuation. "PS-LX 3.5" is "pslx 35"."""
        if (key := tuple(names)) not in self._plain:
            codes, distinct = pd.factorize(self.written(names))
            self._plain[key] = pd.Series(
                np.array([plain(text[:READ]) for text in distinct], object)[codes], dtype=object
            )
        return self._plain[key]

    def written(self, names: Sequence[str]) -> pd.Series:
        if not names:
            return pd.Series([""] * len(self), dtype=object)
        return self._joined([self.fields[name] for name in names], " ").iloc[self.order]

    def quantities(self, name: str, kind: str) -> tuple[Floats, float]:
        """Numbers, or dates in days, and the share of the filled cells that are of that kind."""
        if (name, kind) not in self._quantities:
            self._quantities[name, kind] = self._parsed(name, kind)
        return self._quantities[name, kind]

    def _parsed(self, name: str, kind: str) -> tuple[Floats, float]:
        field, table = self.fields[name], self.table
        if table.kind(field) == kind:
            distinct, codes = np.unique(table.values(column := table.column(field)), return_inverse=True)
            cells = pd.Series([column.decode(value) for value in distinct], dtype=object).iloc[codes]
        else:
            cells = self._text(field).replace("", None)
        if kind == "date":
            days = pd.to_datetime(cells, errors="coerce", utc=True, format="mixed") - pd.Timestamp(0, tz="UTC")
            values = (days / pd.Timedelta(days=1)).to_numpy(float, na_value=np.nan)
        else:
            values = pd.to_numeric(cells, errors="coerce").to_numpy(float, na_value=np.nan)
        values = np.where(np.isfinite(values), values, np.nan)
        return values[self.order], (np.isfinite(values).sum() + 1e-9) / (cells.notna().sum() + 1e-9)

    @cached_property
    def summaries(self) -> pd.Categorical:
        texts = self._joined(list(self.fields.values()), " · ").iloc[self.order]
        codes, distinct = pd.factorize(np.array([shorten(text, SUMMARY) for text in texts], object))
        return pd.Categorical.from_codes(codes, pd.Index(distinct, dtype=object))

    def _joined(self, fields: Sequence[Field], between: str) -> pd.Series:
        if len(fields) == 1:
            return self._text(fields[0])
        rows = zip(*(self._text(field).tolist() for field in fields), strict=True)
        return pd.Series([between.join(filter(None, row)) for row in rows], dtype=object)

    def _text(self, field: Field) -> pd.Series:
        """In the table's order, and empty where a cell is missing."""
        if field not in self._texts:
            series = self.table.series[field]
            cells = zip(series.tolist(), series.isna().tolist(), strict=True)
            self._texts[field] = pd.Series(["" if gap else _as_text(cell) for cell, gap in cells], dtype=object)
        return self._texts[field]

    def _ids(self, side: str) -> np.ndarray:
        """From the key or else from the content, in 53 bits, which any reader of JSON keeps."""
        if not self.fields:
            raise ValueError(f"The {side} table has no column of words, numbers or dates to compare.")
        fields = sorted(self.key or self.fields.values(), key=lambda field: field.name)
        texts = self._joined(fields, "\x1f").str.encode("utf-8", "replace")
        hashes = pd.util.hash_pandas_object(texts, index=False)
        if self.key and hashes.duplicated().any():
            twice = texts[hashes.duplicated()].iloc[0].decode()
            raise ValueError(f"key= must tell the {side} table's rows apart, but {twice!r} is there twice.")
        copies = pd.DataFrame({"hash": hashes, "copy": hashes.groupby(hashes).cumcount()})
        return (pd.util.hash_pandas_object(copies, index=False).to_numpy() >> np.uint64(11)).astype(np.int64)


def plain(text: str) -> str:
    if not text.isascii():
        letters = (letter for letter in normalize("NFKD", text) if not (combining(letter) and letter < "\u0370"))
        text = normalize("NFC", "".join(letters))
    return _OTHER.sub(" ", _JOINING.sub("", text.casefold())).strip()


def _as_text(cell: Any) -> str:
    """1999 and 1999.0 are alike, as a gap in a column makes one of the other."""
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, str | int) or pd.api.types.is_list_like(cell):
        return as_prose(cell)
    return format_value(cell) or ""
