"""A new table in a database, which appears whole or not at all.

The rows go to a Parquet file first: a connection cannot write while it streams the rows that are being scored.
"""

import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

from ...table.frames import extra
from ...table.sources.database import ROWS, DatabaseSource, quoted
from ...table.sources.source import Source
from ...table.table import ADDED_PREFIX
from .cells import Scored, typed
from .to_parquet import write_parquet


def write_database(batches: Iterable[Scored], connection: Any, table: str | None, source: Source, replace: bool) -> Any:
    """`table` may start with a schema and a dot. Returns it as the connection's own kind of query."""
    is_ibis = "ibis" in sys.modules and isinstance(connection, sys.modules["ibis"].BaseBackend)
    if not is_ibis and not (
        "duckdb" in sys.modules and isinstance(connection, sys.modules["duckdb"].DuckDBPyConnection)
    ):
        raise TypeError(
            f"Export to a path, a DuckDB connection or an Ibis connection, not to a {type(connection).__name__}. "
            "Ibis can take over a driver's connection, as with ibis.sqlite.from_connection(connection)."
        )
    if not isinstance(table, str) or not all(table.split(".")):
        raise ValueError('To export to a database, name the new table, as with table="orders_labeled".')
    schema, _, name = table.rpartition(".")
    backend = connection.name if is_ibis else "duckdb"
    target = (
        _DuckDB(connection.con if is_ibis else connection, schema) if backend == "duckdb" else _Ibis(connection, schema)
    )
    if not replace and name.casefold() in map(str.casefold, target.tables()):
        raise ValueError(f"The database already has a table {table!r}. Name another, or pass replace=True.")
    types = source.types_in(backend) if isinstance(source, DatabaseSource) else {}
    with TemporaryDirectory() as folder:
        write_parquet(batches if types else typed(batches, source), path := Path(folder, "rows.parquet"))
        target.create(name, path, types, replace)
    if is_ibis:
        return connection.table(name, database=schema or None)
    return connection.sql(f"FROM {'.'.join(map(quoted, table.split('.')))}")


class _DuckDB:
    def __init__(self, connection: Any, schema: str) -> None:
        self._connection = connection
        self._prefix = "".join(f"{quoted(part)}." for part in schema.split(".") if part)

    def tables(self) -> list[str]:
        listing = f"SHOW TABLES FROM {self._prefix[:-1]}" if self._prefix else "SHOW TABLES"
        return [name for (name,) in self._connection.execute(listing).fetchall()]

    def create(self, name: str, path: Path, types: dict[str, Any], replace: bool) -> None:
        """One statement, and so one transaction."""
        names = _free_names(extra("pyarrow.parquet", "parquet").read_schema(path).names)
        columns = ", ".join(f"{_cast(quoted(name), types.get(name))} AS {quoted(name)}" for name in names)
        self._connection.execute(
            f"CREATE {'OR REPLACE ' * replace}TABLE {self._prefix}{quoted(name)} AS "
            f"SELECT {columns} FROM read_parquet(?) AS written({', '.join(map(quoted, names))})",
            [str(path)],
        )


def _cast(column: str, kind: Any) -> str:
    """Parquet has no intervals, so they come back as microseconds."""
    if kind is None:
        return column
    return f"to_microseconds({column})" if kind.id == "interval" else f"{column}::{kind}"


class _Ibis:
    def __init__(self, backend: Any, schema: str) -> None:
        self._backend, self._schema = backend, schema or None

    def tables(self) -> list[str]:
        return list(self._backend.list_tables(database=self._schema))

    def create(self, name: str, path: Path, types: dict[str, Any], replace: bool) -> None:
        """The rows gather under another name, since not every database can hold one transaction open for them."""
        backend = self._backend
        partial = f"{ADDED_PREFIX}partial_{uuid4().hex[:8]}"
        rename = f"ALTER TABLE {self._path(partial)} RENAME TO {self._quoted(name)}"
        try:
            self._fill(partial, path, types)
            if not replace:
                self._run(rename)
            elif backend.name in ("postgres", "sqlite"):
                self._run(f"DROP TABLE IF EXISTS {self._path(name)}", rename)
            else:
                rows = backend.table(partial, database=self._schema)
                backend.create_table(name, rows, database=self._schema, overwrite=True)
        finally:
            self._run(f"DROP TABLE IF EXISTS {self._path(partial)}")

    def _fill(self, name: str, path: Path, types: dict[str, Any]) -> None:
        arrow, ibis = extra("pyarrow", "parquet"), sys.modules["ibis"]
        with extra("pyarrow.parquet", "parquet").ParquetFile(path) as file:
            names = _free_names(file.schema_arrow.names)
            plain = arrow.schema(zip(names, map(_plain_type, file.schema_arrow.types), strict=True))
            schema = ibis.Schema.from_pyarrow(plain)
            self._backend.create_table(name, schema=schema, database=self._schema)
            for batch in file.iter_batches(ROWS):
                rows = ibis.memtable(arrow.table(batch).rename_columns(names).cast(plain))
                try:
                    self._backend.insert(name, rows, database=self._schema)
                finally:  # or Ibis would keep its copy until the connection closes
                    self._run(f"DROP TABLE IF EXISTS {self._quoted(rows.get_name())}")
        if self._backend.name == "postgres":  # which has types that Arrow carries as text
            self._restore(name, ibis.schema({column: kind for column, kind in types.items() if kind != schema[column]}))

    def _restore(self, name: str, types: Any) -> None:
        changes = []
        for definition in types.to_sqlglot_column_defs("postgres"):
            column = self._quoted(definition.name)
            kind = definition.kind.sql("postgres")
            changes.append(f"ALTER COLUMN {column} TYPE {kind} USING {column}::{kind}")
        if changes:
            self._run(f"ALTER TABLE {self._path(name)} {', '.join(changes)}")

    def _run(self, *statements: str) -> None:
        """As one transaction, where the database has them for tables."""
        if self._backend.name == "postgres":
            self._backend.raw_sql("; ".join(statements)).close()
        elif self._backend.name == "sqlite":
            with self._backend.con as connection:
                for statement in ("SAVEPOINT vswidget", *statements):
                    connection.execute(statement)
        else:
            for statement in statements:
                self._backend.raw_sql(statement)

    def _path(self, name: str) -> str:
        return ".".join(map(self._quoted, [*(self._schema.split(".") if self._schema else []), name]))

    def _quoted(self, name: str) -> str:
        from sqlglot import exp

        return str(exp.to_identifier(name, quoted=True).sql(self._backend.dialect))


def _plain_type(kind: Any) -> Any:
    arrow = extra("pyarrow", "parquet")
    kind = kind.value_type if arrow.types.is_dictionary(kind) else kind
    return arrow.string() if arrow.types.is_null(kind) else kind


def _free_names(names: list[str]) -> list[str]:
    """Most databases do not tell capitals apart."""
    found: list[str] = []
    for name in names:
        free = name
        while free.casefold() in map(str.casefold, found):
            free = ADDED_PREFIX + free
        found.append(free)
    return found
