"""Tables with real labels and no set-up, beside scikit-learn's classifiers."""

import numpy as np
import pandas as pd

from .default import default_run
from .labeled import MARKS, labeled_tasks
from .page import means, table
from .peers import PEERS, ceiling, peer_curve
from .plan import Plan, gather

MIDDLE = 1  # the mark at which tables are compared one by one


def report(plan: Plan) -> str:
    tasks = labeled_tasks(plan)
    tasks = [task for task in tasks if task.group == "binary"] or tasks
    ours = gather(default_run, tasks, plan.seeds).assign(expected=lambda runs: runs.f)
    for measure in ("half", "miscalibration"):
        ours[measure] = [[mark[measure] for mark in marks] for marks in ours.marks]
    results = {"Default": ours} | {name: gather(peer_curve, tasks, plan.seeds, name=name) for name in PEERS}
    rows = [
        [name, *(means(runs[c], 1) for c in ("expected", "half", "miscalibration"))] for name, runs in results.items()
    ]
    heads = [
        f"After {', '.join(map(str, MARKS))} answers",
        "F, best expected cut",
        "F, cut at 0.5",
        "Calibration error",
    ]

    def at_middle(runs: pd.DataFrame, cut: str) -> pd.Series:
        return runs[cut].map(lambda scores: scores[MIDDLE]).groupby(runs.task).mean()

    by_task = {name: np.maximum(at_middle(runs, "expected"), at_middle(runs, "half")) for name, runs in results.items()}
    by_task |= {
        "Default": at_middle(ours, "expected"),
        "All labels": gather(ceiling, tasks, 1).groupby("task").f.mean(),
    }
    frame = pd.DataFrame(by_task)
    lines = [[f"`{name}`", *(f"{f:.0f}" for f in row)] for name, row in frame.iterrows()]
    lines.append(["**Mean**", *(f"{f:.1f}" for f in frame.mean())])
    return f"Seeds: {plan.seeds}.\n\n{table(heads, rows)}\n\n{table([f'F after {MARKS[MIDDLE]}', *frame], lines)}"
