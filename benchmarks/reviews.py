"""Finding every match in five systematic reviews, beside ASReview's default model."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

import vswidget as vs
from vswidget.engine.arrays import Bools, Floats
from vswidget.engine.recall import Trail, may_miss
from vswidget.engine.spaces.protocol import Evidence

from .analyst import starting_rows
from .contents import review_tasks
from .page import table
from .plan import Plan, gather
from .tasks import Task

RECALL = 0.95
STRIDE = 25  # both models are fitted again once they have read this fraction more


def search(task: Task, seed: int) -> dict[str, Any]:
    """The session's model and its stop, without the journal."""
    method: Any = vs.Session(_texts(task).to_frame(), kinds={"text": "text"}, goal="find", seed=seed)._job.method
    [points], [space], y = method.rows, method.start.model.spaces, task.labels

    def scores(read: list[int]) -> Floats:
        nonlocal space
        likelihood = np.abs(y[read] - method.slip_rate)
        space = space.narrow(Evidence(points.take(np.array(read)), likelihood, 1 - likelihood))
        return space.probability(points)

    def may_stop(matched: Bools) -> bool:
        trail = Trail(matched, np.arange(len(matched)) >= 2, len(y) - len(matched))
        return trail.rules_out(may_miss(int(matched.sum()), RECALL) + 1)

    matched = _read(task, seed, scores, lambda matched: may_stop(matched) and matched.sum() >= RECALL * y.sum())
    stop = next(count for count in range(1, len(y) + 1) if may_stop(matched[:count]))
    return {"read": _needed(matched, y), "saved": 1 - stop / len(y), "recall": matched[:stop].sum() / y.sum()}


def asreview(task: Task, seed: int) -> dict[str, Any]:
    """ELAS u4, rebuilt in scikit-learn."""
    x, y = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, max_df=0.95).fit_transform(_texts(task)), task.labels

    def scores(read: list[int]) -> Floats:
        weights = np.where(y[read], 1, y[read].sum() / 9.8 / (~y[read]).sum())
        return x @ LinearSVC(C=0.11, random_state=seed).fit(x[read], y[read], weights / weights.mean()).coef_[0]

    return {"read": _needed(_read(task, seed, scores, lambda matched: matched.sum() >= RECALL * y.sum()), y)}


def report(plan: Plan) -> str:
    if not (tasks := review_tasks(plan)):
        return "This needs a task file with the labeled tables beside it."
    ours, peer = (gather(trial, tasks, min(plan.seeds, 4)) for trial in (search, asreview))
    rows = []
    for task in [*tasks, None]:
        own, other = (runs[runs.task == task.name] if task else runs for runs in (ours, peer))
        name = task.name.removeprefix("review-") if task else f"**All, {len(ours)} runs**"
        size = f"{task.labels.sum()} of {len(task.labels):,}" if task else ""
        shares = (own.read.mean(), other.read.mean(), own.saved.mean(), own.recall.min())
        rows.append([name, size, *(f"{share:.1%}" for share in shares)])
    heads = ["Review", "Matches", "Read to find 95%", "The same, ASReview", "Saved by the stop", "Lowest recall at it"]
    return table(heads, rows)


def _texts(task: Task) -> pd.Series:
    return (task.table["title"].fillna("") + " " + task.table["text"].fillna("")).rename("text")


def _read(task: Task, seed: int, scores: Callable[[list[int]], Floats], enough: Callable[[Bools], bool]) -> Bools:
    """Whether each row matched, in the order read."""
    read, y = starting_rows(task, seed), task.labels
    while not enough(y[read]):
        order = np.argsort(-scores(read), kind="stable")
        read += order[~np.isin(order, read)][: 1 + len(read) // STRIDE].tolist()
    return y[read]


def _needed(matched: Bools, y: Bools) -> float:
    return float(np.argmax(np.cumsum(matched) >= RECALL * y.sum()) + 1) / len(y)
