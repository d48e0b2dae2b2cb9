"""The time of an answer, as ratios of processor time. What is compared takes turns, so that it shares the machine."""

import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

import vswidget as vs

from .analyst import Analyst
from .baselines import SimpleMargin
from .page import table
from .plan import Plan
from .slips import carrying_on, old_label_tasks
from .tasks import Task

TIMED = 24  # answers; a whole number of the cycles in which fits are renewed
WIDE_ROWS = 5_000


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def large_task(plan: Plan) -> Task:
    task = plan.task("sky-q6", "further-product")
    return task if task.group == "sky" else replace(task, rows=1_900_000)


def compared(name: str, step: Callable[[], object], unit: Callable[[], object]) -> list[str]:
    times = np.array([[seconds(step), seconds(unit)] for _ in range(TIMED)])
    medians, totals = np.median(times, axis=0), times.sum(axis=0)
    ratios = f"{medians[0] / medians[1]:.2f}", f"{totals[0] / totals[1]:.2f}"
    return [name, *ratios, f"{1000 * medians[0]:.0f} and {1000 * medians[1]:.0f}"]


def against_margin(task: Task) -> list[str]:
    analyst, margin = Analyst(task, 0), SimpleMargin(task, 0)
    for _ in range(100 - TIMED // 2):
        analyst.step()
        margin.step()
    return compared(f"Near the 100th on `{task.name}`, against Simple Margin", analyst.step, margin.step)


def wide(columns: int) -> Callable[[], None]:
    """Takes one answer, from the 30th on, about normal columns of which the first ten decide the label."""
    values = np.random.default_rng(0).standard_normal((WIDE_ROWS, columns))
    labels, session = values[:, :10].sum(axis=1) > 3, vs.Session(pd.DataFrame(values).add_prefix("x"))

    def step() -> None:
        query = session.ask()
        assert query is not None
        session.answer(query, bool(labels[query.position]))

    for _ in range(30):
        step()
    return step


def with_old_labels(task: Task) -> list[str]:
    many, few = (carrying_on(task, 0, labels)[0] for labels in (2_000, 100))
    many.step()
    few.step()
    return compared(f"With 2,000 old labels on `{task.name}`, against 100", many.step, few.step)


def report(plan: Plan) -> str:
    rows = [against_margin(large_task(plan)), compared("With 2,000 numeric columns, against 20", wide(2_000), wide(20))]
    rows += [with_old_labels(task) for task in old_label_tasks(plan)]
    return table(["An answer", "Ratio of medians", "Ratio of means", "Medians, ms"], rows)
