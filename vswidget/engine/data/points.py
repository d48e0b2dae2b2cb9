"""Rows as one question sees them."""

import weakref
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cache
from hashlib import sha256
from typing import Any, Literal

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..caching import cached_property
from .axes import Axis, CategoryAxis, NumberAxis, VectorAxis
from .vectors import Vectors

Scale = Literal["standard", "robust", "logarithmic", "even"]
VECTOR_LENGTH = 2.0  # in distances, a column of text or pictures counts as about four of numbers
REMEMBERED_ROWS = 25_000  # a round scores much of such a table, so what is derived from it is worked out once
LAZY_COLUMNS = 64  # past this, taking rows copies no column until it is read


class Taken(Sequence[Any]):
    """Some rows of many columns."""

    def __init__(self, columns: Sequence[Any], rows: Ints) -> None:
        self.columns, self.rows = columns, rows

    def __len__(self) -> int:
        return len(self.columns)

    def __getitem__(self, number: Any) -> Any:
        return self.columns[number][self.rows]


class Numbers(Sequence[Any]):
    """The axes and values of a wide table's numeric columns. A rule reads few, so each is copied when first read."""

    def __init__(self, axes: Sequence[Axis], columns: Taken, places: list[int]) -> None:
        self._size, self._read = len(places), cache(lambda number: (axes[places[number]], columns[places[number]]))

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, number: Any) -> Any:
        return self._read(number)


@dataclass(frozen=True, eq=False)
class Points:
    """Floats for each axis, or `Vectors`. Rescaled copies are cached, because many families share them."""

    axes: Sequence[Axis]
    columns: Sequence[Any]
    _origin: "tuple[weakref.ref[Points], Ints] | None" = field(default=None, repr=False)
    """The small table that these rows were taken from, and where they are in it."""
    _derived: dict[Hashable, Floats] = field(default_factory=dict, repr=False)
    positions: Ints | None = field(default=None, repr=False, kw_only=True)
    """Where they are in the session's table, if they are rows of it and that matters."""

    def __len__(self) -> int:
        return len(self.columns.rows if isinstance(self.columns, Taken) else self.columns[0])

    def __reduce__(self) -> tuple[Any, ...]:
        return Points, (self.axes, list(self.columns))

    def take(self, rows: Ints | Bools | slice) -> "Points":
        size, columns = len(self), self.columns
        if isinstance(rows, slice) and rows.indices(size) == (0, size, 1):
            return self
        numbers: Any = np.arange(*rows.indices(size)) if isinstance(rows, slice) else np.asarray(rows)
        numbers = np.flatnonzero(numbers) if numbers.dtype == bool else numbers
        if isinstance(columns, Taken):
            columns = Taken(columns.columns, columns.rows[numbers])
        else:
            columns = Taken(columns, numbers) if len(columns) > LAZY_COLUMNS else [column[rows] for column in columns]
        origin = (weakref.ref(self), numbers) if size <= REMEMBERED_ROWS else None
        origin = (self._origin[0], self._origin[1][numbers]) if self._origin else origin
        return Points(self.axes, columns, origin, positions=None if self.positions is None else self.positions[numbers])

    def derived(self, key: Hashable, compute: "Callable[[Points], Floats]") -> Floats:
        """`compute(self)`, which has a row for each point that depends on no other point. Not to be changed."""
        if key not in self._derived:
            if self._origin and (table := self._origin[0]()):
                self._derived[key] = table.derived(key, compute).take(self._origin[1], axis=0)
            else:
                self._derived[key] = compute(self)
        return self._derived[key]

    def join(self, other: "Points") -> "Points":
        pairs = zip(self.columns, other.columns, strict=True)
        columns = [a.join(b) if isinstance(a, Vectors) else np.concatenate([a, b]) for a, b in pairs]
        if self.positions is None or other.positions is None:
            return Points(self.axes, columns)
        return Points(self.axes, columns, positions=np.concatenate([self.positions, other.positions]))

    def placed(self) -> "Points":
        """As the session's whole table, whose rows a hint knows by their position."""
        return Points(self.axes, self.columns, positions=np.arange(len(self)))

    @cached_property
    def numbers(self) -> Sequence[tuple[NumberAxis, Floats]]:
        axes: Any = self.axes
        places = [n for n, axis in enumerate(axes) if isinstance(axis, NumberAxis)]
        if isinstance(self.columns, Taken):
            return Numbers(axes, self.columns, places)
        return [(axes[n], self.columns[n]) for n in places]

    @cached_property
    def codes(self) -> list[Floats]:
        return [self.columns[n] for n, axis in enumerate(self.axes) if isinstance(axis, CategoryAxis)]

    @cached_property
    def vectors(self) -> list[tuple[VectorAxis, Vectors]]:
        return [(axis, self.columns[n]) for n, axis in enumerate(self.axes) if isinstance(axis, VectorAxis)]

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
        return [row.tobytes() for row in (self.derived("keys", _digests) if self.is_wide else _values(self))]

    @property
    def is_wide(self) -> bool:
        return len(self.axes) > LAZY_COLUMNS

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
        if scale not in self._derived:
            lines = [getattr(axis, scale)(column) for axis, column in self.numbers] + [2 * m for m in self.missing]
            matrix = np.array(lines).reshape(len(lines), len(self))
            matrix[np.isnan(matrix)] = 0
            dense = [VECTOR_LENGTH * vectors.dense.T for _, vectors in self.vectors]
            self._derived[scale] = np.vstack([matrix, *dense]) if dense else matrix
        return self._derived[scale]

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
        np.abs(distances, out=distances)
        return distances


def _values(points: Points) -> Floats:
    columns = [column.lines if isinstance(column, Vectors) else column for column in points.columns]
    values = np.column_stack(columns) + 0.0  # the sum turns -0.0 into 0.0
    values[np.isnan(values)] = np.nan
    return values


def _digests(points: Points) -> Floats:
    return np.frombuffer(b"".join(sha256(row).digest() for row in np.ascontiguousarray(_values(points)))).reshape(-1, 4)
