"""Cells that are more than a value: arrays, rows of a sparse matrix, lists of words, chats and pictures."""

import ast
import hashlib
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from . import pictures

SHOWN_NUMBERS = 6  # of a vector: enough to tell two apart
_BETWEEN_ITEMS = re.compile(r"(?<=[^\s,\[:]['}])\s+(?=['{])")  # numpy prints no commas
_PRINTED_ARRAY = re.compile(r"\[[-+\d.e\s]+\]")


def is_sparse(cell: Any) -> bool:
    return sparse.issparse(cell)


def is_vector(cell: Any) -> bool:
    if isinstance(cell, list | tuple):
        return bool(cell) and all(isinstance(number, Real) or number is None for number in cell)
    return sparse.issparse(cell) or (isinstance(cell, np.ndarray) and cell.size > 0 and cell.dtype.kind in "fiub")


def as_vector(cell: Any) -> Any:
    """A vector that a file holds as JSON, or as the entries of a sparse row. Any other cell stays as it is."""
    with suppress(ValueError, TypeError, KeyError, OverflowError, RecursionError):
        if isinstance(cell, str) and _PRINTED_ARRAY.fullmatch(cell):
            return np.array(cell[1:-1].split(), float)
        read = json.loads(cell) if isinstance(cell, str) and cell.lstrip().startswith(("[", "{")) else cell
        if isinstance(read, dict):
            places = np.asarray(read["indices"], np.int64)
            return sparse.csr_array((np.asarray(read["values"], float), (0 * places, places)), (1, read["size"]))
        return cell if read is cell else np.array(read, float)
    return cell


def is_words(cell: Any) -> bool:
    return _is_list(cell) and all(isinstance(word, str) or word is None for word in cell)


def as_chat(cell: Any) -> list[tuple[str, str]] | None:
    """Who speaks and what they say, if the cell is a list of messages."""
    if not _is_list(cell) or not len(cell) or not all(isinstance(message, Mapping) for message in cell):
        return None
    for who, what in (("role", "content"), ("from", "value")):
        if all(who in message for message in cell) and any(what in message for message in cell):
            return [(str(message[who]), _said(message, what)) for message in cell]
    return None


def as_list(cell: Any) -> Any:
    """A list that is held as JSON, or as pandas and Dask print one. Any other cell stays as it is."""
    if isinstance(cell, str) and cell.startswith(("[]", "['", '["', "[{")) and cell.endswith("]"):
        for read in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return read(_BETWEEN_ITEMS.sub(",", cell) if read is ast.literal_eval else cell)
    return cell


def _is_list(cell: Any) -> bool:
    return isinstance(cell, list | tuple) or (isinstance(cell, np.ndarray) and cell.ndim == 1)


def _said(message: Mapping[str, Any], what: str) -> str:
    """A message may come in parts, of which only some are text, or only call tools."""
    content = message.get(what)
    calls = message.get("tool_calls")
    parts = [] if content is None else list(content) if _is_list(content) else [content]
    texts = [part.get("text") or f"[{part.get('type')}]" if isinstance(part, Mapping) else part for part in parts]
    if _is_list(calls):
        texts += [json.dumps(call, ensure_ascii=False, default=str, sort_keys=True) for call in calls]  # type: ignore[union-attr]
    return "\n".join(map(str, texts))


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
    """Plain words for a cell that would print as noise. None for all others."""
    if is_sparse(cell):
        return f"{np.prod(cell.shape):,} numbers, {cell.count_nonzero():,} not zero"
    if is_vector(cell) and (numbers := np.ravel(np.asarray(cell, float))).size > SHOWN_NUMBERS:
        return f"[{', '.join(f'{number:.3g}' for number in numbers[:SHOWN_NUMBERS])}, …] ({numbers.size:,} numbers)"
    if chat := as_chat(cell):
        return " ".join(f"{role}: {text}" for role, text in chat)
    if is_words(cell):
        return ", ".join(word for word in cell if word)
    if isinstance(cell, Mapping) and isinstance(cell.get("path"), str) and pictures.is_picture(cell):
        return str(cell["path"])
    if pictures.is_image(cell):
        return f"picture, {cell.width} × {cell.height}"
    if isinstance(picture := pictures.source(cell), bytes) and pictures.is_picture(picture):
        return f"picture, {len(picture) / 1000:,.0f} kB"
    return None
