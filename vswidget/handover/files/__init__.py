"""Writing a table in the format that its name asks for, so that an interruption leaves no half of it."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeAlias
from uuid import uuid4

from ...table.sources.folder import FolderSource
from ...table.sources.json_lines import is_journal
from ...table.sources.source import Source
from .cells import Scored, typed
from .to_database import NewTable, new_table
from .to_excel import write_excel
from .to_folder import write_folder
from .to_parquet import write_parquet
from .to_ris import write_ris
from .to_text import write_csv, write_json_lines

_WRITERS = {".parquet": write_parquet, ".xlsx": write_excel, ".jsonl": write_json_lines}
"""Of the formats that have types."""
ENDINGS = (".csv", ".tsv", *_WRITERS, ".ris")
Target: TypeAlias = Path | NewTable
"""Where an export goes."""


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` at the end. A link stays a link, and permissions stay."""
    _check_folder(path)
    if (path := path.resolve()).is_dir():
        raise IsADirectoryError(f"{path} is a folder. Name a file.")
    if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        raise PermissionError(f"{path} cannot be written to. Name another file.")
    if path.exists() and is_journal(path):
        raise ValueError(f"{path} is a journal of answers, and is not replaced. Name another file.")
    partial = path.with_name(f".{path.name[:100]}.{uuid4().hex[:8]}.partial")
    try:
        if path.exists():  # before any cell is written, as the file may be private
            partial.touch(0o600)
            with suppress(OSError, AttributeError):  # only some may give a file away, and not on Windows
                os.chown(partial, -1, path.stat().st_gid)
                os.chown(partial, path.stat().st_uid, -1)
        yield partial
        if path.exists():
            shutil.copymode(path, partial)
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def target_of(place: Any, table: str | None = None, replace: bool = False) -> Target:
    """From a path, or from a database's connection with the name of a new `table`."""
    if not isinstance(place, str | os.PathLike):
        return new_table(place, table, replace)
    if table is not None or replace:
        raise TypeError("table= and replace= go with a database's connection, not with a path.")
    return Path(place).expanduser()


def write_table(batches: Iterable[Scored], path: Path, source: Source, *, keep_separator: bool = False) -> Path:
    """With `keep_separator`, a CSV file is written as the source's was, and opens in the same spreadsheet."""
    suffix = path.suffix.lower()
    if not suffix and isinstance(source, FolderSource):
        _check_folder(path)
        write_folder(batches, path.resolve(), source)
        return path
    if suffix not in ENDINGS:
        raise ValueError(f"Cannot tell the format of {path.name!r}. End its name in one of {', '.join(ENDINGS)}.")
    with replacing(path) as partial:
        if suffix in _WRITERS:
            _WRITERS[suffix](typed(batches, source), partial)
        elif suffix == ".ris":
            write_ris(batches, partial, source)
        elif keep_separator and suffix == ".csv" and source.separator == ";":
            write_csv(batches, partial, ";", source.decimal or ".")
        else:
            write_csv(batches, partial, "," if suffix == ".csv" else "\t", ".")
    return path


def _check_folder(path: Path) -> None:
    folder = path.resolve().parent
    if not folder.is_dir():
        raise FileNotFoundError(f"There is no folder {folder} to write into.")
    if not os.access(folder, os.W_OK):
        raise PermissionError(f"The folder {folder} cannot be written to. Name a file in another.")
