"""A table that stays in its database: a DuckDB relation, or an Ibis table on any of its backends."""

import sys
from abc import abstractmethod
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import closing
from math import isfinite, sqrt
from typing import Any

import numpy as np
import pandas as pd

from ...engine.arrays import Ints, sample_rows
from ..cells import LONGEST_TEXT
from ..frames import arrow_frame, extra, without_views
from ..identity import Fingerprint
from .scanned import Scanned, concatenated, numbered, row_ids, row_index
from .source import Batch, Needs, named_labels, needed_labels

ROWS = 65_536  # at once; most drivers make a Python object of each cell
DAY = 86_400 * 10**6  # microseconds
MOST_LISTED = 20_000  # values in one IN: below what the drivers take


def open_database(table: Any) -> "DatabaseSource | None":
    if "duckdb" in sys.modules and isinstance(table, sys.modules["duckdb"].DuckDBPyRelation):
        return DuckDBSource(table)
    if "ibis" in sys.modules and isinstance(table, sys.modules["ibis"].Table):
        return IbisSource(table)
    return None


class DatabaseSource(Scanned):
    """Rows come in no fixed order. With a key, its values are their index.

    Without one all columns are loaded, and the rows of a sample have a hash of their cells for an index.
    """

    filters = True

    def __init__(self, query: Any) -> None:
        self._query, self._arrow = query, extra("pyarrow", "parquet")
        self.columns = list(query.columns)
        self._labels = list(self.columns)
        self._key: list[Hashable] = []
        self._rows: int | None = None
        if len(set(self.columns)) < len(self.columns):
            raise ValueError("Two columns of the query have one name. Rename one.")

    @abstractmethod
    def types_in(self, backend: str) -> dict[str, Any]:
        """The columns' own types, if a table of this backend can have them."""

    @abstractmethod
    def _count(self, query: Any) -> int: ...

    @abstractmethod
    def _read(self, query: Any, labels: list[Hashable]) -> Any:
        """An Arrow reader."""

    @abstractmethod
    def _share(self, query: Any, share: float) -> Any:
        """About this share of the rows, at random, and if the database can, the same ones each time."""

    @abstractmethod
    def _among(self, query: Any, name: str, values: Sequence[Any]) -> Any:
        """Text is compared without its padding."""

    @abstractmethod
    def _beyond(self, query: Any, name: str, bound: float, upper: bool) -> Any:
        """Without the rows past this bound."""

    @abstractmethod
    def _holds(self, name: str) -> type | None:
        """int, float or str, if the database compares the column's cells as Python would."""

    @property
    def rows(self) -> int:
        if self._rows is None:
            self._rows = self._count(self._query)
        return self._rows

    @property
    def known_rows(self) -> int | None:
        return self._rows

    def _needed(self, needs: Needs) -> list[Hashable]:
        self._key, self._rows = named_labels(self._labels, [needs.key]), None
        return needed_labels(self._labels, needs) if self._key else self._labels

    def _parts(self, labels: list[Hashable], query: Any = None) -> Iterator[Any]:
        has_every = self.is_sampled and not self._key
        labels = [label for label in self._labels if has_every or label in labels or label in self._key]
        with self._read(self._query if query is None else query, labels) as reader:
            empty = True
            for batch in reader:
                empty = False
                yield self._plain(self._arrow.Table.from_batches([batch]))
            if empty:
                yield self._plain(reader.schema.empty_table())

    def _plain(self, part: Any) -> Any:
        """Intervals become durations, with a month as 30 days, which is how databases compare them."""
        for place, field in enumerate(part.schema):
            if field.type == self._arrow.month_day_nano_interval():
                cells = (
                    cell and (30 * cell.months + cell.days) * DAY + cell.nanoseconds // 1000
                    for cell in part[place].to_pylist()
                )
                part = part.set_column(place, field.name, self._arrow.array(cells, self._arrow.duration("us")))
        return without_views(part)

    def _cells(self, part: Any, labels: list[Hashable], numbers: Ints) -> pd.DataFrame:
        index = row_index(numbers)
        if self._key:
            index = arrow_frame(part.select(self._key)).set_index(self._key).index.set_names([None] * len(self._key))
        elif self.is_sampled:  # a row's place would name another row on the next pass
            index = row_index((row_ids(arrow_frame(part.select(self._labels))) >> np.uint64(11)).astype(np.int64))
        return arrow_frame(part.select(labels)).set_axis(index) if labels else pd.DataFrame(index=index)

    def _drawn(self, labels: list[Hashable], needs: Needs) -> tuple[list[Any], Ints]:
        query, rows = self._query, self.rows
        if rows > needs.size and (query := self._inside(needs.where or {})) is not self._query:
            rows = self._count(query)
        self.is_sampled = rows > needs.size
        if (share := (needs.size + 5 * sqrt(needs.size) + 10) / max(rows, 1)) < 1:  # all but surely enough
            query = self._share(query, share)
        drawn = concatenated(list(self._parts(labels, query)))
        kept = sample_rows(len(drawn), needs.size, np.random.default_rng(0))
        if self._key:
            drawn = drawn.sort_by([(name, "ascending") for name in self._key])
        elif self.is_sampled:
            drawn = drawn.take(np.argsort(row_ids(arrow_frame(drawn)), kind="stable"))
        return [drawn.take(np.sort(kept))], np.arange(len(kept))

    def _inside(self, where: Mapping[str, Any]) -> Any:
        """At least the rows inside the limits. What a database might compare in another way is left to the session."""
        query = self._query
        for name, given in where.items():
            kind = self._holds(name) if name in self.columns else None
            if isinstance(given, tuple) and kind in (int, float):
                for bound, upper in zip(given, (False, True), strict=False):
                    if type(bound) in (int, float) and isfinite(bound):
                        margin = 1e-6 * abs(bound) * (1 if upper else -1)  # a stored float may be narrow
                        query = self._beyond(query, name, bound + margin, upper)
            elif isinstance(given, list) and kind in (int, str) and _are_plain(given, kind):
                query = self._among(query, name, given)
        return query

    def _candidates(
        self, labels: list[Hashable], key: list[Hashable], marks: list[Fingerprint]
    ) -> Iterator[tuple[Any, Ints]]:
        cells = {str(label): [mark.cells.get(str(label)) for mark in marks] for label in key or labels}
        return numbered(self._parts(labels, self._having(cells)), 2 * self.rows)

    def _named_candidates(self, labels: list[Hashable], named: list[Hashable]) -> Iterator[tuple[Any, Ints]]:
        values = [label.item() if isinstance(label, np.generic) else label for label in named]
        cells = {str(self._key[0]): values} if len(self._key) == 1 else {}
        return numbered(self._parts(labels, self._having(cells)), self.rows)

    def _batches_holding(self, positions: Ints) -> Iterator[Batch]:
        keys = self._keys[positions]
        cells = {str(name): keys.get_level_values(level).tolist() for level, name in enumerate(self._key)}
        return self._located(self._parts(self._labels, self._having(cells)), [], [], None)

    def _load(self, needs: Needs, copy: bool) -> pd.DataFrame:
        frame = super()._load(needs, copy)
        self._keys = frame.index
        return frame

    def _having(self, cells: Mapping[str, list[Any]]) -> Any:
        """At least the rows that have, in each of these columns, one of its cells."""
        query = self._query
        for name, values in cells.items():
            if (kind := self._holds(name)) in (int, str) and _are_plain(values, kind):
                query = self._among(query, name, list(dict.fromkeys(values)))
        return query


