"""Opening a session: finding its journal, and checking its key."""

import hashlib
import json
import re
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import pandas as pd

from ..table.frames import Field
from ..table.table import INDEX_LEFTOVERS, Table
from .format import JournalError
from .state import read_state

FOLDER = "vswidget-labels"


@dataclass(frozen=True)
class Namesake:
    """An automatic journal with the same name as a new one, made for a table with other columns."""

    path: Path
    columns: set[str]
    rows: int
    questions: dict[str, list[str]]
    """Empty if nothing has been answered or skipped."""


def find_journal(
    path: str | PathLike[str] | None, name: str | None, columns: list[str]
) -> tuple[Path | None, list[Namesake]]:
    """The journal to open and, if it is a new one, its namesakes."""
    if path != "auto":
        if name is not None:
            raise ValueError('name= only helps to name the journal when path="auto".')
        if path is not None and Path(path).is_dir():
            raise IsADirectoryError(f"path= must name a file, but {path} is a folder.")
        return (None, []) if path is None else (Path(path), _namesakes(Path(path).expanduser()))
    names = set(columns).difference(INDEX_LEFTOVERS)
    stem = "labels" if name is None else re.sub(r"[^\w-]+", "-", name).strip("-")[:40].lower()
    if name is not None and stem != name:
        stem += "-" + _digest(name)[:4]  # "a/b" and "A b" are different jobs
    exact = Path(FOLDER, f"{stem}-{_digest(sorted(names))}.jsonl")
    namesakes = _namesakes(exact)
    # The table may have gained columns since. Take the journal that knows the most of them and no others.
    if earlier := [other for other in namesakes if other.columns and other.columns <= names]:
        return max(earlier, key=lambda other: len(other.columns)).path, []
    return exact, namesakes


def _namesakes(path: Path) -> list[Namesake]:
    if path.parent.name != FOLDER or path.exists():
        return []
    found = []
    for other in sorted(path.parent.glob(f"{path.stem.rpartition('-')[0]}-{'[0-9a-f]' * 8}.jsonl")):
        with suppress(JournalError, OSError):
            state = read_state(other)
            columns = set(next(iter(state.rows.values())).cells if state.rows else ()).difference(INDEX_LEFTOVERS)
            questions = state.questions["columns"] if state.active and state.questions else {}
            found.append(Namesake(other, columns, len(state.histories), questions))
    return found


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:8]


def check_key(table: Table, key: list[Field]) -> None:
    if key:
        ids = pd.DataFrame({field.name: table.series[field].array for field in key})
        if (repeated := ids.duplicated()).any():
            raise ValueError(f"key= must tell rows apart, but {ids[repeated].iloc[0].to_dict()} is there twice.")
