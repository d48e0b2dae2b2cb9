"""Pairs: F over every true pair beside simple peers, and how often the ranges hold."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import NearestNeighbors

import vswidget as vs

from .page import means, table
from .plan import Plan, gather
from .tasks import BUILTIN, Task

MARKS = (10, 25, 50, 100)
Tables = tuple[pd.DataFrame, pd.DataFrame | None, pd.DataFrame]
"""The left, the right if there is one, and the true pairs."""


def pair_tasks(plan: Plan) -> list[Task]:
    folder = plan.data_folder
    files = sorted(folder.glob("labeled/pairs_*_truth.parquet")) if folder else []
    names = [path.stem.removeprefix("pairs_").removesuffix("_truth") for path in files]
    named = [(f"public-{name}", name) for name in names]
    named += [
        (f"{change}-{name}", name)
        for change, name in (("repeated", "abt_buy"), ("dirty", "walmart_amazon"))
        if name in names
    ]
    named += [("made-people", ""), ("made-duplicates", "")]
    return [Task(name, folder or BUILTIN.parent, source, "all", MARKS, (), ()) for name, source in named]


def tables_of(task: Task, seed: int) -> Tables:
    """Shuffled, with fresh index labels."""
    rng = np.random.default_rng(seed)
    left, right, truth = _people(task, seed) if task.group == "made" else _public(task, rng)
    orders = [rng.permutation(len(side)) for side in (left, right) if side is not None]
    truth = pd.DataFrame(
        {"left": np.argsort(orders[0])[truth["left"]], "right": np.argsort(orders[-1])[truth["right"]]}
    )
    left = left.iloc[orders[0]].reset_index(drop=True)
    return left, None if right is None else right.iloc[orders[1]].reset_index(drop=True), truth


def pair_curve(task: Task, seed: int, slips: float = 0) -> dict[str, Any]:
    """From no labels. The lists are in per cent, at each mark."""
    left, right, truth = tables_of(task, seed)
    true, rng, found, asked = as_set(truth, right is None), np.random.default_rng(seed), [], 0
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        session = vs.Session(vs.pairs(left, right), seed=seed)
    for mark in task.marks:
        while asked < mark and (query := session.ask()):
            session.answer(query, (query.index in true) != (rng.random() < slips))
            asked += 1
        predicted, progress = as_set(session.matches(), right is None), session.progress()
        score, recall, (low, high) = f_score(predicted, true), len(predicted & true) / len(true), progress.f_range
        held = [low <= score <= high, progress.recall_range[0] <= recall <= progress.recall_range[1]]
        found.append([score, *held, high - low, progress.done, progress.done and score < 0.95])
    curves = 100 * pd.DataFrame(found, columns=["f", "held", "recall held", "width", "done", "wrongly"], dtype=float)
    return {str(name): curve.tolist() for name, curve in curves.items()}


def peer_curve(task: Task, seed: int, rivals: bool) -> dict[str, Any]:
    """Logistic regression on each shared column's cosine, for each left row's nearest rows by TF-IDF.

    It starts from the most and the least alike pair, and then asks for the one nearest its boundary.
    """
    left, given, truth = tables_of(task, seed)
    right, true = left if given is None else given.set_axis(left.columns, axis=1), as_set(truth, given is None)
    texts = pd.concat([left, right]).astype(object).fillna("").astype(str)
    cosines = [_vectors(cells) for cells in [texts.agg(" ".join, axis=1), *(texts[name] for name in texts)]]
    count = 60 if given is None and task.group == "public" else 5
    near = (
        NearestNeighbors(n_neighbors=count, metric="cosine")
        .fit(cosines[0][len(left) :])
        .kneighbors(cosines[0][: len(left)])[1]
    )
    pairs = pd.DataFrame({"left": np.repeat(np.arange(len(left)), count), "right": near.ravel()})
    pairs = pd.DataFrame(sorted(as_set(pairs, given is None)), columns=["left", "right"])
    x = pd.DataFrame(
        {
            n: np.ravel(it[pairs["left"]].multiply(it[len(left) + pairs["right"]]).sum(axis=1))
            for n, it in enumerate(cosines)
        }
    )
    for side in ("left", "right") if rivals else ():
        first, ranks = (
            x[0].groupby(pairs[side]).transform("max"),
            x[0].groupby(pairs[side]).rank("first", ascending=False),
        )
        second = x[0].where(ranks == 2, 0).groupby(pairs[side]).transform("max")
        x[len(x.columns)] = x[0] - first.where(ranks > 1, second)
    labels, scaled = (
        np.array([pair in true for pair in pairs.itertuples(index=False, name=None)]),
        ((x - x.mean()) / (x.std() + 1e-9)).to_numpy(),
    )
    order, found = np.argsort(x[0].to_numpy()), []
    asked = [order[labels[order]][-1], order[~labels[order]][0]]
    while len(asked) <= max(task.marks):
        scores = LogisticRegression().fit(scaled[asked], labels[asked]).decision_function(scaled)
        scores[asked] = np.where(labels[asked], np.inf, -np.inf)
        found += [100 * f_score(as_set(pairs[scores > 0], given is None), true)] if len(asked) in task.marks else []
        asked.append(np.abs(scores).argmin())
    return {"f": found}


def report(plan: Plan) -> str:
    tasks = pair_tasks(plan)
    runs = {"vswidget": (own := gather(pair_curve, tasks, plan.seeds))}
    runs["With 5% of the answers wrong"] = gather(pair_curve, tasks, 1, slips=0.05)
    runs["Logistic regression"] = gather(peer_curve, tasks, 1, rivals=False)
    runs["The same, with rivals"] = gather(peer_curve, tasks, 1, rivals=True)
    scores = [
        [task.name, *(means(run.f[run.task == task.name], int(run is own)) for run in runs.values())] for task in tasks
    ]
    ranges = {
        "held": "F is in its range, %",
        "width": "Its width",
        "recall held": "Recall is in its range, %",
        "done": "Says done, %",
        "wrongly": "Done with F under 95, %",
    }
    honesty = [[task.name, *(means(own[key][own.task == task.name]) for key in ranges)] for task in tasks]
    honesty.append(["**All**", *(means(own[key]) for key in ranges)])
    return "\n\n".join(
        [
            table(["F at 10, 25, 50, 100", *runs], scores),
            table(["At 10, 25, 50, 100", *ranges.values()], honesty),
        ]
    )


def _public(task: Task, rng: np.random.Generator) -> Tables:
    paths = [task.folder / "labeled" / f"pairs_{task.table_name}_{part}.parquet" for part in ("left", "right", "truth")]
    left, right, truth = (pd.read_parquet(path) if path.exists() else None for path in paths)
    assert left is not None
    assert truth is not None
    if task.group == "repeated" and right is not None:  # drawn with replacement, and each loses a tenth of its name
        drawn = pd.DataFrame({"old": rng.integers(len(right), size=len(right))}).reset_index(names="right")
        truth, right = (
            truth.rename(columns={"right": "old"}).merge(drawn),
            right.iloc[drawn["old"]].reset_index(drop=True),
        )
        right["name"] = [" ".join(word for word in name.split() if rng.random() > 0.1) for name in right["name"]]
    if task.group == "dirty" and right is not None:
        left, right = _misplaced(left, rng), _misplaced(right, rng)
    return left, right, truth


def _misplaced(records: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Half of the other cells are moved to the end of the first column."""
    moved = (rng.random(records.shape) < 0.5) & (np.arange(records.shape[1]) > 0)
    texts = (
        records.astype(object)
        .where(moved | (np.arange(records.shape[1]) == 0))
        .apply(lambda row: " ".join(map(str, row.dropna())), axis=1)
    )
    return records.mask(moved).assign(**{records.columns[0]: texts})


def _people(task: Task, seed: int) -> Tables:
    left, right = vs.datasets.people(2_000, seed=seed)
    if task.name == "made-people":
        return left.drop(columns="person"), right.drop(columns="person"), matching(left, right)
    both = pd.concat([left, right.set_axis(left.columns, axis=1)], ignore_index=True)
    return both.drop(columns="person"), None, matching(both, both).query("left < right")


def matching(left: pd.DataFrame, right: pd.DataFrame) -> pd.DataFrame:
    return left[["person"]].reset_index(names="left").merge(right[["person"]].reset_index(names="right"))


def as_set(pairs: pd.DataFrame, is_one_table: bool) -> set[Any]:
    listed = zip(pairs["left"].tolist(), pairs["right"].tolist(), strict=True)
    return {(min(pair), max(pair)) for pair in listed if pair[0] != pair[1]} if is_one_table else set(listed)


def f_score(predicted: set[Any], true: set[Any]) -> float:
    return 2 * len(predicted & true) / (len(predicted) + len(true))


def _vectors(texts: pd.Series) -> Any:
    return TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4), sublinear_tf=True).fit_transform(texts)
