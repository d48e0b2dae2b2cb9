"""The ids of a table's rows, kept beside its journal, by which later rows are known to be new wherever they stand."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

import numpy as np

from ..frames import Field
from ..table import Table
from . import SOURCE_INDEX
from .hashes import row_ids


def ids_of(table: Table, key: Sequence[Field]) -> np.ndarray | None:
    """A hash of each row's key, or else of its named index. None if it has neither."""
    frame = table.frame.iloc[:, [table.fields.index(field) for field in key]]
    if key:
        return row_ids(frame.reset_index(drop=True))
    is_named = not {None, SOURCE_INDEX} & set(frame.index.names)
    return row_ids(frame) if is_named and frame.index.is_unique else None


def recall_ids(journal: Path | None) -> np.ndarray:
    with suppress(OSError):
        if journal:
            return np.fromfile(_file(journal), "<u8")
    return np.zeros(0, "<u8")


def keep_ids(journal: Path, ids: np.ndarray) -> None:
    with suppress(OSError):  # no answer depends on them
        ids.astype("<u8").tofile(partial := _file(journal).with_suffix(f".{uuid4().hex[:8]}"))
        partial.replace(_file(journal))


def _file(journal: Path) -> Path:
    return journal.with_name(f".{journal.name}.ids")
