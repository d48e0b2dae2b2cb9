"""A new table in a database, which appears whole or not at all."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

import pandas as pd

from ...table.frames import extra, is_from
from ...table.sources.database import ROWS, DatabaseSource, DuckDBSource, IbisSource
from ...table.sources.source import Source
from ...table.table import ADDED_PREFIX
from ..rules.writing.sql_dialect import Dialect
from .cells import Scored, as_text, typed
from .to_parquet import write_parquet


def new_table(connection: Any, table: str | None, replace: bool) -> "NewTable":
    """`table` may start with a schema and a dot."""
    if not (is_from(connection, "ibis", "BaseBackend") or is_from(connection, "duckdb", "DuckDBPyConnection")):
        raise TypeError(
            f"Export to a path, a DuckDB connection or an Ibis connection, not to a {type(connection).__name__}. "
            "Ibis can take over a driver's connection, as with ibis.sqlite.from_connection(connection)."
        )
    if not isinstance(table, str) or not all(table.split(".")):
        raise ValueError('To export to a database, name the new table, as with table="orders_labeled".')
    backend = getattr(connection, "name", "duckdb")
    kind: Any = {"duckdb": _InDuckDB, "sqlite": _InSQLite, "postgres": _InPostgreSQL}.get(backend, _InIbis)
    new: NewTable = kind(connection, backend, table, replace)
    if not replace and new.name.casefold() in map(str.casefold, new.others()):
        raise ValueError(f"The database already has a table {table!r}. Name another, or pass replace=True.")
    return new


class NewTable(ABC):
    def __init__(self, connection: Any, backend: str, table: str, replace: bool) -> None:
        self._connection, self.backend, self._replace = connection, backend, replace
        self._schema, _, self.name = table.rpartition(".")
        self.dialect = Dialect(backend if backend == "duckdb" else _dialect_of(connection))

    def write(self, batches: Iterable[Scored], source: Source) -> Any:
        """By way of a Parquet file, as a connection cannot write while it streams the rows that are being scored."""
        types = source.types_in(self.backend) if isinstance(source, DatabaseSource) else {}
        with TemporaryDirectory() as folder:
            write_parquet(batches if types else typed(batches, source), path := Path(folder, "rows.parquet"))
            schema = extra("pyarrow.parquet", "parquet").read_schema(path)
            self._from_file(path, dict(zip(free_names(schema.names), schema.types, strict=True)), types)
        return self.opened()

    def opened(self) -> Any:
        """As the connection's own kind of query."""
        if is_from(self._connection, "ibis", "BaseBackend"):
            return self._connection.table(self.name, database=self._schema or None)
        return self._connection.sql(f"FROM {self._path(self.name)}")

    @abstractmethod
    def others(self) -> list[str]:
        """The tables of its schema."""

    @abstractmethod
    def reaching(self, source: DatabaseSource) -> AbstractContextManager[str | None]:
        """A context, in which it gives the source's rows as SQL for FROM. None if another connection has them."""

    @abstractmethod
    def count(self, rows: str) -> int:
        """Of SQL for FROM."""

    @abstractmethod
    def select(self, query: str, types: dict[str, Any]) -> None:
        """Make it of a query's rows, whose columns have these names and types."""

    @abstractmethod
    def _from_file(self, path: Path, written: dict[str, Any], types: dict[str, Any]) -> None:
        """By the columns' names: their types in the file, and those that they had in a database of this kind."""

    def _path(self, *name: str) -> str:
        return ".".join(map(self.dialect.identifier, filter(None, [*self._schema.split("."), *name])))


