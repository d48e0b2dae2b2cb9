"""Rows as one question sees them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np

from ..arrays import Bools, Floats, Ints
from .axes import Axis, CategoryAxis, NumberAxis, VectorAxis
from .vectors import Vectors

Scale = Literal["standard", "robust", "logarithmic", "even"]
VECTOR_LENGTH = 2.0  # in distances, a column of text or pictures counts as about four of numbers


@dataclass(frozen=True, eq=False)
class Points:
    """Floats for each axis, or `Vectors`. Rescaled copies are cached, because many families share them."""

    axes: Sequence[Axis]
    columns: Sequence[Any]
    _scaled: dict[Scale, Floats] = field(default_factory=dict, repr=False)

    def __len__(self) -> int:
        return len(self.columns[0])

    def take(self, rows: Ints | Bools | slice) -> "Points":
        return Points(self.axes, [column[rows] for column in self.columns])

    def join(self, other: "Points") -> "Points":
        pairs = zip(self.columns, other.columns, strict=True)
        return Points(self.axes, [a.join(b) if isinstance(a, Vectors) else np.concatenate([a, b]) for a, b in pairs])

    @cached_property
    def numbers(self) -> list[tuple[NumberAxis, Floats]]:
        return [(a, c) for a, c in zip(self.axes, self.columns, strict=True) if isinstance(a, NumberAxis)]

    @cached_property
    def codes(self) -> list[Floats]:
        return [c for a, c in zip(self.axes, self.columns, strict=True) if isinstance(a, CategoryAxis)]

    @cached_property
    def vectors(self) -> list[tuple[VectorAxis, Vectors]]:
        return [(a, c) for a, c in zip(self.axes, self.columns, strict=True) if isinstance(a, VectorAxis)]

    @cached_property
    def plain(self) -> "Points":
        """Only the numbers and categories."""
        kept = [number for number, axis in enumerate(self.axes) if not isinstance(axis, VectorAxis)]
        return Points([self.axes[number] for number in kept], [self.columns[number] for number in kept])

    @property
    def has_lead(self) -> bool:
        return any(axis.lead is not None for axis, _ in self.vectors)

    @cached_property
    def missing(self) -> list[Floats]:
        """A 0/1 flag for each numeric column in which the table has gaps."""
        return [np.isnan(column).astype(float) for axis, column in self.numbers if axis.has_missing]

    @cached_property
    def keys(self) -> list[bytes]:
        """Equal for rows that this question cannot tell apart."""
        columns = [column.lines if isinstance(column, Vectors) else column for column in self.columns]
        values = np.column_stack(columns) + 0.0  # the sum turns -0.0 into 0.0
        values[np.isnan(values)] = np.nan
        return [row.tobytes() for row in values]

    @cached_property
    def groups(self) -> tuple[Ints, Ints]:
        """The first row of each distinct point, in order of appearance, and each row's number among them."""
        numbers: dict[bytes, int] = {}
        group = np.array([numbers.setdefault(key, len(numbers)) for key in self.keys], dtype=int)
        return np.unique(group, return_index=True)[1], group

    def scaled(self, scale: Scale) -> Floats:
        """The numeric columns, one per row of the result, then their flags, then the dense part of any vectors.

        A missing value sits at 0 and raises its flag.
        """
        if scale not in self._scaled:
            lines = [getattr(axis, scale)(column) for axis, column in self.numbers] + [2 * m for m in self.missing]
            matrix = np.array(lines).reshape(len(lines), len(self))
            matrix[np.isnan(matrix)] = 0
            dense = [VECTOR_LENGTH * vectors.dense.T for _, vectors in self.vectors]
            self._scaled[scale] = np.vstack([matrix, *dense]) if dense else matrix
        return self._scaled[scale]

    def dot(self, other: "Points", scale: Scale) -> Floats:
        """Inner products, as if categories were one-hot columns."""
        product = self.scaled(scale).T @ other.scaled(scale)
        for mine, theirs in zip(self.codes, other.codes, strict=True):
            product += mine[:, None] == theirs
        return product

    def content_dot(self, other: "Points") -> Floats:
        """The mean inner product over the columns of vectors, sparse parts included. About 1 for equal rows."""
        pairs = zip(self.vectors, other.vectors, strict=True)
        return np.asarray(sum(mine.dot(theirs) for (_, mine), (_, theirs) in pairs)) / len(self.vectors)

    def squared_norms(self, scale: Scale) -> Floats:
        matrix = self.scaled(scale)
        norms: Floats = np.einsum("ij,ij->j", matrix, matrix) + len(self.codes)
        return norms

    def squared_distances(self, other: "Points", scale: Scale) -> Floats:
        # Two extra rows fold both squared norms into the one matrix product.
        left = np.vstack([-2 * self.scaled(scale), self.squared_norms(scale), np.ones(len(self))])
        right = np.vstack([other.scaled(scale), np.ones(len(other)), other.squared_norms(scale)])
        distances: Floats = left.T @ right
        for mine, theirs in zip(self.codes, other.codes, strict=True):
            distances -= 2.0 * (mine[:, None] == theirs)
        np.maximum(distances, 0, out=distances)
        return distances
