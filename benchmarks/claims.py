"""How often each claim is wrong, on tasks that are made to break it."""

from typing import Any

import numpy as np
import pandas as pd

from .class_tasks import class_tasks
from .filters import FILTERS, MARKS, PATIENCE, random_filters
from .labeled import labeled_tasks
from .page import table
from .plan import Plan, gather
from .recall import stops_table
from .tasks import Task
from .users import labeling, sorting

EARLY, LATE = (10, 25, 60), (10, 25, 60, 120, 200)
FEWER = 30  # runs, for the rarer ways to work
CLAIMED = 95  # F, or the accuracy of classes


def report(plan: Plan) -> str:
    filters, exceptions = random_filters(plan, "reporting", FILTERS), random_filters(plan, "reporting", FILTERS, True)
    labeled, sorted_ = labeled_tasks(plan), class_tasks(plan)
    labeled = [task for task in labeled if task.group == "binary"] or labeled
    sorted_ = [task for task in sorted_ if task.group == "multi"] or sorted_
    shapes = plan.where(lambda task: task.group in ("further", "mixed", "circle"))

    def run(tasks: list[Task], count: int, user: str, marks: tuple[int, ...], **options: Any) -> pd.DataFrame:
        return gather(labeling, tasks[:count], -(-count // len(tasks)), user=user, marks=marks, **options)

    runs = {
        "Filters, plain yes or no": run(filters, FILTERS, "plain", MARKS, patience=PATIENCE),
        "Real labels": run(labeled, FILTERS, "as set up", EARLY),
        "Filters, with reasons": run(filters, FILTERS, "reasons", MARKS[:1], patience=PATIENCE),
        "Filters, a question for each condition": run(filters, FILTERS, "as set up", (10,), patience=PATIENCE),
        "Curves and separate regions, with questions": run(shapes, FEWER, "as set up", (10,), patience=PATIENCE),
        "Filters with a rare exception": run(exceptions, FILTERS, "plain", MARKS[:1], patience=PATIENCE),
        "Filters, with `factvs`": run(filters, FEWER, "factvs", (10,), patience=PATIENCE // 2),
        "Filters, with one answer in twenty wrong": run(filters, 2 * FEWER, "slips", EARLY),
        "Pure noise": run(labeled, FEWER, "coins", EARLY),
    }
    longer = run(labeled, 10, "as set up", LATE)
    classes = {
        "Classes from filters": gather(sorting, filters[:FEWER], 1, marks=(25, 60)),
        "Real classes": gather(sorting, sorted_, 1, marks=(25, 60, 120)),
    }
    exact = table(
        ['"Exact"', "Runs", "Called exact", "After answers, median", f"Wrong: under {CLAIMED}", "The lowest"],
        [[name, *_exact(own)] for name, own in (runs | classes).items()],
    )
    rows = [row for name, own in runs.items() for row in _ranges(name, own)]
    rows += _ranges("Real labels", longer)[len(EARLY) :]
    heads = ["F", "Precision", "Recall", "Count", "Median width of F"]
    class_rows = [row for name, own in classes.items() for row in _ranges(name, own)]
    return "\n\n".join(
        [
            exact,
            table(["The 90% range holds", "Answers", "Runs", *heads], rows),
            table(["The same, by class", "Answers", "Runs", *heads, "Accuracy", "Its median width"], class_rows),
            stops_table(),
        ]
    )


def _exact(runs: pd.DataFrame) -> list[object]:
    answers, scores = np.reshape(list(runs.exact.dropna()), (-1, 2)).T
    if not len(scores):
        return [len(runs), 0, "", "", ""]
    wrong = np.sum(scores < CLAIMED)
    return [
        len(runs),
        len(scores),
        f"{np.median(answers):.0f}",
        f"{wrong} ({wrong / len(runs):.1%})",
        f"{scores.min():.0f}",
    ]


def _ranges(name: str, runs: pd.DataFrame) -> list[list[Any]]:
    rows = []
    for answers, own in pd.DataFrame(list(runs.marks.explode())).dropna(subset="width").groupby("answers"):
        row = [name, answers, len(own), *(f"{own[m].mean():.0%}" for m in ("f", "precision", "recall", "rows"))]
        row.append(f"{own.width.median():.2f}")
        rows.append(
            row + ([f"{own.accuracy.mean():.0%}", f"{own['accuracy width'].median():.2f}"] if "accuracy" in own else [])
        )
    return rows
