"""Finding every match in five systematic reviews, beside ASReview's default model."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

import vswidget as vs
from vswidget.engine.arrays import Bools, Floats, Ints
from vswidget.engine.spaces.protocol import Evidence

from .analyst import starting_rows
from .contents import review_tasks
from .page import table
from .plan import Plan, gather
from .recall import read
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

    def rank(read: Ints) -> Ints:
        return np.argsort(-scores(read.tolist()), kind="stable")

    start, rng = np.array(starting_rows(task, seed)), np.random.default_rng(seed)
    trail = read(y, start, rank, RECALL, STRIDE, rng)
    return {"read": _needed(trail.matched, y), "saved": trail.unread / len(y), "recall": trail.found / y.sum()}


def asreview(task: Task, seed: int) -> dict[str, Any]:
    """ELAS u4, rebuilt in scikit-learn."""
    x, y = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, max_df=0.95).fit_transform(_texts(task)), task.labels

    def scores(read: list[int]) -> Floats:
        weights = np.where(y[read], 1, y[read].sum() / 9.8 / (~y[read]).sum())
        return x @ LinearSVC(C=0.11, random_state=seed).fit(x[read], y[read], weights / weights.mean()).coef_[0]

    return {"read": _needed(_read(task, seed, scores, lambda matched: matched.sum() >= RECALL * y.sum()), y)}


def report(plan: Plan) -> str:
    if not (tasks := review_tasks(plan)):
        return "This needs the public tables: run `make data`."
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
    """The share read by when the recall was met. A search that stopped short of it counts as reading all."""
    met = np.flatnonzero(np.cumsum(matched) >= RECALL * y.sum())
    return float(met[0] + 1) / len(y) if len(met) else 1.0
