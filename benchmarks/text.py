"""F on text and pictures, beside logistic regression on the same words or the same embeddings."""

import warnings
from functools import lru_cache
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

import vswidget as vs
from vswidget.engine.threshold import Tradeoff
from vswidget.table import pictures
from vswidget.table.embedding.embedder import Embedder, text_digest
from vswidget.table.embedding.models import DEFAULTS
from vswidget.table.embedding.scaling import unit
from vswidget.table.encoders.pictures import MODEL_SIDE
from vswidget.table.encoders.text import as_prose

from .analyst import Analyst, f_score, starting_rows
from .contents import MARKS, picture_tasks, text_tasks
from .page import means, table
from .plan import Plan, gather
from .tasks import Task


def content_curve(task: Task, seed: int, embed: bool) -> dict[str, Any]:
    warnings.simplefilter("ignore", vs.ColumnNotice)
    analyst = Analyst(task, seed, embed=embed)
    return {"f": [analyst.f_after(mark) for mark in task.marks]}


def regression_curve(task: Task, seed: int, embed: bool) -> dict[str, Any]:
    """It asks for the row nearest 0.5. It is cut there, and also at the best expected F as the session is."""
    x, y, labeled = _features(task, embed), task.labels, starting_rows(task, seed)
    result: dict[str, Any] = {"f": [], "expected": []}
    for answers in range(task.marks[-1] + 1):
        used = np.unique(x[labeled].nonzero()[1])  # the others keep a weight of zero, and only slow the fit
        model = LogisticRegression(C=10, class_weight="balanced").fit(x[labeled][:, used], y[labeled])
        chances, unlabeled = model.predict_proba(x[:, used])[:, 1], np.delete(np.arange(len(y)), labeled)
        if answers in task.marks:
            chances[labeled] = y[labeled]
            result["f"].append(f_score(chances > 0.5, y))
            result["expected"].append(f_score(chances > Tradeoff.of(chances[unlabeled], 1, y[labeled].sum()).best, y))
        labeled.append(int(unlabeled[np.abs(chances[unlabeled] - 0.5).argmin()]))
    return result


def report(plan: Plan) -> str:
    texts, photos, seeds = text_tasks(plan), picture_tasks(plan), min(plan.seeds, 3)
    if not texts or not photos:
        return "This needs the public tables: run `make data`."
    rows = []
    for title, tasks, embed, count in (
        ("Words", texts, False, seeds),
        ("Text, `embed=True`", texts, True, seeds),
        ("Pictures, `embed=True`", photos, True, seeds),
    ):
        ours, peer = (gather(trial, tasks, count, embed=embed) for trial in (content_curve, regression_curve))
        rows.append([f"**{title}**", count, means(ours.f, 1), means(peer.f, 1), means(peer.expected, 1)])
        for name in [task.name for task in tasks if tasks is texts]:
            own, other = ours[ours.task == name], peer[peer.task == name]
            rows.append([name.removeprefix("text-"), "", means(own.f), means(other.f), means(other.expected)])
    heads = [f"F at {', '.join(map(str, MARKS))} answers", "Seeds", "vswidget", "Logistic regression"]
    return table([*heads, "The same, cut at the best expected F"], rows)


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
