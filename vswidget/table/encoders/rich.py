"""What text, pictures and vectors share: each distinct cell becomes many numbers."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
import pandas as pd
from scipy import sparse

from ...engine.arrays import Bools, Floats, Ints
from ...engine.data.axes import VectorAxis
from ...engine.data.vectors import Store, Vectors
from ..embedding.embedder import Embedder
from ..embedding.scaling import Scaling
from .contents import Contents
from .encoder import Encoder

PROBED = 200  # cells of each batch that are checked for oddities: reading them all again would double the work


@dataclass(frozen=True, eq=False)
class RichEncoder(Encoder[Vectors]):
    views: ClassVar[tuple[str, ...]] = ("map",)
    is_rich = True

    def learn(self, contents: Contents) -> tuple[Self, Vectors]:
        fitted, values = self._read(contents, fit=True)
        has_missing = bool(self.is_missing(values).any())
        return replace(fitted, axis=VectorAxis(values.store.dense.shape[1]), has_missing=has_missing), values

    def encode(self, series: pd.Series) -> Vectors:
        return self._read(Contents(self.field, series), fit=False)[1]

    def is_missing(self, values: Vectors) -> Bools:
        return np.asarray(values.lines == len(values.store.dense) - 1)

    def informative(self, values: Vectors) -> bool:
        return bool((values.lines != values.lines[:1]).any())

    @abstractmethod
    def _read(self, contents: Contents, fit: bool) -> tuple[Self, Vectors]:
        """The values, and with `fit` an encoder that has learned from them. One pass over the cells does both."""


@dataclass(frozen=True, eq=False)
class Meaning:
    """A model's vectors, scaled as they were for the session's table."""

    embedder: Embedder
    scaling: Scaling | None = None

    def fitted(self, vectors: Floats) -> "Meaning":
        return Meaning(self.embedder.pinned(), Scaling.of_directions(vectors))

    def scaled(self, vectors: Floats) -> Floats:
        assert self.scaling is not None
        width = len(self.scaling.mean)
        if not vectors.size or not width:
            return np.zeros((len(vectors), width), np.float32)
        if vectors.shape[1] != width:
            raise ValueError(f"{self.embedder.name} now gives {vectors.shape[1]} numbers, where it gave {width}.")
        return self.scaling(vectors)


def as_vectors(lines: Ints, dense: Floats, words: sparse.csr_array | None = None) -> Vectors:
    """Adds a last line of zeros for the rows whose line is -1: the missing."""
    dense = np.pad(dense, ((0, 1), (0, not dense.shape[1])))
    if words is not None:
        ends = np.append(words.indptr, words.indptr[-1:])
        words = sparse.csr_array((words.data, words.indices, ends), (len(dense), words.shape[1]))
    return Vectors(Store(dense, words), np.where(lines < 0, len(dense) - 1, lines))


def in_order(digests: list[bytes | None]) -> tuple[Ints, list[bytes], Ints]:
    """Each row's line (-1 for None), the distinct digests, and a row for each.

    They are sorted, which makes all that is learned from them independent of the order of the rows.
    """
    rows = {digest: row for row, digest in enumerate(digests) if digest is not None}
    distinct = sorted(rows)
    lines: dict[bytes | None, int] = {digest: line for line, digest in enumerate(distinct)}
    return np.array([lines.get(d, -1) for d in digests], int), distinct, np.array([rows[d] for d in distinct], int)