class _InDuckDB(NewTable):
    @property
    def _driver(self) -> Any:
        return getattr(self._connection, "con", self._connection)  # Ibis has it inside

    def others(self) -> list[str]:
        listing = f"SHOW TABLES FROM {self._path()}" if self._schema else "SHOW TABLES"
        return [name for (name,) in self._driver.execute(listing).fetchall()]

    @contextmanager
    def reaching(self, source: DatabaseSource) -> Iterator[str | None]:
        view = None
        with suppress(sys.modules["duckdb"].InvalidInputException):  # the relation is another connection's
            if isinstance(source, DuckDBSource):
                self._driver.register(name := _scratch_name(), source.query)
                view = name
        try:
            yield view
        finally:
            if view:
                self._driver.unregister(view)

    def count(self, rows: str) -> int:
        return int(self._driver.execute(f"SELECT count(*) FROM {rows}").fetchall()[0][0])

    def select(self, query: str, types: dict[str, Any]) -> None:
        """One statement, and so one transaction."""
        create = f"CREATE {'OR REPLACE ' if self._replace else ''}TABLE {self._path(self.name)}"
        self._driver.execute(f"{create} AS {query}").fetchall()

    def _from_file(self, path: Path, written: dict[str, Any], types: dict[str, Any]) -> None:
        quoted = {name: self.dialect.identifier(name) for name in written}
        columns = (f"{_cast(column, written[name], types.get(name))} AS {column}" for name, column in quoted.items())
        file = f"read_parquet({self.dialect.literal(path)}) AS written({', '.join(quoted.values())})"
        self.select(f"SELECT {', '.join(columns)} FROM {file}", types)


def _cast(column: str, written: Any, kind: Any) -> str:
    if extra("pyarrow", "parquet").types.is_duration(written):  # which Parquet holds as a count of ticks
        return f"to_microseconds(({column}::HUGEINT * {pd.Timedelta(1, written.unit).value} // 1000)::BIGINT)"
    return column if kind is None else f"{column}::{kind}"


class _InIbis(NewTable):
    def others(self) -> list[str]:
        return list(self._connection.list_tables(database=self._schema or None))

    @contextmanager
    def reaching(self, source: DatabaseSource) -> Iterator[str | None]:
        is_here = isinstance(source, IbisSource) and source.backend is self._connection
        yield f"({self._connection.compile(source.query, limit=None)})" if is_here else None

    def count(self, rows: str) -> int:
        with closing(self._connection.raw_sql(f"SELECT count(*) FROM {rows}")) as cursor:
            return int(cursor.fetchone()[0])

    def select(self, query: str, types: dict[str, Any]) -> None:
        with self._created(sys.modules["ibis"].schema(types)) as name:
            self._run(f"INSERT INTO {self._path(name)} {query}")

    def _from_file(self, path: Path, written: dict[str, Any], types: dict[str, Any]) -> None:
        ibis = sys.modules["ibis"]
        schema = ibis.schema({name: self._held_as(ibis.dtype(_plain_type(kind))) for name, kind in written.items()})
        with self._created(schema) as name, extra("pyarrow.parquet", "parquet").ParquetFile(path) as file:
            for batch in file.iter_batches(ROWS):
                self._insert(name, batch.rename_columns(list(written)), schema)
            self._restore(name, {column: kind for column, kind in types.items() if kind != schema[column]})

    @contextmanager
    def _created(self, schema: Any) -> Iterator[str]:
        """The rows gather under another name, since not every database can hold one transaction open for them."""
        partial = _scratch_name()
        try:
            self._connection.create_table(partial, schema=schema, database=self._schema or None)
            yield partial
            rename = f"ALTER TABLE {self._path(partial)} RENAME TO {self.dialect.identifier(self.name)}"
            if self._replace:
                self._swap(partial, rename)
            else:
                self._run(rename)
        finally:
            self._run(f"DROP TABLE IF EXISTS {self._path(partial)}")

    def _held_as(self, kind: Any) -> Any:
        """The type of a column for such cells."""
        return kind

    def _insert(self, name: str, batch: Any, schema: Any) -> None:
        rows = extra("pyarrow", "parquet").table(batch).cast(schema.to_pyarrow())
        self._connection.insert(name, sys.modules["ibis"].memtable(rows), database=self._schema or None)

    def _restore(self, name: str, types: dict[str, Any]) -> None:
        """Give these columns the types that they had in the source."""

    def _swap(self, partial: str, rename: str) -> None:
        rows = self._connection.table(partial, database=self._schema or None)
        self._connection.create_table(self.name, rows, database=self._schema or None, overwrite=True)

    def _run(self, statement: str) -> None:
        self._connection.raw_sql(statement)


