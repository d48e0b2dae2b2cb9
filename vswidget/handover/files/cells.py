"""Cells that a file has no type for, with nothing left out."""

import json
from io import BytesIO
from typing import Any

import numpy as np

from ...table.contents import is_sparse, sparse_entries
from ...table.pictures import is_image

PNG_MODES = ("1", "L", "LA", "P", "RGB", "RGBA", "I;16")  # TIFF holds the others without loss


def portable(cell: Any) -> Any:
    """A PIL image as a file's bytes, a sparse row as its entries, and an array of several dimensions as lists."""
    if is_image(cell):
        cell.save(file := BytesIO(), "PNG" if cell.mode in PNG_MODES else "TIFF")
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
        return json.dumps(_plain(cell), ensure_ascii=False, default=as_text)
    return str(cell)


def _plain(cell: Any) -> Any:
    if isinstance(cell, dict):
        return {as_text(key): _plain(value) for key, value in cell.items()}
    if isinstance(cell, np.ndarray | list | tuple):
        return [_plain(value) for value in cell]
    return cell.item() if isinstance(cell, np.integer | np.floating | np.bool_) else cell
