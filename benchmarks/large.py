"""Sampling, labeling and scoring a Parquet file that is never loaded."""

import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import vswidget as vs

from .analyst import f_score
from .page import table
from .plan import Plan

QUESTIONS = {"Near?": ["a", "b"], "Cheap?": ["price"]}
TRUTH = {"Near?": "(a - 1)**2 + b**2 < 0.25", "Cheap?": "price < 0.5"}
BLOCK = 1_000_000


def write(path: Path, millions: int) -> None:
    rng, names = np.random.default_rng(0), ["a", "b", "price", "unused"]
    with pq.ParquetWriter(path, pa.schema([(name, pa.float64()) for name in names])) as writer:
        for _ in range(millions):
            a, b, price, unused = rng.standard_normal((4, BLOCK))
            writer.write_table(pa.table([a, b, np.exp(price), unused], names=names))


def label_and_score(source: Path, scored: Path) -> list[str]:
    start = time.perf_counter()
    session = vs.Session(source, QUESTIONS)
    opened = time.perf_counter()
    vs.simulate(session, TRUTH, 50, marks=[])
    labeled = time.perf_counter()
    session.export(scored)
    times = np.diff([start, opened, labeled, time.perf_counter()])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    first = next(pq.ParquetFile(scored).iter_batches(BLOCK)).to_pandas()
    score = f_score(first["match"], first.eval(" and ".join(TRUTH.values())).to_numpy())
    return [*(f"{seconds:.1f} s" for seconds in times), f"{peak:.0f} MB", f"{score:.1f}"]


def report(plan: Plan) -> str:
    rows = []
    for millions in (5, 50):
        # A new process for each, so that its peak memory is its own.
        with (
            tempfile.TemporaryDirectory() as folder,
            ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool,
        ):
            source = Path(folder, "source.parquet")
            pool.submit(write, source, millions).result()
            rows.append(
                [f"{millions} million", *pool.submit(label_and_score, source, Path(folder, "out.parquet")).result()]
            )
    return table(["Rows", "Sampling", "50 answers", "Export", "Peak memory", "F, first million rows"], rows)