class _InSQLite(_InIbis):
    """Ibis would send the cells through pandas, which rounds long integers beside a gap, and fails on many types."""

    def _held_as(self, kind: Any) -> Any:
        return "string" if kind.is_nested() or kind.is_interval() else kind

    def _insert(self, name: str, batch: Any, schema: Any) -> None:
        rows = _rows(batch, [kind.is_string() or kind.is_temporal() or kind.is_decimal() for kind in schema.types])
        with self._connection.con as driver:
            driver.executemany(f"INSERT INTO {self._path(name)} VALUES ({', '.join('?' * len(schema))})", rows)

    def _swap(self, partial: str, rename: str) -> None:
        self._run(f"DROP TABLE IF EXISTS {self._path(self.name)}", rename)

    def _run(self, *statements: str) -> None:
        with self._connection.con as driver:
            for statement in ("SAVEPOINT vswidget", *statements):
                driver.execute(statement)


class _InPostgreSQL(_InIbis):
    def _held_as(self, kind: Any) -> Any:
        """Its one interval type has fractions of a second."""
        if kind.is_interval():
            return kind.copy(unit="s")
        return "string" if any(nested in str(kind) for nested in ("struct<", "map<")) else kind

    def _insert(self, name: str, batch: Any, schema: Any) -> None:
        with self._connection.begin() as cursor, cursor.copy(f"COPY {self._path(name)} FROM STDIN") as copy:
            for row in _rows(batch, [kind.is_string() for kind in schema.types]):
                copy.write_row(row)

    def _restore(self, name: str, types: dict[str, Any]) -> None:
        """Arrow carries some of them as text."""
        changes = []
        for definition in sys.modules["ibis"].schema(types).to_sqlglot_column_defs("postgres"):
            column = self.dialect.identifier(definition.name)
            kind = definition.kind.sql("postgres")
            changes.append(f"ALTER COLUMN {column} TYPE {kind} USING {column}::{kind}")
        if changes:
            self._run(f"ALTER TABLE {self._path(name)} {', '.join(changes)}")

    def _swap(self, partial: str, rename: str) -> None:
        """Statements that are sent together are one transaction."""
        self._run(f"DROP TABLE IF EXISTS {self._path(self.name)}; {rename}")


def _rows(batch: Any, are_text: list[bool]) -> Iterator[tuple[Any, ...]]:
    columns = zip((column.to_pylist() for column in batch.columns), are_text, strict=True)
    return zip(*([c if c is None or not text else as_text(c) for c in cells] for cells, text in columns), strict=True)


def _dialect_of(backend: Any) -> str:
    """Ibis has dialects of its own, each derived from one of sqlglot's."""
    return str(next(kind for kind in backend.dialect.__mro__ if kind.__module__.startswith("sqlglot")).__name__)


def _scratch_name() -> str:
    return f"{ADDED_PREFIX}partial_{uuid4().hex[:8]}"


def _plain_type(kind: Any) -> Any:
    arrow = extra("pyarrow", "parquet")
    kind = kind.value_type if arrow.types.is_dictionary(kind) else kind
    return arrow.string() if arrow.types.is_null(kind) else kind


def free_names(names: list[str]) -> list[str]:
    """Most databases do not tell capitals apart."""
    found: list[str] = []
    for name in names:
        free = name
        while free.casefold() in map(str.casefold, found):
            free = ADDED_PREFIX + free
        found.append(free)
    return found
