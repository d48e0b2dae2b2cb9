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
from ...table.sources.database import ROWS, quoted
from ...table.sources.source import Source
from ...table.table import ADDED_PREFIX
from .cells import Scored
from .to_parquet import write_parquet


def write_database(batches: Iterable[Scored], connection: Any, name: str | None, source: Source, replace: bool) -> Any:
    """Returns the new table, as the connection's own kind of query."""
    target = _target(connection)
    if not isinstance(name, str) or not name.strip():
        raise ValueError('To export to a database, name the new table, as with table="orders_labeled".')
    if not replace and name.casefold() in map(str.casefold, target.tables()):
        raise ValueError(f"The database already has a table {name!r}. Name another, or pass replace=True.")
    with TemporaryDirectory() as folder:
        write_parquet(batches, path := Path(folder, "rows.parquet"), source)
        target.create(name, path, replace)
    return connection.table(name) if hasattr(connection, "list_tables") else connection.sql(f"FROM {quoted(name)}")


def _target(connection: Any) -> "_DuckDB | _Ibis":
    if "ibis" in sys.modules and isinstance(connection, sys.modules["ibis"].BaseBackend):
        return _DuckDB(connection.con) if connection.name == "duckdb" else _Ibis(connection)
    if "duckdb" in sys.modules and isinstance(connection, sys.modules["duckdb"].DuckDBPyConnection):
        return _DuckDB(connection)
    raise TypeError(
        f"Export to a path, a DuckDB connection or an Ibis connection, not to a {type(connection).__name__}. "
        "Ibis can take over a driver's connection, as with ibis.sqlite.from_connection(connection)."
    )


class _DuckDB:
    def __init__(self, connection: Any) -> None:
        self._connection = connection

    def tables(self) -> list[str]:
        return [name for (name,) in self._connection.execute("SHOW TABLES").fetchall()]

    def create(self, name: str, path: Path, replace: bool) -> None:
        """One statement, and so one transaction."""
        names = ", ".join(map(quoted, _names(extra("pyarrow.parquet", "parquet").read_schema(path).names)))
        create = "CREATE OR REPLACE" if replace else "CREATE"
        self._connection.execute(f"{create} TABLE {quoted(name)} ({names}) AS FROM read_parquet(?)", [str(path)])


class _Ibis:
    def __init__(self, backend: Any) -> None:
        self._backend = backend

    def tables(self) -> list[str]:
        return list(self._backend.list_tables())

    def create(self, name: str, path: Path, replace: bool) -> None:
        """The rows gather under another name, since not every database can hold one transaction open for them."""
        partial = f"{ADDED_PREFIX}partial_{uuid4().hex[:8]}"
        rename = f"ALTER TABLE {self._quoted(partial)} RENAME TO {self._quoted(name)}"
        try:
            self._fill(partial, path)
            if not replace:
                self._run(rename)
            elif self._backend.name in ("postgres", "sqlite"):
                self._run(self._drop(name), rename)
            else:
                self._backend.create_table(name, self._backend.table(partial), overwrite=True)
        finally:
            self._run(self._drop(partial))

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

    def _drop(self, name: str) -> str:
        return f"DROP TABLE IF EXISTS {self._quoted(name)}"

    def _quoted(self, name: str) -> str:
        from sqlglot import exp

        return str(exp.to_identifier(name, quoted=True).sql(self._backend.dialect))

    def _fill(self, name: str, path: Path) -> None:
        arrow, ibis = extra("pyarrow", "parquet"), sys.modules["ibis"]
        with extra("pyarrow.parquet", "parquet").ParquetFile(path) as file:
            kinds = [kind.value_type if arrow.types.is_dictionary(kind) else kind for kind in file.schema_arrow.types]
            kinds = [arrow.string() if arrow.types.is_null(kind) else kind for kind in kinds]
            schema = arrow.schema(zip(_names(file.schema_arrow.names), kinds, strict=True))
            self._backend.create_table(name, schema=ibis.Schema.from_pyarrow(schema))
            for batch in file.iter_batches(ROWS):
                rows = ibis.memtable(arrow.table(batch).rename_columns(schema.names).cast(schema))
                try:
                    self._backend.insert(name, rows)
                finally:
                    self._run(self._drop(rows.get_name()))  # Ibis would keep it until the end


def _names(names: list[str]) -> list[str]:
    """Most databases do not tell capitals apart."""
    found: list[str] = []
    for name in names:
        free = name
        while free.casefold() in map(str.casefold, found):
            free = ADDED_PREFIX + free
        found.append(free)
    return found
