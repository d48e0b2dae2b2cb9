"""Pairs of large tables: the time and memory to open, and to answer."""

import json
import subprocess
import sys
import time

import numpy as np

import vswidget as vs

from .page import table
from .pairs import as_set, f_score, matching
from .plan import Plan

SIZES = (25_000, 100_000)


def opening(rows: int) -> dict[str, float]:
    """Run it in a process of its own, whose peak memory it gives. Times are seconds of CPU."""
    import resource

    left, right = vs.datasets.people(rows)
    truth, start = matching(left, right), time.process_time()
    session = vs.Session(vs.pairs(left.drop(columns="person"), right.drop(columns="person")))
    session.ask()
    at_first = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    opened = time.process_time()
    true, took = as_set(truth, False), []
    for _ in range(50):
        began, query = time.process_time(), session.ask()
        assert query is not None
        session.answer(query, query.index in true)
        took.append(time.process_time() - began)
    score, peak = f_score(as_set(session.matches(), False), true), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "seconds": opened - start,
        "at first": at_first / 2**20,
        "gigabytes": peak / 2**20,
        "answer": float(np.median(took)),
        "slowest": max(took),
        "f": score,
    }


def report(plan: Plan) -> str:
    sizes = []
    for rows in SIZES:
        code = f"import json, benchmarks.pairs_at_scale as b; print(json.dumps(b.opening({rows})))"
        it = json.loads(subprocess.check_output([sys.executable, "-c", code], stderr=subprocess.DEVNULL))
        sizes.append(
            [
                f"{rows:,} × {rows:,}",
                f"{it['seconds']:.0f}",
                f"{it['at first']:.2f}, {it['gigabytes']:.2f}",
                f"{it['answer']:.2f}",
                f"{it['slowest']:.1f}",
                f"{100 * it['f']:.1f}",
            ]
        )
    return table(
        ["People", "To the first pair, s", "Peak GB: by then, and in all", "An answer, s", "The slowest, s", "F at 50"],
        sizes,
    )
