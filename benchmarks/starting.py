"""The hunt for a first match, beside random order."""

from dataclasses import replace
from typing import Any

import numpy as np

from .analyst import Analyst
from .labeled import labeled_tasks
from .page import table
from .plan import Plan, gather
from .tasks import Task

GIVE_UP = 1_000
DISCS_PER_SEED = 4


def hunt(task: Task, seed: int) -> dict[str, Any]:
    analyst = Analyst(task, seed, seeded=False)
    while not task.labels[analyst.step()] and analyst.given < GIVE_UP:
        pass
    return {"rows": analyst.given, "random": (len(task.labels) + 1) / (int(task.labels.sum()) + 1)}


def hidden_disc(task: Task, seed: int) -> dict[str, Any]:
    """A disc of 1% of the square, anywhere inside it."""
    radius = (0.12 / np.pi) ** 0.5
    a, b = np.random.default_rng(seed).uniform(radius - 3**0.5, 3**0.5 - radius, 2)
    return hunt(replace(task, truths=(f"(a - {a})**2 + (b - {b})**2 < {radius**2}",)), seed)


def report(plan: Plan) -> str:
    labeled = labeled_tasks(plan)
    labeled = [task for task in labeled if task.group == "binary"] or labeled
    several = plan.where(lambda task: len(task.columns) > 1 and task.group in ("cars", "sky", "further"))
    found = dict(iter(gather(hunt, several, 1).groupby("group")))
    found["A disc of 1%"] = gather(hidden_disc, [plan.task("further-ring")], DISCS_PER_SEED * plan.seeds)
    found |= dict(iter(gather(hunt, labeled, plan.seeds).groupby("task")))
    rows = [[name, len(r), f"{r.rows.mean():.0f}", r.rows.max(), f"{r.random.mean():.0f}"] for name, r in found.items()]
    return table(["Rows to a first match", "Runs", "Mean", "Most", "Random order, mean"], rows)
