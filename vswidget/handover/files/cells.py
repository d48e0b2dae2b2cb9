"""What every writer needs: the user's columns beside the added ones, and cells that a format has no type for."""

import json
from collections.abc import Container, Iterable, Iterator
from io import BytesIO
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ...table.contents import is_sparse, sparse_entries
from ...table.frames import arrow_frame, fields
from ...table.pictures import ORIENTATION, is_image, orientation
from ...table.sources.source import Source
from ...table.table import ADDED_PREFIX

PNG_MODES = ("1", "L", "LA", "P", "RGB", "RGBA", "I;16")  # TIFF holds the others without loss
Scored: TypeAlias = tuple[Any, pd.DataFrame]
"""A pandas or Arrow table, and the columns to add to it."""


def free_name(name: str, taken: Container[str]) -> str:
    while name in taken:
        name = ADDED_PREFIX + name
    return name


def joined(table: Any, added: pd.DataFrame) -> dict[str, pd.Series]:
    """The index comes first, as columns, unless it only counts the rows."""
    frame = table if isinstance(table, pd.DataFrame) else arrow_frame(table)
    own: dict[str, Any] = {}
    for field, (_, series) in zip(fields(frame), frame.items(), strict=True):
        own[free_name(field.name, own)] = series
    levels: dict[str, Any] = {}
    index = frame.index
    if index.names != [None] or not index.equals(pd.RangeIndex(len(frame))):
        for number, name in enumerate(index.names):
            unnamed = "index" if index.nlevels == 1 else f"level_{number}"
            free = free_name(unnamed if name is None else str(name), own | levels)
            levels[free] = index.get_level_values(number).to_series()
    columns = levels | own
    for name, series in added.items():
        columns[free_name(str(name), columns)] = series
    return {name: series.reset_index(drop=True) for name, series in columns.items()}


def typed(batches: Iterable[Scored], source: Source) -> Iterator[Scored]:
    return ((source.with_types(whole), added) for whole, added in batches)


def listed(series: pd.Series) -> list[Any]:
    """With None for missing. Arrow's own conversion to objects would send the integers in a list through floats."""
    cells = series.array.__arrow_array__().to_pylist() if isinstance(series.dtype, pd.ArrowDtype) else series.tolist()
    return [None if missing else cell for cell, missing in zip(cells, series.isna().tolist(), strict=True)]


def portable(cell: Any) -> Any:
    """A PIL image as a file's bytes, a sparse row as its entries, and an array of several dimensions as lists."""
    if is_image(cell):
        from PIL.Image import Exif

        cell.load()  # which turns a TIFF upright by itself
        exif = Exif()
        exif[ORIENTATION] = orientation(cell)
        cell.save(file := BytesIO(), "PNG" if cell.mode in PNG_MODES else "TIFF", exif=exif)
        return file.getvalue()
    if is_sparse(cell):
        places, values = sparse_entries(cell)
        return {"size": int(np.prod(cell.shape)), "indices": places.tolist(), "values": values.tolist()}
    return cell.tolist() if isinstance(cell, np.ndarray) and cell.ndim > 1 else cell


def as_text(cell: Any) -> str:
    """Lists and dicts as JSON, and bytes in hexadecimal."""
    if type(cell) is str:
        return cell
    if isinstance(cell := portable(cell), bytes | bytearray):
        return cell.hex()
    if isinstance(cell, np.ndarray | list | dict):
        return json.dumps(plain(cell), ensure_ascii=False, default=as_text)
    return str(cell)


def plain(cell: Any) -> Any:
    if isinstance(cell, dict):
        return {as_text(key): plain(value) for key, value in cell.items()}
    if isinstance(cell, np.ndarray | list | tuple):
        return [plain(value) for value in cell]
    return cell.item() if isinstance(cell, np.integer | np.floating | np.bool_) else cell
