"""What each group of families adds to the default method."""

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
    "ranges": "further-three-boxes",
    "outside": "joined-further-any",
    "derived": "further-product",
    "flat": "further-diagonal-band",
    "conics": "further-ring",
    "log": "further-power",
    "pairs": "further-irrelevant-bend",
    "kernels": "further-two-discs",
}
"""A task of the kind that each group is there for."""


def without(task: Task, seed: int, group: str) -> dict[str, Any]:
    """The mean F over the first two marks."""
    complete = families.families

    def fewer(points: Points, seed: int) -> families.Families:
        return {name: family for name, family in complete(points, seed).items() if name.split()[0] != group}

    with patch.object(families, "families", fewer):
        analyst = Analyst(task, seed)
    return {"f": float(np.mean([analyst.f_after(mark) for mark in task.marks[:2]]))}


def report(plan: Plan) -> str:
    named = {task.name: task for plain in [*plan.tasks, *labeled_tasks(plan)] for task in (plain, plain.joined())}
    rows, seeds = [], 3 * plan.seeds  # the gains are small beside the spread between seeds
    for group, name in MEANT_FOR.items():
        if name in named:
            whole, rest = (gather(without, [named[name]], seeds, group=removed).f for removed in ("", group))
            gains = (whole - rest).to_numpy(float)
            gain = f"{gains.mean():+.1f} ± {gains.std(ddof=1) / np.sqrt(seeds):.1f}"
            rows.append([group, f"`{name}`", f"{whole.mean():.0f}", gain])
    return f"Seeds: {seeds}.\n\n{table(['Families', 'Task', 'F', 'Of which they add'], rows)}"
