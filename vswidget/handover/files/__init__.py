"""Writing files, so that an interruption leaves no half of one."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from .joining import Scored
from .to_csv import write_csv
from .to_parquet import write_parquet


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write beside `path`, which takes its place at the end."""
    if not path.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {path.parent} to write into.")
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Name a file.")
    if not os.access(path.parent, os.W_OK):
        raise PermissionError(f"The folder {path.parent} cannot be written to. Name a file in another.")
    partial = path.with_name(f".{path.name}.{uuid4().hex[:8]}.partial")
    try:
        yield partial
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def write_table(batches: Iterable[Scored], path: Path) -> Path:
    write = {".parquet": write_parquet, ".csv": write_csv}.get(path.suffix.lower())
    if write is None:
        raise ValueError(f"Cannot tell the format of {path.name!r}. End its name in .parquet or .csv.")
    with replacing(path) as partial:
        write(batches, partial)
    return path
