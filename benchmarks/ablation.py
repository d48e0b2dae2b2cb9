"""What each group of families adds to the default method."""

from dataclasses import replace
from typing import Any
from unittest.mock import patch

import numpy as np

from vswidget.engine.data.points import Points
from vswidget.engine.spaces import families

from .analyst import Analyst
from .labeled import labeled_tasks
from .page import table
from .plan import Plan, gather
from .tasks import Task

MEANT_FOR = {
    "additive": "bundled-breast-cancer",
    "rules": "further-irrelevant-box",
    "ranges": "a range and a set",
    "outside": "either of two cuts",
    "derived": "further-product",
    "flat": "a plane",
    "conics": "further-diagonal-band",
    "log": "further-power",
    "pairs": "further-irrelevant-bend",
    "kernels": "further-two-discs",
}
"""A task of the kind that each group is there for."""
OWN = {
    "a range and a set": ("further-ratio", ("price", "region"), "40 < price < 90 and region in ['r0', 'r2']"),
    "either of two cuts": ("further-irrelevant-box", ("a", "b"), "a > 1.5 or b < -1.5"),
    "a plane": ("further-irrelevant-box", ("a", "b", "c"), "a + 0.4 * b - c > 2"),
}
"""Those that no other suite has: a task on the same table, the columns, and the truth."""


def without(task: Task, seed: int, group: str) -> dict[str, Any]:
    """The mean F over the marks."""
    complete = families.families

    def fewer(points: Points, seed: int) -> families.Families:
        return {name: family for name, family in complete(points, seed).items() if name.split()[0] != group}

    with patch.object(families, "families", fewer):
        analyst = Analyst(task, seed)
    return {"f": float(np.mean([analyst.f_after(mark) for mark in task.marks]))}


def report(plan: Plan) -> str:
    named = {task.name: task for task in [*plan.tasks, *labeled_tasks(plan)]}
    for name, (like, columns, truth) in OWN.items():
        named[name] = replace(named[like], name=name, columns=(columns,), truths=(truth,))
    rows, seeds = [], 3 * plan.seeds  # the gains are small beside the spread between seeds
    for group, name in MEANT_FOR.items():
        if name in named:
            whole, rest = (gather(without, [named[name]], seeds, group=removed).f for removed in ("", group))
            gains = (whole - rest).to_numpy(float)
            gain = f"{gains.mean():+.1f} ± {gains.std(ddof=1) / np.sqrt(seeds):.1f}"
            rows.append([group, f"`{name}`", f"{whole.mean():.0f}", gain])
    return f"Seeds: {seeds}.\n\n{table(['Families', 'Task', 'F', 'Of which they add'], rows)}"
