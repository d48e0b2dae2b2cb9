"""Where rows come from: a table in memory, Parquet, Dask or, for scoring, CSV."""

import os
from pathlib import Path
from typing import Any

from ..frames import as_arrow
from .memory import ArrowSource, FrameSource
from .parquet import ParquetSource
from .partitions import DaskSource, is_dask
from .source import Source

DEFAULT_SAMPLE = 1_000_000
"""Rows: a match in 10,000 still leaves a hundred to learn from, and a few columns take tens of megabytes."""


def open_source(table: Any) -> Source:
    if is_dask(table):
        return DaskSource(table)
    if isinstance(table, str | os.PathLike):
        return ParquetSource(Path(table))
    return FrameSource(table) if (arrow := as_arrow(table)) is None else ArrowSource(table, arrow)
