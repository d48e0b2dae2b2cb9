"""Opening a session: finding its journal, and checking its key."""

import hashlib
import json
import re
from contextlib import suppress
from os import PathLike
from pathlib import Path

import pandas as pd

from ..table.frames import Field
from ..table.table import INDEX_LEFTOVERS, Table
from .events import JournalError
from .ledger import Ledger, read_ledger

FOLDER = "vswidget-labels"


def journal_path(path: str | PathLike[str] | None, name: str | None, columns: list[str]) -> Path | None:
    if path != "auto":
        if name is not None:
            raise ValueError('name= only helps to name the journal when path="auto".')
        if path is not None and Path(path).is_dir():
            raise IsADirectoryError(f"path= must name a file, but {path} is a folder.")
        return None if path is None else Path(path)
    names = set(columns).difference(INDEX_LEFTOVERS)
    stem = "labels" if name is None else re.sub(r"[^\w-]+", "-", name).strip("-")[:40].lower()
    if name is not None and stem != name:
        stem += "-" + _digest(name)[:4]  # "a/b" and "A b" are different jobs
    exact = Path(FOLDER, f"{stem}-{_digest(sorted(names))}.jsonl")
    if exact.exists():
        return exact
    # The table may have gained columns since. Take the journal that knows the most of them and no others.
    earlier = {}
    for other, ledger in namesakes(exact).items():
        first = set(next(iter(ledger.rows.values())).cells if ledger.rows else ()).difference(INDEX_LEFTOVERS)
        if first and first <= names:
            earlier[other] = len(first)
    return max(earlier, key=earlier.__getitem__, default=exact)


def namesakes(path: Path) -> dict[Path, Ledger]:
    """The readable journals that were given the same name as this automatic one, for any table."""
    found = {}
    for other in sorted(path.parent.glob(f"{path.stem.rpartition('-')[0]}-{'[0-9a-f]' * 8}.jsonl")):
        with suppress(JournalError, OSError):
            found[other] = read_ledger(other)
    return found


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:8]


def check_key(table: Table, key: list[Field]) -> None:
    if key:
        ids = pd.DataFrame({field.name: table.series[field].array for field in key})
        if (repeated := ids.duplicated()).any():
            raise ValueError(f"key= must tell rows apart, but {ids[repeated].iloc[0].to_dict()} is there twice.")
