"""Starting from no labels."""

from dataclasses import replace
from typing import Any

import numpy as np

from .analyst import Analyst
from .page import means, table
from .plan import Plan, gather
from .tasks import Task
from .trials import session_curve

HEAD_START = 10
GIVE_UP = 1_000
DISCS_PER_SEED = 16


def from_nothing(task: Task, seed: int) -> dict[str, Any]:
    analyst = Analyst(task, seed, seeded=False)
    scores = [analyst.f_after(mark + HEAD_START) for mark in task.marks]
    return {"first": _rows_to_a_match(analyst), "f": scores}


def hidden_disc(task: Task, seed: int) -> dict[str, Any]:
    """A disc of 1% of the square, anywhere inside it."""
    radius = (0.12 / np.pi) ** 0.5
    a, b = np.random.default_rng(seed).uniform(radius - 3**0.5, 3**0.5 - radius, 2)
    hidden = replace(task, truths=(f"(a - {a})**2 + (b - {b})**2 < {radius**2}",))
    by_chance = (len(hidden.labels) + 1) / (int(hidden.labels.sum()) + 1)
    return {"first": _rows_to_a_match(Analyst(hidden, seed, seeded=False)), "random": by_chance}


def report(plan: Plan) -> str:
    several = plan.where(lambda task: len(task.columns) > 1)
    tasks = [task for task in several if task.group in ("cars", "sky")] or several
    cold, seeded = gather(from_nothing, tasks, plan.few_seeds), gather(session_curve, tasks, plan.few_seeds)
    discs = gather(hidden_disc, [plan.task("further-ring")], DISCS_PER_SEED * plan.seeds)
    by_chance = np.median([len(task.labels) / task.labels.sum() for task in tasks])
    first = f"median {cold['first'].median():.0f}, 95th percentile {cold['first'].quantile(0.95):.0f}"
    ratio = discs["first"].mean() / discs.random.mean()
    return table(
        ["Measure", "Result", "Target"],
        [
            [f"Rows to the first match ({len(cold)} runs; random order needs {by_chance:.0f})", first, "8 and 25"],
            [f"F at each mark plus {HEAD_START} answers, from nothing", means(cold.f, 1), "at least the next line"],
            ["F at each mark, from one match and one non-match", means(seeded.f, 1), ""],
            [f"Rows to a hidden 1% disc, as a share of random order ({len(discs)} discs)", f"{ratio:.2f}", "0.8"],
        ],
    )


def _rows_to_a_match(analyst: Analyst) -> int:
    while not analyst.session.labels.label.any() and analyst.given < GIVE_UP:
        analyst.step()
    labels = analyst.session.labels.label.to_numpy(bool)
    return int(labels.argmax()) + 1 if labels.any() else GIVE_UP
