"""The version-space paper's comparisons on cars, sky and the circle, with the default beside them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .analyst import SampledScore
from .baselines import Aluma, QueryByDisagreement, RandomRows, SimpleMargin
from .default import default_run
from .page import means, table
from .plan import Plan, gather
from .rivals.charts import draw
from .rivals.dsm import DSM, FactorizedDSM
from .rivals.kqbc import KQBC
from .tasks import Task
from .trials import curve_points, session_curve

PUBLISHED = ("FactVS", "OptVS")
RIVALS: dict[str, type[RandomRows]] = {
    "Factorized DSM": FactorizedDSM,
    "DSM": DSM,
    "KQBC": KQBC,
    "Simple Margin": SimpleMargin,
    "Query by Disagreement": QueryByDisagreement,
    "ALuMA": Aluma,
}
METHODS = ["Default", *PUBLISHED, *RIVALS]
UNFACTORIZED = {"FactVS": "OptVS", "Factorized DSM": "DSM"}
"""What each method is when there is only one question."""
PRINTED = Path(__file__).parent / "rivals" / "printed.csv"  # F at the three marks, from the paper's Tables 1 and 2
GROUPS = ("cars", "sky, one question", "sky, several", "circle")


def rival_curve(task: Task, seed: int, name: str) -> dict[str, Any]:
    learner, score, curve = RIVALS[name](task, seed), SampledScore(task.labels), []
    for answers in curve_points(task):
        while len(learner.labeled) < answers + 2:
            learner.step()
        curve.append(score(learner.predict(score.rows)))
    return {"curve": curve}


def mean_curve(task: Task, method: str, seeds: int) -> pd.Series | None:
    """F by the number of answers, or None where the method cannot be run."""
    if len(task.columns) == 1:
        method = UNFACTORIZED.get(method, method)
    elif method == "DSM":  # cones in five dimensions and more have too many facets, and the paper factorizes too
        return None
    if method == "ALuMA" and task.group != "circle":  # it embeds the whole table
        return None
    seeds = 1 if task.group == "sky" or method == "ALuMA" else seeds  # each such run takes up to a minute
    if method == "Default":
        runs, points = gather(default_run, [task], seeds), list(task.marks)
    elif method in PUBLISHED:
        runs, points = gather(session_curve, [task], seeds, method=method.lower()), curve_points(task)
    else:
        runs, points = gather(rival_curve, [task], seeds, name=method), curve_points(task)
    return pd.Series(np.mean(runs.curve.tolist(), axis=0), points)


def report(plan: Plan) -> str:
    tasks = plan.where(lambda task: task.group in ("cars", "sky", "circle"))
    if not tasks:
        return "This needs the public tables: run `make data`."
    found = {(task, method): mean_curve(task, method, plan.few_seeds) for task in tasks for method in METHODS}
    measured = {key: curve for key, curve in found.items() if curve is not None}
    printed = pd.read_csv(PRINTED, index_col=["task", "method"])

    def cell(among: Sequence[Task], method: str) -> str:
        here = [measured[t, method].loc[list(t.marks)] for t in among if (t, method) in measured]
        there = [printed.loc[t.name, method] for t in among if (t.name, method) in printed.index]
        return means(here) + (f" ({means(there)})" if there else "")  # type: ignore[arg-type]

    groups = {name: among for name in GROUPS if (among := [task for task in tasks if _group(task) == name])}
    if plan.figures:
        panels = {name: among for name, among in groups.items() if not name.startswith("sky")}
        panels |= {task.name: [task] for task in tasks if task.group == "sky"}
        lines = {
            title: {
                method: pd.concat([measured[task, method] for task in among], axis=1).mean(axis=1)
                for method in METHODS
                if (among[0], method) in measured and not (len(among[0].columns) == 1 and method in UNFACTORIZED)
            }
            for title, among in panels.items()
        }
        draw(lines, METHODS, "F", plan.figures / "version-space-paper.png", columns=4)
    rows = [["Answers", *(", ".join(map(str, among[0].marks)) for among in groups.values())]]
    rows += [[method, *(cell(among, method) for among in groups.values())] for method in METHODS]
    shown = [method for method in METHODS if method not in ("DSM", "ALuMA")]
    by_task = table(["Task", *shown], [[task.name, *(cell([task], method) for method in shown)] for task in tasks])
    return f"{table(['F', *groups], rows)}\n\n<details><summary>Task by task</summary>\n\n{by_task}\n\n</details>"


def _group(task: Task) -> str:
    return task.group if task.group != "sky" else GROUPS[1 if len(task.columns) == 1 else 2]
