"""What each part of the choice of a row adds, on the tuning tables."""

from contextlib import AbstractContextManager
from itertools import product
from typing import Any
from unittest.mock import patch

import numpy as np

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
from .starting import hunt
from .tasks import Task
from .users import labeling, sorting

INNER: dict[str, tuple[Any, str, Any]] = {
    "leaning": (doubt, "_leaning", lambda survey, habits: np.ones(len(survey.match))),
    "rivals": (strategy, "noisy_rivals", lambda spaces: {}),
    "aiming": (doubt, "THRESHOLD_KNOWN", np.inf),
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
        if user == "no example":
            return {"rows to a match": hunt(task, seed)["rows"]}
        run = sorting(task, seed, marks, marks[-1]) if user == "classes" else labeling(task, seed, user, marks)
    return {"F": float(np.mean(run["f"])), "width of its range": 100 * run["marks"][-1].get("width", np.nan)}


def report(plan: Plan) -> str:
    filters = random_filters(plan, "tuning", 24)
    plain = [task.without_set_up() for task in filters]
    real = [task for task in labeled_tasks(plan) if task.group != "binary"]
    classes = [task for task in class_tasks(plan) if task.group in ("other", "bundled") or "shuttle" in task.name]
    early = ["informative", "leaning", "rivals", "leading"]
    trials: list[tuple[str, list[Task], str, tuple[int, ...], list[str], list[str]]] = [
        ("Filters", filters, "plain", (15, 20, 25), early, ["F"]),
        ("Real labels", real, "as set up", (15, 25), early, ["F"]),
        ("Real labels", real, "as set up", (60, 80, 100), ["sample", "aiming"], ["F", "width of its range"]),
        ("Filters with slips", filters[:18], "slips", (30, 40), ["second_look"], ["F"]),
        ("Filters and real labels", plain + real, "no example", (), ["opening", "hunt"], ["rows to a match"]),
        ("Filters, with questions", filters, "no example", (), ["opening", "hunt"], ["rows to a match"]),
        ("Text", text_tasks(plan), "as set up", (25, 50), ["margin"], ["F"]),
        ("Classes", classes, "classes", (15, 30, 60), ["informative", "check"], ["F"]),
    ]
    rows = []
    for name, tasks, user, marks, parts, measures in trials:
        seeds = 4 if tasks is real and marks[-1] <= 25 else 1  # these are short, and differ much
        runs = {part: gather(without, tasks, seeds, part=part, user=user, marks=marks) for part in ["", *parts]}
        for part, measure in product(parts if tasks else (), measures):
            whole, gains = runs[""][measure], runs[""][measure] - runs[part][measure]
            measured = f"{measure} after {', '.join(map(str, marks))}" if marks else measure
            gain = f"{gains.mean():+.1f} ± {gains.std() / len(gains) ** 0.5:.1f}"
            rows.append([name, len(gains), measured, f"{whole.mean():.1f}", f"`{part}`", gain])
    return table(["Tasks", "Runs", "Measure", "Mean", "Part", "Of which it adds"], rows)
