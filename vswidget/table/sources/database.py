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
from ..frames import arrow_frame, extra, is_from, without_views
from ..identity import Fingerprint
from ..identity.hashes import row_ids
from .scanned import Scanned, arrow_cells, concatenated, numbered, row_index
from .source import Batch, Needs, named_labels, needed_labels

ROWS = 65_536  # at once; most drivers make a Python object of each cell
DAY = 86_400 * 10**6  # microseconds
MOST_LISTED = 20_000  # values in one IN: below what the drivers take


def open_database(table: Any) -> "DatabaseSource | None":
    if is_from(table, "duckdb", "DuckDBPyRelation"):
        return DuckDBSource(table)
    if not is_from(table, "ibis", "Table"):
        return None
    if (backend := sys.modules["ibis"].get_backend(table)).name != "duckdb":
        return IbisSource(table, backend)
    # Ibis 12 cannot read batches from DuckDB 2, so it only writes the query.
    table.limit(0).execute()  # which registers the tables that are in memory
    return DuckDBSource(backend.con.sql(backend.compile(table, limit=None)))


class DatabaseSource(Scanned):
    """Rows come in no fixed order. With a key, its values are their index.

    Without one all columns are loaded, and the rows of a sample have a hash of their cells for an index.
    """

    filters = True
    sample: pd.DataFrame
    """The rows of the latest table."""

    def __init__(self, query: Any) -> None:
        self.query = query
        self._arrow = extra("pyarrow", "parquet")
        self.columns = list(query.columns)
        self._labels = list(self.columns)
        self.key: list[Hashable] = []
        if len(set(self.columns)) < len(self.columns):
            raise ValueError("Two columns of the query have one name. Rename one.")

    @abstractmethod
    def types_in(self, backend: str) -> dict[str, Any]:
        """The columns' own types, if a table of this backend can have them."""

    @abstractmethod
    def _size(self, query: Any) -> int: ...

    @abstractmethod
    def _select(self, query: Any, labels: list[Hashable]) -> Any: ...

    @abstractmethod
    def _read(self, query: Any) -> Any:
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

    def _count(self) -> int:
        return self._size(self.query)

    def distinct(self, name: str) -> pd.Series | None:
        """The values of a column in all rows, if they are few enough to list."""
        with self._read(self._select(self.query, [name]).distinct().limit(MOST_LISTED + 1)) as reader:
            cells = arrow_frame(self.with_types(self._plain(reader.read_all())))[name]
        return cells if len(cells) <= MOST_LISTED else None

    def _needed(self, needs: Needs) -> list[Hashable]:
        self.key, self._counted = named_labels(self._labels, [needs.key]), None
        return needed_labels(self._labels, needs) if self.key else self._labels

    def _parts(self, labels: list[Hashable], query: Any = None) -> Iterator[Any]:
        has_every = self.is_sampled and not self.key
        labels = [label for label in self._labels if has_every or label in labels or label in self.key]
        with self._read(self._select(self.query if query is None else query, labels)) as reader:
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
        if self.key:
            index = arrow_frame(part.select(self.key)).set_index(self.key).index.set_names([None] * len(self.key))
        elif self.is_sampled:  # a row's place would name another row on the next pass
            index = row_index((row_ids(arrow_frame(part.select(self._labels))) >> np.uint64(11)).astype(np.int64))
        return arrow_cells(part, labels, index)

    def _drawn(self, labels: list[Hashable], needs: Needs) -> tuple[list[Any], Ints]:
        query, rows = self.query, self.rows
        if rows > needs.size and (query := self._inside(needs.where or {})) is not self.query:
            rows = self._size(query)
        self.is_sampled = rows > needs.size
        if (share := (needs.size + 5 * sqrt(needs.size) + 10) / max(rows, 1)) < 1:  # all but surely enough
            query = self._share(query, share)
        drawn = concatenated(list(self._parts(labels, query)))
        kept = sample_rows(len(drawn), needs.size, np.random.default_rng(0))
        if self.key:
            drawn = drawn.sort_by([(name, "ascending") for name in self.key])
        elif self.is_sampled:
            drawn = drawn.take(np.argsort(row_ids(arrow_frame(drawn)), kind="stable"))
        return [drawn.take(np.sort(kept))], np.arange(len(kept))

    def _inside(self, where: Mapping[str, Any]) -> Any:
        """At least the rows inside the limits. What a database might compare in another way is left to the session."""
        query = self.query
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
        cells = {str(self.key[0]): values} if len(self.key) == 1 else {}
        return numbered(self._parts(labels, self._having(cells)), self.rows)

    def _batches_holding(self, positions: Ints) -> Iterator[Batch]:
        keys = self.sample.index[positions]
        cells = {str(name): keys.get_level_values(level).tolist() for level, name in enumerate(self.key)}
        return self._located(self._parts(self._labels, self._having(cells)), [], [], None)

    def _load(self, needs: Needs, copy: bool) -> pd.DataFrame:
        self.sample = super()._load(needs, copy)
        return self.sample

    def _having(self, cells: Mapping[str, list[Any]]) -> Any:
        """At least the rows that have, in each of these columns, one of its cells."""
        query = self.query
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
        return dict(zip(self.columns, self.query.types, strict=True)) if backend == "duckdb" else {}

    def _size(self, query: Any) -> int:
        return int(query.aggregate("count(*)").fetchall()[0][0])

    def _select(self, query: Any, labels: list[Hashable]) -> Any:
        return query.project(", ".join(map(quoted, labels)))

    def _read(self, query: Any) -> Any:
        return query.to_arrow_reader(ROWS)

    def _share(self, query: Any, share: float) -> Any:
        below = f"< {int(share * 2**64)}::UBIGINT"
        if self.key:  # a filter on the table itself, so that other rows' cells are never unpacked
            return query.filter(f"hash({', '.join(map(quoted, self.key))}) {below}")
        return query.project("*, hash(row_number() OVER ()) AS __draw").filter(f"__draw {below}")

    def _among(self, query: Any, name: str, values: Sequence[Any]) -> Any:
        duckdb = sys.modules["duckdb"]
        is_text = self._holds(name) is str
        column = duckdb.SQLExpression(f"trim({quoted(name)})" if is_text else quoted(name))
        return query.filter(column.isin(*(duckdb.ConstantExpression(v.strip() if is_text else v) for v in values)))

    def _beyond(self, query: Any, name: str, bound: float, upper: bool) -> Any:
        return query.filter(f"{quoted(name)} {'<=' if upper else '>='} '{bound!r}'::DOUBLE")

    def _holds(self, name: str) -> type | None:
        kind = self.query.types[self.columns.index(name)].id
        if kind.endswith(("int", "integer")):
            return int
        return {"float": float, "double": float, "decimal": float, "varchar": str}.get(kind)


