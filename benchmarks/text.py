"""F on text and pictures, beside logistic regression on the same words or the same embeddings."""

import warnings
from functools import lru_cache
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score

import vswidget as vs
from vswidget.table import pictures
from vswidget.table.embedding.embedder import Embedder, text_digest
from vswidget.table.embedding.models import DEFAULTS
from vswidget.table.embedding.scaling import unit
from vswidget.table.encoders.pictures import MODEL_SIDE
from vswidget.table.encoders.text import as_prose

from .analyst import Analyst, f_score, starting_rows
from .contents import MARKS, MORE_TEXTS, OTHER_TEXTS, picture_tasks, text_tasks
from .page import means, table
from .plan import Plan, gather
from .tasks import Task

SCORES = ("f", "precision")


def content_curve(task: Task, seed: int, embed: bool) -> dict[str, Any]:
    warnings.simplefilter("ignore", vs.ColumnNotice)
    analyst = Analyst(task, seed, embed=embed)
    result: dict[str, Any] = {"f": [], "precision": []}
    for mark in task.marks:
        result["f"].append(analyst.f_after(mark))
        result["precision"].append(100 * average_precision_score(task.labels, analyst.session.predict_proba()))
    return result


def regression_curve(task: Task, seed: int, embed: bool) -> dict[str, Any]:
    """It asks for the row nearest 0.5. Answered rows count with their answers."""
    x, y, labeled = _features(task, embed), task.labels, starting_rows(task, seed)
    result: dict[str, Any] = {"f": [], "precision": []}
    for answers in range(task.marks[-1] + 1):
        used = np.unique(x[labeled].nonzero()[1])  # the others keep a weight of zero, and only slow the fit
        model = LogisticRegression(C=10, class_weight="balanced").fit(x[labeled][:, used], y[labeled])
        chances, unlabeled = model.predict_proba(x[:, used])[:, 1], np.delete(np.arange(len(y)), labeled)
        if answers in task.marks:
            chances[labeled] = y[labeled]
            result["f"].append(f_score(chances > 0.5, y))
            result["precision"].append(100 * average_precision_score(y, chances))
        labeled.append(int(unlabeled[np.abs(chances[unlabeled] - 0.5).argmin()]))
    return result


def report(plan: Plan) -> str:
    texts, photos, seeds = text_tasks(plan), picture_tasks(plan), min(plan.seeds, 3)
    if not texts or not photos:
        return "This needs the public tables: run `make data`."
    rows = []
    for title, tasks, embed in (
        ("Words, not tuned on", text_tasks(plan, OTHER_TEXTS), False),
        ("Words, tuned on", texts + text_tasks(plan, MORE_TEXTS), False),
        ("Text with `embed=True`, tuned on", texts, True),
        ("Pictures with `embed=True`, tuned on", photos, True),
    ):
        runs = [gather(trial, tasks, seeds, embed=embed) for trial in (content_curve, regression_curve)]
        rows.append([f"**{title}**", *(means(run[score], 1) for score in SCORES for run in runs)])
        for name in [task.name for task in tasks if tasks is not photos]:
            cells = (means(run[run.task == name][score]) for score in SCORES for run in runs)
            rows.append([name.removeprefix("text-"), *cells])
    first = f"At {', '.join(map(str, MARKS))} answers, {seeds} seeds"
    return table([first, "F", "F, logistic regression", "Average precision", "The same, logistic regression"], rows)


@lru_cache(maxsize=1)
def _features(task: Task, embed: bool) -> Any:
    [column] = task.all_columns
    if task.group == "picture":
        cells = task.table[column].tolist()
        embedder, digests = Embedder(DEFAULTS["picture"], "picture"), list(map(pictures.digest, cells))
        return unit(embedder(digests, lambda row: pictures.decode(cells[row], MODEL_SIDE), column))
    texts = list(map(as_prose, task.table[column].fillna("")))
    if not embed:
        return TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True).fit_transform(texts)
    present = [text for text in texts if text]
    vectors = Embedder(DEFAULTS["text"], "text")(list(map(text_digest, present)), present.__getitem__, column)
    features = np.zeros((len(texts), vectors.shape[1]), np.float32)
    features[list(map(bool, texts))] = vectors
    return features
