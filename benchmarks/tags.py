"""Tags: micro and macro F beside two peers, how often the ranges hold, and the cost of an answer."""

import time
import warnings
from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import linear_kernel, rbf_kernel
from sklearn.preprocessing import scale

import vswidget as vs
from vswidget.tasks.tags.oracle import micro_and_macro_f

from .page import means, table
from .plan import Plan, gather
from .tasks import BUILTIN, Task, load_table

ROWS = 3_000
MARKS = (25, 50, 100)
CAR_TAGS = {
    "thrifty": "city_mpg >= 27",
    "powerful": "engine_litres >= 3.5",
    "all wheels": "drive.str.contains('All|4')",
    "many gears": "gears >= 9",
    "boosted and small": "boost.notna() and cylinders <= 4",
    "pickup": "`class`.str.contains('Pick')",
}
RIDGE, CUT = 0.3, 0.15
"""Of the peer with names. The cut is the best of five from 0.15 to 0.4, on these tables."""


def tag_tasks(plan: Plan) -> list[Task]:
    folder = plan.data_folder
    files = sorted(folder.glob("labeled/tags_*.parquet")) if folder else []
    named = [(path.stem.replace("_", "-"), folder, f"labeled/{path.stem}") for path in files if folder]
    return [Task(*it, "all", MARKS, (), (), rows=ROWS) for it in [*named, ("rules-cars", BUILTIN.parent, "")]]


def tagged(task: Task) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows, and a boolean column for each tag."""
    if not task.table_name:
        cars = vs.datasets.cars()
        return cars, pd.DataFrame({tag: cars.eval(rule, engine="python") for tag, rule in CAR_TAGS.items()})
    rows = load_table(task.folder, task.table_name, ROWS).reset_index(drop=True)
    return rows.drop(columns="label"), pd.get_dummies(rows["label"].explode()).groupby(level=0).any()


def tag_curve(task: Task, seed: int, screen: int | None = None) -> dict[str, Any]:
    """With `screen`, an answer speaks only of the row's own tags and of the likeliest so many."""
    rows, truth = tagged(task)
    session, found = _open(rows, tags=list(truth), seed=seed), []
    for mark in task.marks:
        while len(session.labels) < mark and (query := session.ask()):
            own, seen = truth.iloc[query.position], pd.Series(query.guesses).nlargest(screen or truth.shape[1]).index
            session.answer(query, own[own | own.index.isin(seen)])
        predicted, progress = session.predict(), session.progress()
        micro, macro = micro_and_macro_f(predicted, truth)
        by_tag, (low, high) = progress.by_tag.dropna(subset="f_low"), progress.f_range
        each = (2 * (predicted & truth).sum() / (predicted.sum() + truth.sum()))[by_tag.index]
        found.append(
            [
                micro,
                macro,
                low <= micro <= high,
                high - low,
                each.between(by_tag.f_low, by_tag.f_high).mean(),
                (by_tag.f_high - by_tag.f_low).median(),
            ]
        )
    curves = 100 * pd.DataFrame(
        found, columns=["micro", "macro", "held", "width", "each held", "each width"], dtype=float
    )
    return {str(name): curve.tolist() for name, curve in curves.items()}


def peer_curve(task: Task, seed: int, peer: str, active: bool) -> dict[str, Any]:
    """On random rows or, if `active`, after ten of those on the row with the most doubt summed over its tags."""
    rows, truth = tagged(task)
    rng, true = np.random.default_rng(seed), truth.to_numpy(bool)
    learn, asked, found = (
        PEERS[peer](rows, list(truth.columns)),
        list(rng.permutation(len(rows))[: 10 if active else max(task.marks)]),
        [],
    )
    for mark in task.marks:
        while len(asked) < mark:  # five at a time, for speed
            doubt = np.exp(-4 * np.abs(learn(asked, true[asked]))).sum(axis=1)
            doubt[asked] = -1
            asked += np.argsort(-doubt)[:5].tolist()
        predicted = learn(asked[:mark], true[asked[:mark]]) > 0
        predicted[asked[:mark]] = true[asked[:mark]]
        found.append(micro_and_macro_f(pd.DataFrame(predicted, columns=truth.columns), truth))
    return dict(zip(("micro", "macro"), (100 * np.transpose(found)).tolist(), strict=True))


Learn = Callable[[list[int], np.ndarray], np.ndarray]
"""From some rows and their tags to a score for every row and tag, which is above zero for yes."""


