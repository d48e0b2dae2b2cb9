"""Finding every match in five systematic reviews and in other texts, beside ASReview's default model."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

import vswidget as vs
from vswidget.engine.arrays import Bools, Ints
from vswidget.engine.spaces.linear import ranking
from vswidget.engine.spaces.protocol import Evidence

from .analyst import starting_rows
from .contents import OTHER_TEXTS, review_tasks, text_tasks
from .page import table
from .plan import Plan, gather
from .recall import read
from .tasks import Task

RECALLS = {"most": 0.8, "all": 0.95}
STRIDE = 25  # both models are fitted again once they have read this fraction more
WEIGHTS = ((1, 1), (1.6, 0.4), (0.8, 0.2), (0.5, 0.125), (0.6, 0.1))
"""Of words and of topics: those that were tried for the search."""

Rank = Callable[[Ints], Ints]


def search(task: Task, seed: int) -> dict[str, Any]:
    """The session's model and its stop, without the journal."""
    y, start = task.labels, np.array(starting_rows(task, seed))
    trail = read(y, start, _ranking(task), RECALLS["all"], STRIDE, np.random.default_rng(seed))
    return {**_needed(trail.matched, y), "saved": trail.unread / len(y), "recall": trail.found / y.sum()}


def reweighed(task: Task, seed: int, weights: tuple[float, float]) -> dict[str, Any]:
    with patch.multiple(ranking, ON_WORDS=weights[0], ON_TOPICS=weights[1]):
        return _read(task, seed, _ranking(task))


def asreview(task: Task, seed: int) -> dict[str, Any]:
    """ELAS u4, rebuilt in scikit-learn."""
    texts, y = task.table[task.all_columns].fillna("").agg(" ".join, axis=1), task.labels
    x = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, max_df=0.95).fit_transform(texts)

    def rank(read: Ints) -> Ints:
        weights = np.where(y[read], 1, y[read].sum() / 9.8 / (~y[read]).sum())
        model = LinearSVC(C=0.11, random_state=seed).fit(x[read], y[read], weights / weights.mean())
        return np.argsort(-(x @ model.coef_[0]), kind="stable")

    return _read(task, seed, rank)


def report(plan: Plan) -> str:
    if not (reviews := review_tasks(plan)):
        return "This needs the public tables: run `make data`."
    rows = []
    for title, tasks in (("Reviews, tuned on", reviews), ("Other texts, not tuned on", text_tasks(plan, OTHER_TEXTS))):
        ours, peer = (gather(trial, tasks, plan.seeds) for trial in (search, asreview))
        rows.append([f"**{title}**", "", *_cells(ours, peer), *_stop(ours)])
        for task in tasks:
            own, other = (runs[runs.task == task.name] for runs in (ours, peer))
            size = f"{task.labels.sum()} of {len(task.labels):,}"
            rows.append([task.name.split("-", 1)[1], size, *_cells(own, other), *_stop(own)])
        if tasks is reviews:
            rows.append(["**Reviews, each held out in turn**", "", *_cells(_held_out(tasks, plan.seeds), peer), "", ""])
    heads = [f"Means of {plan.seeds} seeds", "Matches"]
    for recall in RECALLS.values():
        heads += [f"Read to find {recall:.0%}", "ASReview", "Ratio"]
    return table([*heads, "Saved by the stop", "Lowest recall at it"], rows)


def _held_out(tasks: list[Task], seeds: int) -> pd.DataFrame:
    """Each review's runs under the weights that read least on the others."""
    tried = [gather(reweighed, tasks, seeds, weights=weights) for weights in WEIGHTS]

    def best_without(name: str) -> pd.DataFrame:
        return min(tried, key=lambda runs: np.log(runs[runs.task != name][list(RECALLS)].to_numpy()).mean())

    return pd.concat([best_without(task.name).set_index("task").loc[[task.name]] for task in tasks])


def _cells(ours: pd.DataFrame, peer: pd.DataFrame) -> list[str]:
    pairs = ((ours[name].mean(), peer[name].mean()) for name in RECALLS)
    return [cell for own, other in pairs for cell in (f"{own:.1%}", f"{other:.1%}", f"{own / other:.2f}")]


def _stop(runs: pd.DataFrame) -> list[str]:
    return [f"{runs.saved.mean():.1%}", f"{runs.recall.min():.1%}"]


@lru_cache(maxsize=5)
def _method(task: Task) -> Any:
    columns = task.all_columns
    return vs.Session(task.table[columns], kinds=dict.fromkeys(columns, "text"), goal="find")._job.method


def _ranking(task: Task) -> Rank:
    method = _method(task)
    [points], [space], y = method.rows, method.start.model.spaces, task.labels

    def rank(read: Ints) -> Ints:
        nonlocal space
        likelihood = np.abs(y[read] - method.slip_rate)
        space = space.narrow(Evidence(points.take(read), likelihood, 1 - likelihood))
        return np.argsort(-space.probability(points), kind="stable")

    return rank


def _read(task: Task, seed: int, rank: Rank) -> dict[str, float]:
    """With no stop and no random rows."""
    read, y = np.array(starting_rows(task, seed)), task.labels
    while y[read].sum() < RECALLS["all"] * y.sum():
        order = rank(read)
        read = np.append(read, order[~np.isin(order, read)][: 1 + len(read) // STRIDE])
    return _needed(y[read], y)


def _needed(matched: Bools, y: Bools) -> dict[str, float]:
    """The share read by when each recall was met. A search that stopped short of it counts as reading all."""
    met = {name: np.flatnonzero(np.cumsum(matched) >= recall * y.sum()) for name, recall in RECALLS.items()}
    return {name: float(rows[0] + 1) / len(y) if len(rows) else 1.0 for name, rows in met.items()}
