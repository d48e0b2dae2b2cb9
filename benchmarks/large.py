"""Exporting a Parquet file that is never loaded, beside copying it with pyarrow.

`python -m benchmarks.large 190` measures the model of exact answers on so many millions of rows.
"""

import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.parquet as pq

import vswidget as vs

from .page import table
from .plan import Plan

QUESTIONS = {"Near?": ["a", "b"], "Cheap?": ["price"]}
TRUTH = {"Near?": "(a - 1)**2 + b**2 < 0.25", "Cheap?": "price < 0.5"}
NOISY_TRUTH = "a + b**2 - log(price) + noise > 2"
BLOCK = 1_000_000
CLUSTER_MILLIONS = 5
HEADS = ["Rows", "Model", "Copy", "Export", "Ratio", "Ratio in CPU time", "Peak memory", "Rows that differ"]


def write(path: Path, millions: int) -> None:
    rng, names = np.random.default_rng(0), ["a", "b", "price", "noise"]
    with pq.ParquetWriter(path, pa.schema([(name, pa.float64()) for name in names]), use_dictionary=False) as writer:
        for _ in range(millions):
            a, b, price, noise = rng.standard_normal((4, BLOCK))
            writer.write_table(pa.table([a, b, np.exp(price), noise], names=names))


def copy(source: Path, target: Path) -> None:
    with pq.ParquetFile(source) as file, pq.ParquetWriter(target, file.schema_arrow) as writer:
        for group in range(file.num_row_groups):
            writer.write_table(file.read_row_group(group))


def timed(work: Callable[..., Any], *arguments: Any) -> np.ndarray:
    """Seconds on the clock, and of this process's CPU."""
    start = np.array([time.perf_counter(), time.process_time()])
    work(*arguments)
    return np.array([time.perf_counter(), time.process_time()]) - start


def exact(source: Any) -> vs.Session:
    session = vs.Session(source, QUESTIONS)
    vs.simulate(session, TRUTH, 50, marks=[])
    return session


def noisy(source: Any) -> vs.Session:
    session = vs.Session(source, {"A match?": ["a", "b", "price"]}, show=["noise"])
    vs.simulate(session, NOISY_TRUTH, 100, marks=[])
    return session


def measure(label: Callable[[Any], vs.Session], source: Path, target: Path) -> list[str]:
    session = label(source)
    exported = timed(session.export, target)
    peak, differ = peak_megabytes(), _differing(session, target)
    return _cells(timed(copy, source, target), exported, f"{peak:.0f} MB", differ)


def on_cluster(source: Path, target: Path) -> list[str]:
    import dask.dataframe as dd
    from distributed import Client, LocalCluster

    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster):
        session = exact(dd.read_parquet(source, split_row_groups=True))
        before = _cpu_of_workers()
        exported = timed(session.export, target)
        exported[1] += _cpu_of_workers() - before
    peak, differ = peak_megabytes(), _differing(session, target)
    return _cells(timed(copy, source, target), exported, f"{peak:.0f} MB, without the workers", differ)


def _cpu_of_workers() -> float:
    return sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True))


def peak_megabytes() -> float:
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def _differing(session: vs.Session, exported: Path) -> int:
    """In the first and last row groups, from what the session says of the same rows in memory."""
    with pq.ParquetFile(exported) as file:
        rows: pd.DataFrame = (
            file.read_row_groups([0, file.num_row_groups - 1]).to_pandas().query("labeled_by != 'user'")
        )
    same = (rows["match"] == session.predict(rows)) & np.isclose(rows["probability"], session.predict_proba(rows))
    return int((~same).sum())


def _cells(copied: np.ndarray, exported: np.ndarray, memory: str, differ: int) -> list[str]:
    ratios = (f"{ratio:.1f}" for ratio in exported / copied)
    return [f"{copied[0]:.1f} s", f"{exported[0]:.1f} s", *ratios, memory, str(differ)]


def rows_for(millions: int, cases: Mapping[str, Callable[[Path, Path], list[str]]]) -> list[list[str]]:
    """A new process for each, so that its peak memory is its own."""
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool,
    ):
        source, target = Path(folder, "source.parquet"), Path(folder, "out.parquet")
        pool.submit(write, source, millions).result()
        return [
            [f"{millions} million", name, *pool.submit(case, source, target).result()] for name, case in cases.items()
        ]


EXACT, NOISY = {"exact answers": partial(measure, exact)}, {"noisy labels": partial(measure, noisy)}


def report(plan: Plan) -> str:
    return table(
        HEADS, rows_for(50, {**EXACT, **NOISY}) + rows_for(CLUSTER_MILLIONS, {"exact answers, on Dask": on_cluster})
    )


if __name__ == "__main__":
    print(table(HEADS, rows_for(int(sys.argv[1]), EXACT)))
