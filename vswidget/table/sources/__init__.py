"""Where rows come from. Each kind of source is one file, behind `Source`."""

import os
from copy import copy
from pathlib import Path
from typing import Any

from ..frames import as_arrow
from .database import open_database
from .delimited import SEPARATORS, DelimitedSource
from .excel import WORKBOOKS, WorkbookSource
from .file import File, check_options, ending
from .folder import open_folder
from .json_lines import JsonLinesSource
from .memory import ArrowSource, FrameSource
from .parquet import ParquetSource
from .partitions import DaskSource, is_dask
from .ris import RisSource
from .source import Source

DEFAULT_SAMPLE = 1_000_000
"""Rows: a match in 10,000 still leaves a hundred to learn from, and a few columns take tens of megabytes."""


def open_source(table: Any) -> Source:
    if isinstance(table, Source):
        return copy(table)  # a source remembers its session's table
    if isinstance(table, str | os.PathLike | File):
        return _open_file(table if isinstance(table, File) else File(table))
    if is_dask(table):
        return DaskSource(table)
    if database := open_database(table):
        return database
    return FrameSource(table) if (arrow := as_arrow(table)) is None else ArrowSource(table, arrow)


def _open_file(file: File) -> Source:
    path = Path(file.path).expanduser().resolve()
    suffix = ending(Path(file.path))
    if not path.exists():
        raise FileNotFoundError(f"There is no file or folder at {file.path}.")
    if path.is_dir():
        check_options(file, "encoding")
        return open_folder(path, file) or ParquetSource(path)
    if suffix in WORKBOOKS:
        check_options(file, "sheet", "decimal")
        return WorkbookSource(path, file)
    if suffix in SEPARATORS or file.separator:
        check_options(file, "separator", "decimal", "encoding")
        return DelimitedSource(path, file)
    check_options(file, "encoding")
    if suffix in (".jsonl", ".ndjson", ".json"):
        return JsonLinesSource(path, file)
    if suffix == ".ris":
        return RisSource(path, file)
    if suffix != ".parquet" and not _starts_as_parquet(path):
        raise ValueError(
            f"Cannot tell the format of {path.name!r}. The name of a table ends in .csv, .tsv, .xlsx, .jsonl, .ris or "
            ".parquet. Read any other with pandas, and pass the DataFrame."
        )
    return ParquetSource(path)


def _starts_as_parquet(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"
