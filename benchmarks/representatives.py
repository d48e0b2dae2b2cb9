"""The DA² paper's two experiments: the error of an RBF machine trained on rows chosen without labels."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin
from sklearn.preprocessing import minmax_scale
from sklearn.svm import SVC

import vswidget as vs
from vswidget.engine.arrays import Ints
from vswidget.engine.selection.da2 import halve

from .page import table
from .plan import Plan, gather
from .tasks import Task

SETS = ("sonar", "german", "iris", "monk1", "vote", "ionosphere", "letter DP", "letter ABCD")
BUDGETS = (10, 20, 40)
REPEATS = 50
METHODS = ("Random rows", "Random rows of the half", "TED", "k-means", "DA²")


def errors(task: Task, seed: int) -> dict[str, Any]:
    letters = list(task.name.partition(" ")[2])
    frame = task.table[task.table["class"].isin(letters)] if letters else task.table
    y = frame["class"].astype(str).to_numpy()
    numbers = pd.get_dummies(frame.drop(columns="class")).astype(float)
    x, rng = minmax_scale(numbers.fillna(numbers.mean())), np.random.default_rng(seed)
    half = halve(x, (len(x) + 1) // 2)

    def error(rows: Ints) -> float:
        predicted = SVC(C=10).fit(x[rows], y[rows]).predict(x) if len(set(y[rows])) > 1 else y[rows[0]]
        return float(100 * np.mean(predicted != y))

    def choices(k: int) -> list[list[Any]]:
        centres = (KMeans(k, n_init=1, random_state=run).fit(x).cluster_centers_ for run in range(10))
        return [
            [rng.choice(len(x), k, replace=False) for _ in range(REPEATS)],
            [rng.choice(half, k, replace=False) for _ in range(REPEATS)],
            [half[:k]],
            [pairwise_distances_argmin(found, x) for found in centres],
            [vs.da2(pd.DataFrame(x), k).index.to_numpy()],
        ]

    by_budget = [[np.mean([error(rows) for rows in repeats]) for repeats in choices(k)] for k in BUDGETS]
    return dict(zip(METHODS, np.mean(by_budget, axis=0).tolist(), strict=True))


def report(plan: Plan) -> str:
    first = plan.tasks[0]
    sets = [replace(first, name=name, table_name=name.split()[0]) for name in SETS]
    sets = [task for task in sets if (task.folder.parent / "data" / f"{task.table_name}.parquet").exists()]
    if not sets:
        return "The paper's tables are not in the data folder of the task file."
    results = gather(errors, sets, 1).set_index("task")[list(METHODS)]
    results.loc["**Mean**"] = results.mean()
    return table(["Error, %", *METHODS], [[name, *(f"{e:.1f}" for e in row)] for name, row in results.iterrows()])
