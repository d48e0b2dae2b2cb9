"""Carrying on from old labels, some of them wrong."""

from typing import Any

import numpy as np
import pandas as pd

from vswidget.engine.arrays import Ints

from .analyst import Analyst, f_score
from .labeled import labeled_tasks
from .page import table
from .plan import Plan, gather
from .tasks import Task

OLD = 2_000
WRONG = 0.05
FURTHER = 20  # answers after the import


def old_label_tasks(plan: Plan) -> list[Task]:
    """A formula among idle columns, and real labels if there are enough."""
    return [plan.task("further-mixed-columns"), *(task for task in labeled_tasks(plan) if task.name == "binary-htru2")]


def carrying_on(task: Task, seed: int, labels: int) -> tuple[Analyst, Ints]:
    """A session that has imported the labels of random rows, and the rows whose label is wrong."""
    analyst, rng = Analyst(task, seed, seeded=False), np.random.default_rng(seed)
    rows = rng.choice(len(task.labels), labels, replace=False)
    wrong = rng.random(labels) < WRONG
    analyst.session.import_labels(pd.Series(task.labels[rows] ^ wrong, rows))
    return analyst, rows[wrong]


def old_labels(task: Task, seed: int) -> dict[str, Any]:
    analyst, wrong = carrying_on(task, seed, OLD)
    session, old = analyst.session, set(analyst.session.labels.index)
    listed, new = np.isin(session.suspects().position, wrong), ~task.table.index.isin(old)
    found = {
        "planted": len(wrong),
        "top": int(listed[: len(wrong)].sum()),
        "found": int(listed.sum()),
        "listed": len(listed),
    }
    found["f"] = round(f_score(session.predict()[new], task.labels[new]))
    return found | {"looks": sum(analyst.step() in old for _ in range(FURTHER))}


def report(plan: Plan) -> str:
    runs = gather(old_labels, old_label_tasks(plan), 1)
    heads = ["Task", "Slips", "Among as many top suspects", "Among all", "Suspects", "F on other rows"]
    return table([*heads, f"Second looks in {FURTHER} rows"], runs.drop(columns="group").to_numpy())
