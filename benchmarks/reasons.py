"""No set-up: the session gets every column, and the user may point at the cells behind a no."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

import vswidget as vs
from vswidget.tasks.match.progress import is_exact

from .analyst import f_score, starting_rows
from .default import LEVELS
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


class Pointer:
    """Gives a `share` of their noes one failing question's columns as the reason. Some are `wrong`, some `partial`."""

    def __init__(self, task: Task, seed: int, share: float = 1.0, wrong: float = 0.0, partial: float = 0.0) -> None:
        self.task, self.labels, self.habits = task, task.labels, (share, wrong, partial)
        self.session, self._rng = vs.Session(task.table, seed=seed), np.random.default_rng([seed, 2])
        for position in starting_rows(task, seed):
            self.answer(self.session.row(position=position))

    def answer(self, query: vs.Query | None) -> None:
        assert query is not None
        label = self.labels[query.position]
        self.session.answer(query, label, because=None if label else self._reason(query.position))

    def _reason(self, position: int) -> list[tuple[str, ...]]:
        gives, wrong, partial = self._rng.random(3) < self.habits
        columns = self.task.columns[self._rng.choice(np.flatnonzero(~self.task.answers[:, position]))]
        if wrong or partial:
            columns = (self._rng.choice(self.task.table.columns.difference(list(columns)) if wrong else columns),)
        return [columns] if gives else []


def pointed(task: Task, seed: int, **habits: float) -> dict[str, Any]:
    user, scores, exact = Pointer(task, seed, **habits), [], None
    for count in range(1, PATIENCE + 1):
        user.answer(user.session.ask())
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
    return table([*heads, f"Told exact by {PATIENCE}", "After answers, median", f"With F below {LEVELS[0]}"], rows)


def _advice(runs: pd.DataFrame) -> list[str]:
    answers, scores = np.reshape(list(runs.exact.dropna()), (-1, 2)).T
    return [f"{len(scores)} of {len(runs)}", f"{np.median(answers):.0f}", str(np.sum(scores < LEVELS[0]))]


def _cells(main: pd.DataFrame, sky: pd.DataFrame, column: str) -> list[str]:
    return [means(runs.get(column, []), digits=1) for runs in (main, main[main.group == "mixed"], sky)]
