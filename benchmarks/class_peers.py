"""Margin sampling with scikit-learn's classifiers, from ten random rows."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from .baselines import features
from .class_tasks import classes_of
from .tasks import Task

OPENING = 10
PEERS: dict[str, Callable[[int, bool], Any]] = {
    "Logistic regression": lambda seed, text: LogisticRegression(C=10, class_weight="balanced" if text else None),
    "Random forest": lambda seed, text: RandomForestClassifier(50, random_state=seed),
}


@config_context(assume_finite=True, skip_parameter_validation=True)
def class_peer_curve(task: Task, seed: int, name: str) -> dict[str, Any]:
    """Macro F at each mark. Answered rows count with their answers."""
    warnings.simplefilter("ignore", ConvergenceWarning)  # the protocol keeps the default number of iterations
    text, y = task.all_columns == ["text"], pd.factorize(classes_of(task))[0]
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, dtype=np.float32)
    x = words.fit_transform(task.table["text"]) if text else features(task)
    order, scores = np.random.default_rng(seed).permutation(len(y)).tolist(), []
    labeled = order[: max(OPENING, int(np.argmax(y[order] != y[order[0]])) + 1)]
    while len(labeled) <= task.marks[-1]:
        # Words that no answered row has get no weight, and leaving them out saves most of the time.
        seen = x[:, np.unique(x[labeled].indices)] if text else x
        model = PEERS[name](seed, text).fit(seen[labeled], y[labeled])
        chances = model.predict_proba(seen)
        if len(labeled) in task.marks:
            predicted = model.classes_[chances.argmax(axis=1)]
            predicted[labeled] = y[labeled]
            scores.append(100 * f1_score(y, predicted, average="macro"))
        margins = np.diff(np.sort(chances, axis=1)[:, -2:])[:, 0]
        margins[labeled] = np.inf
        labeled.append(order[margins[order].argmin()])
    return {"f": scores}
