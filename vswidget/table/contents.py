"""Cells that are more than a value: arrays, rows of a sparse matrix, and pictures."""

import hashlib
import json
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from . import pictures

SHOWN_NUMBERS = 6  # of a vector: enough to tell two apart


def is_sparse(cell: Any) -> bool:
    return sparse.issparse(cell)


def is_vector(cell: Any) -> bool:
    if isinstance(cell, list | tuple):
        return bool(cell) and all(isinstance(number, Real) or number is None for number in cell)
    return sparse.issparse(cell) or (isinstance(cell, np.ndarray) and cell.size > 0 and cell.dtype.kind in "fiub")


def as_vector(cell: Any) -> Any:
    """A vector that a file holds as JSON, or as the entries of a sparse row. Any other cell stays as it is."""
    with suppress(ValueError, TypeError, KeyError, OverflowError, RecursionError):
        read = json.loads(cell) if isinstance(cell, str) and cell.lstrip().startswith(("[", "{")) else cell
        if isinstance(read, dict):
            places = np.asarray(read["indices"], np.int64)
            return sparse.csr_array((np.asarray(read["values"], float), (0 * places, places)), (1, read["size"]))
        return cell if read is cell else np.array(read, float)
    return cell


def sparse_frame(matrix: Any) -> pd.DataFrame:
    """One column, "vector", with a sparse row in each cell."""
    if matrix.ndim != 2:
        raise ValueError(f"A table needs rows and columns, but this sparse array has shape {matrix.shape}.")
    rows = sparse.csr_array(matrix, copy=True)
    rows.sum_duplicates()
    cells = np.empty(rows.shape[0], object)
    for number, (start, stop) in enumerate(zip(rows.indptr, rows.indptr[1:], strict=False)):
        ends = np.array([0, stop - start], rows.indices.dtype)
        cells[number] = sparse.csr_array((rows.data[start:stop], rows.indices[start:stop], ends), (1, rows.shape[1]))
    return pd.DataFrame({"vector": cells})


def sparse_entries(cell: Any) -> tuple[np.ndarray, np.ndarray]:
    """The places and values of a sparse row's numbers, the same in every format."""
    row = cell if cell.format == "csr" and cell.shape[:-1] == (1,) else sparse.csr_array(cell.reshape(1, -1))
    if not row.has_canonical_format:
        row = row.copy()
        row.sum_duplicates()
    return row.indices[row.data != 0], row.data[row.data != 0]


def content_digest(cell: Any) -> str | None:
    """What tells apart the cells whose text does not: sparse rows and PIL images. None for all others."""
    if sparse.issparse(cell):
        places, values = sparse_entries(cell)
        content = places.astype("<i8").tobytes() + values.astype("<f4").tobytes()
    elif pictures.is_image(cell):
        content = pictures.digest(cell)
    else:
        return None
    return "sha256:" + hashlib.sha256(content).hexdigest()[:32]


def summarise(cell: Any) -> str | None:
    """A few words for a cell that would print as noise. None for all others."""
    if is_sparse(cell):
        return f"{np.prod(cell.shape):,} numbers, {cell.count_nonzero():,} not zero"
    if is_vector(cell) and (numbers := np.ravel(np.asarray(cell, float))).size > SHOWN_NUMBERS:
        return f"[{', '.join(f'{number:.3g}' for number in numbers[:SHOWN_NUMBERS])}, …] ({numbers.size:,} numbers)"
    if pictures.is_image(cell):
        return f"picture, {cell.width} × {cell.height}"
    if isinstance(picture := pictures.source(cell), bytes) and pictures.is_picture(picture):
        return f"picture, {len(picture) / 1000:,.0f} kB"
    return None
