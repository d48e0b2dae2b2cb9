"""The values of a column that has many numbers for each row: text, pictures, or the user's own vectors."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack

from ..arrays import Bools, Floats, Ints
from ..caching import cached_property

ROWS_PER_COPY = 4  # copying a sparse row out of the store costs as much as multiplying this many in place
DENSE_FROM = 0.01  # the share of pairs of rows that have a word in common, from which BLAS is quicker for that word


@dataclass(frozen=True, eq=False)
class Store:
    """A line for each distinct value. Both parts together have a length of about 1; a missing value is all zeros."""

    dense: Floats
    sparse: csr_array | None = None


@dataclass(frozen=True, eq=False)
class Vectors:
    """Rows that point into a shared store, so that taking some copies nothing until their numbers are read."""

    store: Store
    lines: Ints

    @classmethod
    def of(cls, dense: Floats, words: csr_array | None = None) -> "Vectors":
        return cls(Store(dense, words), np.arange(len(dense)))

    ndim = 2

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, rows: Ints | Bools | slice) -> "Vectors":
        return Vectors(self.store, self.lines[rows])

    @cached_property
    def dense(self) -> Floats:
        return self.store.dense[self.lines]

    @cached_property
    def sparse(self) -> csr_array | None:
        return None if self.store.sparse is None else self.store.sparse[self.lines]

    @property
    def present(self) -> Bools:
        return np.asarray(self.squared_norms() > 0)

    def join(self, other: "Vectors") -> "Vectors":
        if other.store is self.store:
            return Vectors(self.store, np.concatenate([self.lines, other.lines]))
        parts: Any = [self.sparse, other.sparse]
        both = None if self.sparse is None else vstack(parts, format="csr")
        return Vectors.of(np.vstack([self.dense, other.dense]), both)

    def dot(self, other: "Vectors") -> Floats:
        product = self.dense @ other.dense.T
        if self.sparse is not None and other.sparse is not None:
            product += _products(self.sparse, other.sparse)
        return product

    def squared_norms(self) -> Floats:
        norms: Floats = np.einsum("ij,ij->i", self.dense, self.dense)
        return norms if self.sparse is None else norms + self.sparse.power(2).sum(axis=1)

    def times(self, weights: Floats) -> Floats:
        """Each row's inner product with one vector, which has the dense part first."""
        width, words = self.store.dense.shape[1], self.store.sparse
        # Unlike a matrix product, einsum gives a row the same result whatever rows are beside it.
        product: Floats = np.einsum("ij,j->i", self.dense, weights[:width])
        if words is None:
            return product
        if ROWS_PER_COPY * len(self) > words.shape[0]:
            return product + (words @ weights[width:])[self.lines]
        return product + self.sparse @ weights[width:]  # type: ignore[operator]

    def scaled(self, factors: Floats) -> "Vectors":
        """Each row times one vector, place by place. It has the dense part first."""
        width, words = self.store.dense.shape[1], self.sparse
        if words is not None:
            words = csr_array((words.data * factors[width + words.indices], words.indices, words.indptr), words.shape)
        return Vectors.of(self.dense * factors[:width], words)

    def combined(self, factors: Floats) -> Floats:
        """Σ factorᵢ rowᵢ, with the dense part first."""
        factors = factors.astype(np.float32)
        return np.concatenate([factors @ self.dense, [] if self.sparse is None else factors @ self.sparse], dtype="f4")


def _products(left: csr_array, right: csr_array) -> Floats:
    """A few common words make nearly all the work of a sparse product, so they are multiplied as dense columns."""
    mine, theirs = (np.bincount(side.indices, minlength=side.shape[1]) for side in (left, right))
    shared = np.flatnonzero(np.minimum(mine, theirs))
    common = mine[shared] * theirs[shared] > DENSE_FROM * left.shape[0] * right.shape[0]
    dense, rare = shared[common], shared[~common]
    return np.asarray(
        left[:, dense].toarray() @ right[:, dense].toarray().T + (left[:, rare] @ right[:, rare].T).toarray()
    )
