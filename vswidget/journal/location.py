"""The file in which a table's answers are kept."""

import hashlib
import json
import re
import sys
from contextlib import suppress
from itertools import islice
from os import PathLike
from pathlib import Path

from ..table.table import INDEX_LEFTOVERS

FOLDER = "vswidget-labels"
DRIVE = Path("/content/drive")
"""Where Colab mounts Google Drive. It deletes everything else when the runtime ends."""
FIRST_LINES = 3  # the header, perhaps a job, and the columns


def find_journal(path: str | PathLike[str] | None, name: str | None, columns: list[str]) -> Path | None:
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
    exact = Path(automatic_folder(), f"{stem}-{_digest(sorted(names))}.jsonl")
    # The table may have gained columns since. Take the journal that knows the most of them and no others.
    earlier = {} if exact.exists() else {other: _first_columns(other) for other in namesakes(exact)}
    fitting = [other for other, known in earlier.items() if known and known <= names]
    return max(fitting, key=lambda other: len(earlier[other]), default=exact)


def automatic_folder() -> Path:
    on_drive = "google.colab" in sys.modules and (DRIVE / "MyDrive").is_dir() and will_be_deleted(Path.cwd())
    return DRIVE / "MyDrive" / FOLDER if on_drive else Path(FOLDER)


def will_be_deleted(path: Path) -> bool:
    drives = {"MyDrive", "My Drive", "Shareddrives", "Shared drives"}
    return "google.colab" in sys.modules and drives.isdisjoint(path.parts)


def namesakes(path: Path) -> list[Path]:
    """The automatic journals of the same name, made for tables with other columns."""
    pattern = f"{path.stem.rpartition('-')[0]}-{'[0-9a-f]' * 8}.jsonl"
    return [other for other in sorted(path.parent.glob(pattern)) if other != path] if path.parent.name == FOLDER else []


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:8]


def _first_columns(path: Path) -> set[str]:
    with suppress(OSError, ValueError, TypeError, AttributeError, StopIteration), path.open("rb") as file:
        lines = map(json.loads, islice(file, FIRST_LINES))
        return set(next(line["names"] for line in lines if line.get("op") == "columns")).difference(INDEX_LEFTOVERS)
    return set()
