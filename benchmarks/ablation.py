"""What each group of families adds to the default method."""

from typing import Any
from unittest.mock import patch

import numpy as np

from vswidget.engine import families
from vswidget.engine.points import Points

from .analyst import Analyst
from .page import table
from .plan import Plan, gather
from .tasks import Task

GROUPS = ("ranges", "outside", "derived", "flat", "conics", "log", "pairs", "kernels", "mixtures", "fuzzy")


def without(task: Task, seed: int, group: str) -> dict[str, Any]:
    """The mean F over the first two marks, or None where the task has no such family."""
    complete = families.families
    removed: list[str] = []

    def fewer(points: Points, seed: int) -> families.Families:
        found = complete(points, seed)
        removed.extend(name for name in found if name.split()[0] == group)
        return {name: family for name, family in found.items() if name not in removed}

    with patch.object(families, "families", fewer):
        analyst = Analyst(task, seed)
    if group and not removed:
        return {"f": None}
    return {"f": float(np.mean([analyst.f_after(mark) for mark in task.marks[:2]]))}


def report(plan: Plan) -> str:
    tasks = plan.where(lambda task: task.group != "cars" and task.name not in ("sky-q1", "sky-q5", "sky-q6"))
    complete, rows = gather(without, tasks, plan.few_seeds, group=""), []
    for group in GROUPS:
        change = (gather(without, tasks, plan.few_seeds, group=group).f.astype(float) - complete.f).dropna()
        if len(by_task := change.groupby(complete.task).mean()):
            mean = f"{change.mean():+.1f} ± {change.std() / len(change) ** 0.5:.1f}"
            worst: Any = by_task.idxmin()
            rows.append([group, len(by_task), mean, f"{by_task.min():+.0f} on `{worst}`"])
    return table(["Without", "Tasks that have it", "Change in F", "Largest loss"], rows)