def _are_plain(values: list[Any], kind: type | None) -> bool:
    """A fingerprint has only a digest of a long text."""
    if not 0 < len(values) <= MOST_LISTED or any(type(value) is not kind for value in values):
        return False
    return kind is int or all(0 < len(v.strip()) <= LONGEST_TEXT and not v.startswith("sha256:") for v in values)


class DuckDBSource(DatabaseSource):
    def types_in(self, backend: str) -> dict[str, Any]:
        return dict(zip(self.columns, self._query.types, strict=True)) if backend == "duckdb" else {}

    def _count(self, query: Any) -> int:
        return int(query.aggregate("count(*)").fetchall()[0][0])

    def _read(self, query: Any, labels: list[Hashable]) -> Any:
        return query.project(", ".join(map(quoted, labels))).to_arrow_reader(ROWS)

    def _share(self, query: Any, share: float) -> Any:
        if self._key:
            return query.filter(f"hash({', '.join(map(quoted, self._key))}) < {int(share * 2**64)}::UBIGINT")
        return query.project("*, hash(row_number() OVER ()) AS __draw").filter(
            f"__draw < {int(share * 2**64)}::UBIGINT"
        )

    def _among(self, query: Any, name: str, values: Sequence[Any]) -> Any:
        duckdb, is_text = sys.modules["duckdb"], self._holds(name) is str
        column = duckdb.SQLExpression(f"trim({quoted(name)})" if is_text else quoted(name))
        return query.filter(column.isin(*(duckdb.ConstantExpression(v.strip() if is_text else v) for v in values)))

    def _beyond(self, query: Any, name: str, bound: float, upper: bool) -> Any:
        return query.filter(f"{quoted(name)} {'<=' if upper else '>='} '{bound!r}'::DOUBLE")

    def _holds(self, name: str) -> type | None:
        kind = self._query.types[self.columns.index(name)].id
        if kind.endswith(("int", "integer")):
            return int
        return {"float": float, "double": float, "decimal": float, "varchar": str}.get(kind)