def logistic(rows: pd.DataFrame, names: list[str]) -> Learn:
    x = _features(rows, names)[0]

    def learn(asked: list[int], said: np.ndarray) -> np.ndarray:
        model = LogisticRegression(class_weight="balanced", solver="liblinear")
        scores = [
            model.fit(x[asked], y).decision_function(x)
            if y.any() and not y.all()
            else np.full(len(rows), 9 if y.any() else -9)
            for y in said.T
        ]
        return np.transpose(scores)

    return learn


def with_names(rows: pd.DataFrame, names: list[str]) -> Learn:
    """Kernel ridge regression, in which each name counts as one labeled text. Numbers get a Gaussian kernel."""
    x, named = _features(rows, names)
    kernel: Any = rbf_kernel if named is None else linear_kernel
    own = np.zeros((len(rows), 0)) if named is None else kernel(x, named)

    def learn(asked: list[int], said: np.ndarray) -> np.ndarray:
        both = np.hstack([kernel(x, x[asked]), own])
        gram = both[asked] if named is None else np.vstack([both[asked], np.hstack([own[asked].T, kernel(named)])])
        targets = np.vstack([said, np.eye(len(names))[: own.shape[1]]])
        return np.asarray(4 * (both @ np.linalg.solve(gram + RIDGE * np.eye(len(gram)), targets) - CUT))

    return learn


PEERS = {"logistic regression": logistic, "ridge with names": with_names}


def answer_times(task: Task, seed: int) -> dict[str, Any]:
    """Milliseconds of CPU for answers 41 to 80, taken in turn with the same table's commonest tag as a yes or no."""
    rows, truth = tagged(task)
    jobs = {"tags": (_open(rows, tags=list(truth)), truth), "yes": (_open(rows), truth[truth.sum().idxmax()])}
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _, (name, (session, labels)) in product(range(80), jobs.items()):
        start, query = time.process_time(), session.ask()
        assert query is not None
        session.answer(query, labels.iloc[query.position])
        times[name].append(1000 * (time.process_time() - start))
    return {name: np.median(took[40:]) for name, took in times.items()} | {"count": truth.shape[1]}


def report(plan: Plan) -> str:
    tasks = tag_tasks(plan)
    runs = {"vswidget": (own := gather(tag_curve, tasks, plan.seeds))}
    runs["vswidget, 12 tags on screen"] = gather(tag_curve, tasks, 1, screen=12)
    for peer, active in product(PEERS, (False, True)):
        runs[f"{peer}, {'doubtful' if active else 'random'} rows"] = gather(
            peer_curve, tasks, plan.seeds, peer=peer, active=active
        )
    names, parts = [task.name for task in tasks], []
    for measure in ("micro", "macro"):
        lines = [
            [
                name,
                *(means(run[measure][run.task == task]) for task in names),
                means(run[measure][run.task.str.startswith("tags")], 1),
            ]
            for name, run in runs.items()
        ]
        parts.append(table([f"{measure.capitalize()} F at 25, 50, 100", *names, "Mean of tags-"], lines))
    ranges = {
        "held": "Micro F is in its range, %",
        "width": "Its width",
        "each held": "A tag's F is in its range, %",
        "each width": "Its width",
    }
    lines = [
        [title, *(means(own[key][own.task == task]) for task in names), means(own[key])]
        for key, title in ranges.items()
    ]
    parts.append(table(["At 25, 50, 100", *names, "All"], lines))
    timed = gather(answer_times, tasks[:2], 1).to_dict("records")
    lines = [
        [it["task"], it["count"], f"{it['tags']:.0f}", f"{it['yes']:.0f}", f"{it['tags'] / it['yes']:.1f}"]
        for it in timed
    ]
    return "\n\n".join([*parts, table(["Table", "Tags", "An answer, ms", "As yes or no, ms", "Ratio"], lines)])


def _features(rows: pd.DataFrame, names: list[str]) -> tuple[Any, Any]:
    """Of the rows and of the names: character 3- to 5-grams, or else standardized and one-hot columns."""
    if "text" not in rows:
        plain = rows.loc[:, (rows.nunique() < 50) | (rows.dtypes == "float32") | (rows.dtypes == "int64")]
        return scale(pd.get_dummies(plain.select_dtypes(exclude="datetime")).astype(float).fillna(0)), None
    letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True).fit(rows["text"])
    return letters.transform(rows["text"]), letters.transform([name.replace("_", " ") for name in names])


def _open(rows: pd.DataFrame, **options: Any) -> vs.Session:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return vs.Session(rows, **options)
