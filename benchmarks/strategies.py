"""What each part of the choice of a row adds, on the tuning tables."""

from contextlib import AbstractContextManager
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd

from vswidget.engine.selection import doubt
from vswidget.engine.spaces.union import UnionSpace
from vswidget.tasks.classes.method import ClassMethod
from vswidget.tasks.match import strategy

from .class_tasks import class_tasks
from .contents import text_tasks
from .filters import random_filters
from .labeled import labeled_tasks
from .page import table
from .plan import Plan, gather
from .tasks import Task
from .users import labeling, sorting

INNER: dict[str, tuple[Any, str, Any]] = {
    "leaning": (doubt, "_leaning", lambda survey, habits: np.ones(len(survey.match))),
    "rivals": (strategy, "noisy_rivals", lambda spaces: {}),
    "leading": (UnionSpace, "leading", lambda union: union),
}
"""The pieces of `informative`, each with what stands in for it."""


def _at_random(round: Any) -> Any:
    return (round.pool if hasattr(round, "pool") else round.unseen(1))[0], "informative"


def _removed(part: str, owner: Any, name: str) -> AbstractContextManager[Any]:
    if part in INNER:
        return patch.object(*INNER[part])
    return patch.object(owner, name, (*(kept for kept in getattr(owner, name) if kept.__name__ != part), _at_random))


def without(task: Task, seed: int, part: str, user: str, marks: tuple[int, ...]) -> dict[str, Any]:
    with _removed(part, ClassMethod, "default") if user == "classes" else _removed(part, strategy, "DEFAULT"):
        run = sorting(task, seed, marks, marks[-1]) if user == "classes" else labeling(task, seed, user, marks)
    return {"f": float(np.mean(run["f"]))}


def report(plan: Plan) -> str:
    filters = random_filters(plan, "tuning", 24)
    real = [task for task in labeled_tasks(plan) if task.group != "binary"]
    classes = [task for task in class_tasks(plan) if task.group in ("other", "bundled") or "shuttle" in task.name]
    trials = {
        "Filters": (filters, 1, "plain", (15, 20, 25), ["informative", *INNER]),
        "Real labels": (real, 1, "as set up", (15, 25), ["informative", *INNER]),
        "Real labels, later": (real, 1, "as set up", (60, 75), ["sample"]),
        "Filters with slips": (filters[:12], 1, "slips", (40, 50), ["second_look"]),
        "Text": (text_tasks(plan), 2, "as set up", (25, 50), ["margin"]),
        "Classes": (classes, 1, "classes", (15, 30, 60), ["informative", "opening", "check"]),
    }
    rows = []
    for name, (tasks, seeds, user, marks, parts) in trials.items():
        scores = {part: gather(without, tasks, seeds, part=part, user=user, marks=marks) for part in ["", *parts]}
        for part in parts if tasks else ():
            gains: pd.Series = scores[""].f - scores[part].f
            whole = f"{scores[''].f.mean():.1f}"
            rows.append(
                [
                    name,
                    ", ".join(map(str, marks)),
                    len(gains),
                    whole,
                    f"`{part}`",
                    f"{gains.mean():+.1f} ± {gains.std() / len(gains) ** 0.5:.1f}",
                ]
            )
    return table(["Tasks", "Answers", "Runs", "Mean F", "Part", "Of which it adds"], rows)
