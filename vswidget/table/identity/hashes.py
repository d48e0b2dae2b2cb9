"""A hash of each row, to know it again among millions."""

from contextlib import suppress
from hashlib import sha256
from typing import Any

import numpy as np
import pandas as pd

from ..cells import literal
from . import SOURCE_INDEX


def row_ids(frame: pd.DataFrame) -> np.ndarray:
    """The same whatever rows are beside a row, though those decide its dtypes. A named index counts as columns."""
    columns = [cells for _, cells in frame.items()]
    for level, name in enumerate(frame.index.names):
        if name not in (None, SOURCE_INDEX):
            columns.append(pd.Series(frame.index.get_level_values(level)))
    ids: np.ndarray = np.zeros(len(frame), np.uint64)
    for cells in columns:
        ids = ids * np.uint64(1_000_003) ^ np.where(cells.isna().to_numpy(), np.uint64(0), _hashes(cells))
    return ids


def _hashes(cells: pd.Series) -> np.ndarray:
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return np.append(_hashes(pd.Series(cells.cat.categories)), np.uint64(0))[cells.cat.codes]
    if getattr(cells.dtype, "storage", None) == "pyarrow" and pd.api.types.is_string_dtype(cells):
        codes, distinct = cells.factorize()  # so that few of them become Python's strings
        return np.append(_hashes(pd.Series(distinct, dtype=object)), np.uint64(0))[codes]
    if cells.dtype.kind in "iuf":
        values = cells.to_numpy({"i": np.int64, "u": np.uint64, "f": float}[cells.dtype.kind], na_value=0)
        return ~pd.util.hash_array(values)  # or zero would have the hash of a gap
    if cells.dtype.kind in "mM":
        return pd.util.hash_pandas_object(cells, index=False).to_numpy()
    if pd.api.types.infer_dtype(cells) == "string":
        with suppress(UnicodeError):
            return pd.util.hash_array(cells.to_numpy(object, na_value=""), categorize=False)
    return pd.util.hash_array(np.array([_as_bytes(cell) for cell in cells.tolist()], object), categorize=False)


def _as_bytes(cell: Any) -> bytes:
    if isinstance(cell, np.ndarray) and cell.dtype != object:
        return sha256(cell.tobytes()).digest()
    if isinstance(cell, bytes):
        return cell
    return (cell if isinstance(cell, str) else str(literal(cell))).encode(errors="surrogatepass")