def quoted(name: Hashable) -> str:
    return '"' + str(name).replace('"', '""') + '"'


class IbisSource(DatabaseSource):
    def __init__(self, query: Any) -> None:
        super().__init__(query)
        self._backend = sys.modules["ibis"].get_backend(query)
        kinds = query.schema().items() if self._backend.name == "postgres" else ()
        self._unbounded = [name for name, kind in kinds if kind.is_decimal() and (kind.precision or 99) > 38]
        """PostgreSQL's numbers of any length, which only text carries whole."""
        odd = (name for name, kind in kinds if kind.is_uuid() or kind.is_json() or kind.is_inet() or kind.is_macaddr())
        self._as_text = [*odd, *self._unbounded]

    def with_types(self, whole: Any) -> Any:
        for name in set(self._unbounded).intersection(whole.column_names):
            whole = whole.set_column(whole.column_names.index(name), name, whole[name].cast(self._arrow.float64()))
        return whole

    def _cells(self, part: Any, labels: list[Hashable], numbers: Ints) -> pd.DataFrame:
        return super()._cells(self.with_types(part), labels, numbers)

    def types_in(self, backend: str) -> dict[str, Any]:
        if backend != self._backend.name:
            return {}
        if backend == "duckdb":
            return DuckDBSource(self._backend.con.sql(self._backend.compile(self._query))).types_in(backend)
        return dict(self._query.schema())

    def _count(self, query: Any) -> int:
        return int(query.count().execute())

    def _read(self, query: Any, labels: list[Hashable]) -> Any:
        query = query.select([query[n].cast("string").name(n) if n in self._as_text else query[n] for n in labels])
        if self._backend.name == "duckdb":  # Ibis lags behind DuckDB's interface for batches
            query.limit(0).execute()  # which registers the tables that are in memory
            return self._backend.con.sql(self._backend.compile(query, limit=None)).to_arrow_reader(ROWS)
        if self._backend.name != "sqlite":
            return query.to_pyarrow_batches(chunk_size=ROWS, limit=None)
        schema = query.schema().to_pyarrow()
        return self._arrow.RecordBatchReader.from_batches(schema, self._from_cursor(query, schema))

    def _from_cursor(self, query: Any, schema: Any) -> Iterator[Any]:
        """Ibis would read all of a SQLite query before its first batch."""
        backend = self._backend
        with closing(backend.raw_sql(backend.compile(query, limit=None))) as cursor:
            while rows := cursor.fetchmany(ROWS):
                columns = []
                for cells, field in zip(zip(*rows, strict=True), schema, strict=True):
                    try:
                        columns.append(self._arrow.array(cells).cast(field.type))
                    except self._arrow.ArrowException as error:
                        raise ValueError(f"Column {field.name!r} holds more than {field.type}: {error}.") from None
                yield self._arrow.record_batch(columns, schema=schema)

    def _share(self, query: Any, share: float) -> Any:
        from ibis.common.exceptions import OperationNotDefinedError, UnsupportedOperationError

        if len(self._key) == 1 and self._holds(str(self._key[0])) is int:
            return query.filter(_spread(query[self._key[0]]) < share)
        try:
            self._backend.compile(seeded := query.sample(share, seed=0))
        except (OperationNotDefinedError, UnsupportedOperationError):
            return query.mutate(__draw=sys.modules["ibis"].row_number()).filter(lambda t: _spread(t["__draw"]) < share)
        return seeded

    def _among(self, query: Any, name: str, values: Sequence[Any]) -> Any:
        if self._holds(name) is str:
            return query.filter(query[name].strip().isin([value.strip() for value in values]))
        return query.filter(query[name].isin(values))

    def _beyond(self, query: Any, name: str, bound: float, upper: bool) -> Any:
        return query.filter(query[name] <= bound if upper else query[name] >= bound)

    def _holds(self, name: str) -> type | None:
        kind = self._query.schema()[name]
        if kind.is_integer():
            return int
        return float if kind.is_floating() or kind.is_decimal() else str if kind.is_string() else None


def _spread(numbers: Any) -> Any:
    """From 0 to 1. Multiples of the golden ratio spread evenly, and any database can work them out."""
    prime, golden = 2**31 - 1, 1_327_217_885
    return (numbers.cast("int64") % prime).abs() * golden % prime / prime
