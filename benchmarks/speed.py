"""Time and memory on a large table, in rounds of Simple Margin measured in the same run."""

import tempfile
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import vswidget as vs

from .analyst import Analyst
from .baselines import SimpleMargin
from .page import table
from .plan import Plan
from .tasks import Task


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def large_task(plan: Plan) -> Task:
    task = plan.task("sky-q6", "further-product")
    return task if task.group == "sky" else replace(task, rows=1_900_000)


def near_hundredth(start: Callable[[int], Analyst | SimpleMargin], seeds: int) -> list[float]:
    """The times of answers 91 to 110."""
    return [took for seed in range(seeds) for took in _timed(start(seed), 110)[90:]]


def report(plan: Plan) -> str:
    task, seeds = large_task(plan), plan.few_seeds
    margin = near_hundredth(partial(SimpleMargin, task), seeds)
    unit = np.median(margin)
    default = near_hundredth(partial(Analyst, task), seeds)
    factvs = near_hundredth(partial(Analyst, task, method="factvs"), seeds)
    tenth = near_hundredth(partial(Analyst, replace(task, rows=len(task.table) // 10)), seeds)

    def opened(**options: Path) -> vs.Session:
        session = vs.Session(task.table, task.questions, **options)  # type: ignore[arg-type]
        session.ask()
        return session

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "journal.jsonl")
        analyst = Analyst(task, 0, path=path)
        times = _timed(analyst, 100)
        predicting = seconds(analyst.session.predict)
        times += _timed(analyst, 400)
        opening, reopening = (min(seconds(partial(opened, **o)) for _ in range(3)) for o in ({}, {"path": path}))
        times += _timed(analyst, 510)

    representing = seconds(lambda: vs.da2(task.table, 100))
    rows: list[list[object]] = [
        ["An answer near the 100th, median", f"{np.median(default) / unit:.2f}", 0.5],
        ["The same, 95th percentile", f"{np.quantile(default, 0.95) / unit:.2f}", 1],
        ["The same with FactVS, median", f"{np.median(factvs) / unit:.2f}", 2.5],
        ["Opening the table and choosing the first row", f"{opening / unit:.1f}", 15],
        ["Predicting every row", f"{predicting / unit:.1f}", 20],
        ["`vs.da2` with k = 100", f"{representing / unit:.0f}", 100],
    ]
    ratios: list[list[object]] = [
        ["An answer with ten times the rows", f"{np.median(default) / np.median(tenth):.2f}×", "2×"],
        ["The 1,000th answer against the 100th", f"{np.mean(times[990:]) / np.mean(times[90:110]):.1f}×", "5×"],
        ["Reopening 500 answers, in mean answers", f"{reopening / np.mean(times[:500]):.0f}", 30],
        ["Peak memory of 100 answers and a prediction", _peak(lambda: Analyst(task, 0).f_after(100)), "400 MB"],
        ["Peak memory of `vs.da2`", _peak(lambda: vs.da2(task.table, 100)), "1,000 MB"],
    ]
    head = f"`{task.name}`, {len(task.table):,} rows. One round of Simple Margin takes {1000 * unit:.0f} ms."
    return "\n\n".join(
        [head, table(["In rounds", "Result", "Target"], rows), table(["Scaling", "Result", "Target"], ratios)]
    )


def _timed(learner: Analyst | SimpleMargin, answers: int) -> list[float]:
    return [seconds(learner.step) for _ in range(answers)]


def _peak(work: Callable[[], object]) -> str:
    """Beyond the caller's table, and including the session's own copy of it."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:.0f} MB"