def quoted(name: Hashable) -> str:
    return '"' + str(name).replace('"', '""') + '"'


class IbisSource(DatabaseSource):
    def __init__(self, query: Any, backend: Any) -> None:
        super().__init__(query)
        self.backend = backend
        kinds = query.schema().items() if self.backend.name == "postgres" else ()
        self._unbounded = [name for name, kind in kinds if kind.is_decimal() and (kind.precision or 99) > 38]
        """PostgreSQL's numbers of any length, which only text carries whole."""
        odd = (name for name, kind in kinds if kind.is_uuid() or kind.is_json() or kind.is_inet() or kind.is_macaddr())
        clocks = (name for name, kind in query.schema().items() if kind.is_time() and backend.name == "sqlite")
        self._as_text = [*odd, *clocks, *self._unbounded]

    def with_types(self, whole: Any) -> Any:
        for name in set(self._unbounded).intersection(whole.column_names):
            whole = whole.set_column(whole.column_names.index(name), name, whole[name].cast(self._arrow.float64()))
        return whole

    def _cells(self, part: Any, labels: list[Hashable], numbers: Ints) -> pd.DataFrame:
        return super()._cells(self.with_types(part), labels, numbers)

    def types_in(self, backend: str) -> dict[str, Any]:
        return dict(self.query.schema()) if backend == self.backend.name else {}

    def _size(self, query: Any) -> int:
        return int(query.count().execute())

    def _select(self, query: Any, labels: list[Hashable]) -> Any:
        return query.select([query[n].cast("string").name(n) if n in self._as_text else query[n] for n in labels])

    def _read(self, query: Any) -> Any:
        if self.backend.name != "sqlite":
            return query.to_pyarrow_batches(chunk_size=ROWS, limit=None)
        schema = query.schema().to_pyarrow()
        return self._arrow.RecordBatchReader.from_batches(schema, self._from_cursor(query, schema))

    def _from_cursor(self, query: Any, schema: Any) -> Iterator[Any]:
        """Ibis would read all of a SQLite query before its first batch."""
        backend = self.backend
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
        """Not every database has a sample that takes a seed."""
        by_key = len(self.key) == 1 and self._holds(str(self.key[0])) is int
        query = query.mutate(__draw=query[self.key[0]] if by_key else sys.modules["ibis"].row_number())
        return query.filter(_spread(query["__draw"]) < share)

    def _among(self, query: Any, name: str, values: Sequence[Any]) -> Any:
        if self._holds(name) is str:
            return query.filter(query[name].strip().isin([value.strip() for value in values]))
        return query.filter(query[name].isin(values))

    def _beyond(self, query: Any, name: str, bound: float, upper: bool) -> Any:
        return query.filter(query[name] <= bound if upper else query[name] >= bound)

    def _holds(self, name: str) -> type | None:
        kind = self.query.schema()[name]
        if kind.is_integer():
            return int
        return float if kind.is_floating() or kind.is_decimal() else str if kind.is_string() else None


def _spread(numbers: Any) -> Any:
    """From 0 to 1. Multiples of the golden ratio spread evenly, and any database can work them out."""
    prime, golden = 2**31 - 1, 1_327_217_885
    return (numbers.cast("int64") % prime).abs() * golden % prime / prime
