"""No set-up: the session gets every column, and the user may point at the cells behind a no."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from vswidget.tasks.match.progress import is_exact

from .analyst import Pointer, f_score
from .claims import CLAIMED
from .page import means, table
from .peers import peer_curve
from .plan import Plan, gather
from .tasks import Task

MARKS = (25, 50)
PATIENCE = 100  # answers, within which a run may be told that it is exact
USERS: dict[str, dict[str, float]] = {
    "A reason for each no": {},
    "A reason for half of them, one in ten wrong": {"share": 0.5, "wrong": 0.1},
    "The same, and a third name only part of the columns": {"share": 0.5, "wrong": 0.1, "partial": 1 / 3},
    "Plain yes or no": {"share": 0.0},
}


def pointed(task: Task, seed: int, **habits: float) -> dict[str, Any]:
    user, scores, exact = Pointer(task, seed, **habits), [], None
    for count in range(1, PATIENCE + 1):
        user.step()
        if count in MARKS:
            scores.append(f_score(user.session.predict(), user.labels))
        if not exact and is_exact(user.session._learner.snapshot()):
            exact = count, f_score(user.session.predict(), user.labels)
        if count >= MARKS[-1] and (exact or task.group == "sky"):
            break
    return {"f": scores, "exact": exact}


def groups(plan: Plan) -> tuple[list[Task], list[Task]]:
    """The cars and mixed tasks, or else the built-in ones that have reasons to give; and the sky tasks."""
    formulas = plan.where(lambda task: task.is_formula and task.combine == "all" and len(task.columns) > 1)
    main = plan.where(lambda task: task.group in ("cars", "mixed")) or formulas
    return main, plan.where(lambda task: task.group == "sky" and task.combine == "all")


def report(plan: Plan) -> str:
    (main, sky), rows = groups(plan), []
    for name, habits in USERS.items():
        seeds = 1 if "partial" in habits else plan.seeds
        runs = gather(pointed, main, seeds, **habits)
        on_sky = gather(pointed, [] if habits else sky, 1, **habits)
        rows.append([name, seeds, *_cells(runs, on_sky, "f"), *_advice(runs)])
    whole = ([replace(t, columns=(tuple(t.table.columns),), marks=MARKS) for t in tasks] for tasks in (main, sky))
    peer = [gather(peer_curve, tasks, 1, name="Logistic regression") for tasks in whole]
    cut = max(("half", "expected"), key=lambda cut: np.mean(list(peer[0].loc[:, cut])))
    rows.append(["Logistic regression, plain yes or no", 1, *_cells(peer[0], peer[1], cut), "", "", ""])
    heads = [f"F after {MARKS[0]}, {MARKS[1]} answers", "Seeds", f"{len(main)} tasks", "Of these, mixed", "Sky, 1 seed"]
    return table([*heads, f"Told exact by {PATIENCE}", "After answers, median", f"With F below {CLAIMED}"], rows)


def _advice(runs: pd.DataFrame) -> list[str]:
    answers, scores = np.reshape(list(runs.exact.dropna()), (-1, 2)).T
    return [f"{len(scores)} of {len(runs)}", f"{np.median(answers):.0f}", str(np.sum(scores < CLAIMED))]


def _cells(main: pd.DataFrame, sky: pd.DataFrame, column: str) -> list[str]:
    return [means(runs.get(column, []), digits=1) for runs in (main, main[main.group == "mixed"], sky)]
