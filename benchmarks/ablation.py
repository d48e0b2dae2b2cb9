"""What each group of families adds to the default method."""

from typing import Any
from unittest.mock import patch

import numpy as np

from vswidget.engine.data.points import Points
from vswidget.engine.spaces import families

from .analyst import Analyst
from .page import table
from .plan import Plan, gather
from .tasks import Task

MEANT_FOR = {
    "ranges": "further-irrelevant-box",
    "outside": "joined-further-any",
    "derived": "further-product",
    "flat": "further-irrelevant-slope",
    "conics": "circle",
    "log": "sky-q4",
    "pairs": "further-irrelevant-slope",
    "kernels": "real-near-bay",
    "mixtures": "real-quasars",
    "fuzzy": "real-ideal-cut",
}
"""A task of the kind that each group is there for."""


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
    tasks = plan.where(lambda task: task.group not in ("cars", "sky") or task.name in ("sky-q3", "sky-q4"))
    named = {task.name: task for plain in plan.tasks for task in (plain, plain.joined())}
    rows = []
    for group, name in MEANT_FOR.items():
        own = _change(group, [named[name]], plan.seeds + 1) if name in named else ""
        rows.append([group, _change(group, tasks, plan.few_seeds), f"`{name}`", own])
    return table(["Without", "On all tasks that have it", "It is meant for", "On that task"], rows)


def _change(group: str, tasks: list[Task], seeds: int) -> str:
    fewer, complete = (gather(without, tasks, seeds, group=name).f.astype(float) for name in (group, ""))
    change = (fewer - complete).dropna().to_numpy()
    return f"{change.mean():+.1f} ± {change.std() / len(change) ** 0.5:.1f}" if len(change) else ""
