"""Opening each kind of source, beside the plainest way to read or sample it.

`python -m benchmarks.sources 10` measures the database on so many millions of rows.
"""

import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd

import vswidget as vs
from vswidget.table.sources import DEFAULT_SAMPLE

from .large import peak_megabytes
from .page import table
from .plan import Plan

HEADS = ["Source", "Rows", "Peer", "Its time", "Its memory", "First row", "Ratio", "Peak memory"]
FILES: dict[str, tuple[int, str, Callable[[pd.DataFrame, Path], Any], Callable[[Path], Any]]] = {
    "csv": (1_000_000, "read_csv", lambda rows, path: rows.to_csv(path, index=False), pd.read_csv),
    "jsonl": (
        200_000,
        "read_json",
        lambda rows, path: rows.to_json(path, orient="records", lines=True),
        lambda path: pd.read_json(path, lines=True),
    ),
    "xlsx": (
        50_000,
        "read_excel",
        lambda rows, path: rows.to_excel(path, index=False, engine="xlsxwriter"),
        lambda path: pd.read_excel(path, engine="calamine"),
    ),
}
DATABASES = {"DuckDB": {}, "DuckDB, `memory_limit` of 400 MB": {"memory_limit": "400MB"}}
"""Left to itself, DuckDB keeps every block that it has read, up to most of the machine's memory."""
ORDERS = """
    SELECT range AS id, round(100 * random(), 2) AS price, random() AS weight, (5000 * random())::INT AS stock,
        ['north', 'south', 'west', 'online'][1 + range % 4] AS shop
    FROM range({rows})
"""


def seconds(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def first_row(source: Any) -> tuple[float, float]:
    """Its seconds, and the process's peak memory."""
    with warnings.catch_warnings(action="ignore"):
        return seconds(lambda: vs.Session(source, key="id").ask()), peak_megabytes()


def write_database(path: Path, rows: int) -> None:
    with duckdb.connect(path) as connection:
        connection.execute(f"CREATE TABLE orders AS {ORDERS.format(rows=rows)}")


def own_sample(path: Path, config: Any) -> tuple[float, float]:
    with duckdb.connect(path, read_only=True, config=config) as connection:
        return seconds(lambda: connection.sql(f"FROM orders USING SAMPLE {DEFAULT_SAMPLE} ROWS").df()), peak_megabytes()


def first_row_in_database(path: Path, config: Any) -> tuple[float, float]:
    with duckdb.connect(path, read_only=True, config=config) as connection:
        return first_row(connection.table("orders"))


def write_file(ending: str, path: Path) -> None:
    rows, _, write, _ = FILES[ending]
    write(duckdb.execute(ORDERS.format(rows=rows)).df(), path)


def read_file(ending: str, path: Path) -> tuple[float, float]:
    return seconds(lambda: FILES[ending][3](path)), peak_megabytes()


def rows_for(millions: int, endings: list[str]) -> list[list[str]]:
    """A new process for each step, so that its peak memory is its own."""
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool,
    ):
        pool.submit(write_database, path := Path(folder, "orders.duckdb"), millions * 10**6).result()
        found = []
        for name, config in DATABASES.items():
            peer, ours = (
                np.median([pool.submit(work, path, config).result() for _ in range(3)], axis=0)
                for work in (own_sample, first_row_in_database)
            )
            found.append(_cells(name, millions * 10**6, "`USING SAMPLE`", peer, ours))
        for ending in endings:
            rows, name, *_ = FILES[ending]
            pool.submit(write_file, ending, path := Path(folder, f"orders.{ending}")).result()
            read, opened = pool.submit(read_file, ending, path).result(), pool.submit(first_row, path).result()
            found.append(_cells(f"`.{ending}`", rows, f"`pd.{name}`", read, opened))
    return found


def _cells(source: str, rows: int, name: str, peer: Any, ours: Any) -> list[str]:
    """`peer` and `ours` are each seconds and megabytes."""
    theirs = [name, f"{peer[0]:.1f} s", f"{peer[1]:,.0f} MB"]
    return [source, f"{rows:,}", *theirs, f"{ours[0]:.1f} s", f"{ours[0] / peer[0]:.1f}", f"{ours[1]:,.0f} MB"]


def report(plan: Plan) -> str:
    return table(HEADS, rows_for(100, list(FILES)))


if __name__ == "__main__":
    print(table(HEADS, rows_for(int(sys.argv[1]), [])))
