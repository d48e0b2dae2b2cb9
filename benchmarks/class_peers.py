"""Margin sampling with scikit-learn's classifiers, from ten random rows."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.tree import DecisionTreeRegressor

from vswidget.engine.arrays import Floats, Ints, Rng

from .baselines import features
from .class_tasks import classes_of
from .tasks import Task

OPENING = 10
TREES = 50


def logistic_regression(x: Any, y: Ints, table: Any, rng: Rng) -> Floats:
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # of convergence, and of so many classes
        model = LogisticRegression(C=10, class_weight=None if isinstance(x, np.ndarray) else "balanced").fit(x, y)
    return np.asarray(model.predict_proba(table))


def random_forest(x: Any, y: Ints, table: Any, rng: Rng) -> Floats:
    """What `RandomForestClassifier` grows, in a quarter of the time: on indicators, squared error is Gini impurity."""
    tree = DecisionTreeRegressor(max_features="sqrt", random_state=np.random.RandomState(rng.integers(2**31)))
    if isinstance(x, np.ndarray):
        x, table = np.ascontiguousarray(x, np.float32), np.ascontiguousarray(table, np.float32)
    else:
        x = x.toarray()
    bags, indicators = (
        rng.multinomial(len(y), np.full(len(y), 1 / len(y)), TREES).astype(float),
        y[:, None] == np.unique(y),
    )
    grown = (tree.fit(x, indicators, bag, check_input=False).tree_ for bag in bags)
    return np.asarray(sum(nodes.value[:, :, 0][nodes.apply(table)] for nodes in grown) / TREES)


PEERS = {"Logistic regression": logistic_regression, "Random forest": random_forest}
"""From the labeled rows, each row's probability of each class that they have."""


@config_context(assume_finite=True, skip_parameter_validation=True)
def class_peer_curve(task: Task, seed: int, name: str) -> dict[str, Any]:
    """Macro F at each mark. Answered rows count with their answers."""
    text, y, rng = task.all_columns == ["text"], pd.factorize(classes_of(task))[0], np.random.default_rng(seed)
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, dtype=np.float32)
    x = words.fit_transform(task.table["text"]) if text else features(task)
    order, scores = rng.permutation(len(y)), []
    labeled = order[: max(OPENING, int(np.argmax(y[order] != y[order[0]])) + 1)].tolist()
    while len(labeled) <= task.marks[-1]:
        # Words that no answered row has get no weight, and leaving them out saves most of the time.
        seen = x[:, np.unique(x[labeled].indices)] if text else x
        chances = PEERS[name](seen[labeled], y[labeled], seen, rng)
        if len(labeled) in task.marks:
            predicted = np.unique(y[labeled])[chances.argmax(axis=1)]
            predicted[labeled] = y[labeled]
            scores.append(100 * f1_score(y, predicted, average="macro"))
        margins = np.diff(np.sort(chances, axis=1)[:, -2:])[:, 0]
        margins[labeled] = np.inf
        labeled.append(order[margins[order].argmin()])
    return {"f": scores}
