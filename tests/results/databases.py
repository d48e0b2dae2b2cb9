"""Real databases that hold a table as people load it, and say which of its rows a condition selects."""

import os
import shutil
import sqlite3
import subprocess
import tempfile
import warnings
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pandas as pd
import psycopg
import pyarrow as pa
import pytest
from psycopg.sql import Identifier

ZONE = "Pacific/Auckland"
"""Far from UTC, so that a condition which leans on the database's own zone selects other rows."""


def as_arrow(table):
    """As Polars and Parquet hold it: a float's NaN stays NaN, and does not become NULL."""
    columns = [pa.array(cells, from_pandas=cells.dtype not in ("f4", "f8")) for _, cells in table.items()]
    return pa.table([pa.array(range(len(table))), *columns], ["n", *map(str, table)])


class DuckDB:
    dialects = ("duckdb", None)

    def __init__(self):
        self.connection = duckdb.connect(config={"threads": 1})
        self.connection.execute(f"SET TimeZone = '{ZONE}'")

    def load(self, table):
        self.connection.register("loaded", as_arrow(table))
        self.connection.execute("CREATE OR REPLACE TABLE t AS FROM loaded")

    def select(self, condition):
        return [row for (row,) in self.connection.execute(f"SELECT n FROM t WHERE {condition} ORDER BY n").fetchall()]


class SQLite(DuckDB):
    dialects = ("sqlite",)

    def __init__(self):
        self.connection = sqlite3.connect(":memory:")

    def load(self, table):
        table = table.astype({name: float for name in table if pd.api.types.infer_dtype(table[name]) == "decimal"})
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # pandas warns that it stores durations as integers
            table.to_sql("t", self.connection, index_label="n", if_exists="replace")


class PostgreSQL(DuckDB):
    dialects = ("postgres", None)
    types = (
        ("timestamp[", "timestamp"),
        ("duration", "interval"),
        ("time", "time"),
        ("date", "date"),
        ("int8", "smallint"),
        ("int", "bigint"),
        ("float", "real"),
        ("double", "double precision"),
        ("decimal", "numeric"),
        ("bool", "boolean"),
        ("", "text"),
    )

    def __init__(self, folder):
        self.connection = psycopg.connect(host=folder, user="test", dbname="postgres", autocommit=True)

    def load(self, table):
        arrow = as_arrow(table)
        columns = [f"{Identifier(field.name).as_string()} {self._type(str(field.type))}" for field in arrow.schema]
        self.connection.execute(f"DROP TABLE IF EXISTS t; CREATE TABLE t ({', '.join(columns)})")
        with self.connection.cursor().copy("COPY t FROM STDIN") as copy:
            for row in zip(*(column.to_pylist() for column in arrow.columns), strict=True):
                copy.write_row(row)

    def _type(self, arrow):
        return "timestamptz" if "tz=" in arrow else next(name for start, name in self.types if arrow.startswith(start))


@contextmanager
def postgres_server():
    """On a socket in a folder of its own, with no network. Debian keeps the programs off the PATH."""
    found = shutil.which("pg_ctl") or max(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None)
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed.")
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:

        def control(*arguments):
            subprocess.run([found, "-s", "-D", f"{folder}/data", *arguments], check=True, user=user, cwd=folder)

        if user:
            shutil.chown(folder, user)
        control("init", "-o", "--no-sync --username=test --auth=trust --encoding=UTF8 --locale=C")
        control("start", "-l", "log", "-o", f"-k {folder} -c listen_addresses= -c fsync=off -c timezone={ZONE}")
        try:
            yield folder
        finally:
            control("stop", "--mode=immediate")
