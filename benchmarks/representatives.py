"""The DA² paper's two experiments: the error of an RBF machine on the rows that each method has labeled."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin
from sklearn.preprocessing import minmax_scale
from sklearn.svm import SVC

import vswidget as vs
from vswidget.engine.arrays import Floats, Ints
from vswidget.engine.da2 import halve

from .page import table
from .plan import Plan, gather
from .rivals.charts import draw
from .rivals.gen import Gen
from .rivals.hierarchical import HierarchicalSampling
from .tasks import Task

SETS = ("sonar", "german", "iris", "monk1", "vote", "ionosphere")
LETTERS = {"letter DP": "DP", "letter A–D": "ABCD", "letter A–L": "ABCDEFGHIJKL"}
MOST_ROWS = 1_000  # GEN compares every pair of rows for each answer
BETAS = (1, 10, 100)  # GEN gets the best of these on each set, as the paper tunes its rivals too
DRAWS = 10  # for each seed, of the methods that cost nothing to repeat
METHODS = (
    "Default",
    "DA²",
    "TED",
    "GEN",
    "Hierarchical",
    "k-means",
    "Random rows",
    "Random rows of the half",
    "Default's rows",
    "Hierarchical's labels",
)


class Labeled:
    """One of the paper's sets: `x` is scaled to [0, 1], and `y` numbers the classes."""

    def __init__(self, task: Task) -> None:
        frame = task.table[task.table["class"].isin(list(LETTERS[task.name]))] if task.name in LETTERS else task.table
        frame = frame.sample(min(len(frame), MOST_ROWS), random_state=0, ignore_index=True)
        self.frame, self.y = frame.drop(columns="class"), pd.factorize(frame["class"])[0]
        numbers = pd.get_dummies(self.frame).astype(float)
        self.x: Floats = minmax_scale(numbers.fillna(numbers.mean()))
        self.classes = int(self.y.max()) + 1
        self.budgets = [budget * (2 if self.classes > 10 else 1) for budget in (10, 20, 30, 40)]

    def error(self, predicted: Any) -> float:
        return float(100 * np.mean(np.asarray(predicted) != self.y))

    def trained_on(self, rows: Sequence[int] | Ints) -> float:
        y = self.y[rows]
        return self.error(SVC(C=10).fit(self.x[rows], y).predict(self.x) if len(set(y)) > 1 else y[0])

    def one_of_each(self, seed: int) -> list[int]:
        """Where the methods that need labels start. These rows count toward the budget."""
        rng = np.random.default_rng(seed)
        return [int(rng.choice(np.flatnonzero(self.y == label))) for label in range(self.classes)]

    def run(self, seed: int, ask: Callable[[], int], tell: Callable[[int, int], object], own: Any = None) -> Floats:
        """At each budget, the machine's error and that of the method's `own` predictions, if it makes any."""
        start, rows, errors = self.one_of_each(seed), list[int](), []
        for budget in self.budgets:
            while len(rows) < budget:
                rows.append(start.pop() if start else ask())
                tell(rows[-1], int(self.y[rows[-1]]))
            errors.append([self.trained_on(rows), self.error(own()) if own else np.nan])
        return np.array(errors).T


def rival_errors(task: Task, seed: int) -> dict[str, Any]:
    data, rng = Labeled(task), np.random.default_rng(seed)
    x, half = data.x, halve(data.x, (len(data.x) + 1) // 2)

    def curve(choose: Callable[[int], Ints], draws: int = DRAWS) -> list[float]:
        return [float(np.mean([data.trained_on(choose(k)) for _ in range(draws)])) for k in data.budgets]

    def nearest_centres(k: int) -> Ints:
        centres = KMeans(k, n_init=1, random_state=rng.integers(2**31)).fit(x).cluster_centers_
        return np.asarray(pairwise_distances_argmin(centres, x))

    trees = (HierarchicalSampling(x, data.classes, rng) for _ in range(DRAWS))
    runs = [data.run(seed * DRAWS + draw, tree.ask, tree.tell, tree.predict) for draw, tree in enumerate(trees)]
    gens = [Gen(x, beta) for beta in BETAS]
    return {
        "budgets": data.budgets,
        "DA²": curve(lambda k: vs.da2(pd.DataFrame(x), k).index.to_numpy(), draws=1),
        "TED": curve(lambda k: half[:k], draws=1),
        "GEN": [data.run(seed, gen.ask, gen.tell)[0].tolist() for gen in gens],
        **dict(zip(("Hierarchical", "Hierarchical's labels"), np.mean(runs, axis=0).tolist(), strict=True)),
        "k-means": curve(nearest_centres),
        "Random rows": curve(lambda k: rng.choice(len(x), k, replace=False)),
        "Random rows of the half": curve(lambda k: rng.choice(half, k, replace=False)),
    }


def default_errors(task: Task, seed: int) -> dict[str, Any]:
    data = Labeled(task)
    session = vs.Session(data.frame, classes=list(range(data.classes)), seed=seed)

    def ask() -> int:
        query = session.ask()
        assert query is not None
        return query.position

    errors = data.run(seed, ask, session.answer, session.predict)
    return dict(zip(("Default's rows", "Default"), errors.tolist(), strict=True))


def mean_curves(task: Task, seeds: int) -> tuple[list[int], dict[str, Floats]]:
    runs = pd.concat([gather(trial, [task], seeds) for trial in (rival_errors, default_errors)], axis=1)
    curves = {method: np.mean(runs[method].tolist(), axis=0) for method in METHODS}
    return runs.budgets[0], curves | {"GEN": min(curves["GEN"], key=np.mean)}


def report(plan: Plan) -> str:
    sets = [replace(plan.tasks[0], name=name, table_name=name.split()[0]) for name in (*SETS, *LETTERS)]
    sets = [task for task in sets if task.has_table]
    if not sets:
        return "The paper's tables are not in the data folder: run `make data`."
    found = {task.name: mean_curves(task, plan.few_seeds) for task in sets}
    if plan.figures:
        panels = {
            name: {m: pd.Series(curves[m], budgets) for m in METHODS[:7]} for name, (budgets, curves) in found.items()
        }
        draw(panels, METHODS, "error, %", plan.figures / "da2-paper.png", columns=3)
    errors = {method: [curves[method].mean() for _, curves in found.values()] for method in METHODS}
    rows = [[method, *(f"{error:.1f}" for error in (*row, np.mean(row)))] for method, row in errors.items()]
    return table(["Error, %", *found, "Mean"], rows)
