"""The user's own vectors: an array, a list or a sparse row in each cell."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from ...engine.arrays import Floats, Ints, sample_rows
from ...engine.data.vectors import Vectors
from .. import capacity
from ..contents import as_vector, is_sparse, is_vector, sparse_entries
from ..display import format_value, shorten
from ..embedding.scaling import Scaling, unit_rows
from ..embedding.topics import SAMPLE, common_features, find_topics
from .contents import Contents
from .encoder import Encoder, Oddity
from .quantities import FACTOR
from .rich import PROBED, RichEncoder, as_vectors, in_order

MAX_WIDTH = 16_384  # four times the widest embeddings in use; a sparse row may be of any width
LEAST_WRITTEN = 3  # numbers in a text that is taken for a vector; two may be the ends of a bin
_ABRIDGED = re.compile(r"\[[-+\d.e\s]+\s\.\.\.\s[-+\d.e\s]+\]")


@dataclass(frozen=True, eq=False)
class VectorEncoder(RichEncoder):
    """An array of several dimensions is read flat."""

    kind = "vector"
    width: int = 0
    scaling: Scaling = None  # type: ignore[assignment]

    @classmethod
    def recognise(cls, contents: Contents) -> Self | None:
        if contents.mostly(lambda cell: isinstance(cell, str) and bool(_ABRIDGED.fullmatch(cell))):
            raise ValueError(
                f"Column {contents.field.name!r} holds arrays that were printed with most of their numbers left out, "
                "as by DataFrame.to_csv or Dask's from_pandas. Pass them in a Parquet file."
            )
        return cls(contents.field) if contents.mostly(is_vector) or _is_written_out(contents) else None

    def oddities(self, series: pd.Series) -> Iterator[Oddity]:
        """The session's vectors were scaled to lie about 1 from their mean."""
        filled = series.dropna()
        yield Oddity("empty", len(series) - len(filled))
        lengths = np.sqrt(self.encode(filled.iloc[:: len(filled) // PROBED + 1]).squared_norms())
        yield Oddity("probed", len(lengths))
        strange = int(np.sum((lengths > FACTOR) | (lengths < 1 / FACTOR)))
        yield Oddity("strange", strange, "vectors on another scale than when the model learned. Check what made them")

    def _read(self, contents: Contents, fit: bool) -> tuple[Self, Vectors]:
        cells = self._cells(contents)
        width = self._width(cells, fit)
        capacity.check(
            width, MAX_WIDTH, f"numbers in a cell of {self.name!r}", "Reduce them first, for example by PCA."
        )
        arrays = [None if cell is None else _flat(cell) for cell in cells]
        lines, _, rows = in_order([None if array is None else _digest([array]) for array in arrays])
        matrix = np.array([arrays[row] for row in rows]).reshape(len(rows), width)
        encoder = replace(self, width=width, scaling=Scaling.of_places(matrix)) if fit else self
        return encoder, as_vectors(lines, encoder.scaling(matrix))

    def _cells(self, contents: Contents) -> list[Any]:
        """None for a missing or empty one."""
        cells = [as_vector(cell) for cell in contents.series.tolist()]
        for row, missing in enumerate(contents.series.isna().tolist()):
            if missing or (isinstance(cells[row], list | tuple | str | np.ndarray) and not np.size(cells[row])):
                cells[row] = None
            elif not is_vector(cells[row]):
                found = shorten(format_value(cells[row]) or "", 40)
                raise ValueError(f"Column {self.name!r} should hold arrays of numbers, but holds {found!r}.")
        return cells

    def _width(self, cells: list[Any], fit: bool) -> int:
        shapes = {cell.shape if hasattr(cell, "shape") else (len(cell),) for cell in cells if cell is not None}
        widths = {int(np.prod(shape)) for shape in shapes} | (set() if fit else {self.width})
        if len(widths) > 1:
            raise ValueError(
                f"Column {self.name!r} holds arrays of {min(widths):,} and of {max(widths):,} numbers. "
                "Vectors must all be of one length, in the session's table and in any other."
            )
        return max(widths, default=0)


@dataclass(frozen=True, eq=False)
class SparseEncoder(VectorEncoder):
    """Read like text: each row is scaled to one length, stays sparse, and gets topics."""

    used: Ints = None  # type: ignore[assignment]
    """The places that are not zero in some row. Hashed features may have billions of others."""
    common: Ints = None  # type: ignore[assignment]
    topics: Floats = None  # type: ignore[assignment]

    @classmethod
    def recognise(cls, contents: Contents) -> Self | None:
        return cls(contents.field) if contents.mostly(lambda cell: is_sparse(as_vector(cell))) else None

    def oddities(self, series: pd.Series) -> Iterator[Oddity]:
        """Every row is scaled to one length, so none can be on another scale."""
        return Encoder.oddities(self, series)

    def _read(self, contents: Contents, fit: bool) -> tuple[Self, Vectors]:
        cells = self._cells(contents)
        encoder = replace(self, width=self._width(cells, fit))
        entries: list[Any] = [None if cell is None else _entries(cell) for cell in cells]
        lines, _, rows = in_order([entry and _digest(entry) for entry in entries])
        places = np.concatenate([np.zeros(0, int), *(entries[row][0] for row in rows)])
        values = np.concatenate([np.zeros(0), *(entries[row][1] for row in rows)])
        used = np.unique(places) if fit else self.used
        known = np.isin(places, used) & np.isfinite(values)
        at = np.repeat(np.arange(len(rows)), [len(entries[row][0]) for row in rows])[known]
        matrix = sparse.csr_array((values[known], (at, np.searchsorted(used, places[known]))), (len(rows), len(used)))
        matrix = unit_rows(matrix).astype(np.float32)
        if fit:
            sample = matrix[sample_rows(len(rows), SAMPLE, np.random.default_rng(0))]
            common = common_features(sample)
            encoder = replace(encoder, used=used, common=common, topics=find_topics(sample[:, common]))
        topics = matrix[:, encoder.common] @ encoder.topics.astype(np.float32)
        encoder = replace(encoder, scaling=Scaling.of_directions(topics)) if fit else encoder
        half = np.sqrt(np.float32(0.5))
        return encoder, as_vectors(lines, half * encoder.scaling(topics), half * matrix)


def _is_written_out(contents: Contents) -> bool:
    """JSON lists of one length that mostly differ. Short or repeated ones are bins or tags."""
    if not contents.mostly(lambda cell: isinstance(cell, str) and is_vector(as_vector(cell))):
        return False
    sizes = {np.size(as_vector(cell)) for cell in contents.probe}
    return len(sizes) == 1 and sizes.pop() >= LEAST_WRITTEN and 2 * len(set(contents.probe)) > len(contents.probe)


def _flat(cell: Any) -> Floats:
    array = cell.toarray() if is_sparse(cell) else cell
    return np.ravel(np.asarray(array, np.float32 if getattr(array, "dtype", None) == np.float32 else float))


def _entries(cell: Any) -> tuple[Ints, Floats]:
    places, values = sparse_entries(cell if is_sparse(cell) else sparse.csr_array(_flat(cell)[None]))
    return places.astype(int), values.astype(float)


def _digest(arrays: Iterable[np.ndarray]) -> bytes:
    return hashlib.sha256(b"".join(array.astype(float).tobytes() for array in arrays)).digest()
