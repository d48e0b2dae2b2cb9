"""What someone with real labels would otherwise use: uncertainty sampling with scikit-learn's classifiers."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn import config_context
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeRegressor

from vswidget.engine.arrays import Bools, Floats, Rng
from vswidget.engine.scores import Tradeoff

from .analyst import f_score, starting_rows
from .baselines import features
from .tasks import Task

TREES = 60
BINS = 10


def logistic_regression(x: Floats, y: Bools, table: Floats, rng: Rng) -> Floats:
    return np.asarray(LogisticRegression().fit(x, y).predict_proba(table)[:, 1])


def random_forest(x: Floats, y: Bools, table: Floats, rng: Rng) -> Floats:
    """What `RandomForestClassifier` grows, without the set-up for each tree that is most of its time on so few rows."""
    # On labels of 0 and 1, squared error chooses the same splits as Gini impurity.
    tree = DecisionTreeRegressor(max_features="sqrt", random_state=np.random.RandomState(rng.integers(2**31)))
    grown = (tree.fit(x[bag], y[bag], check_input=False).tree_ for bag in rng.integers(len(y), size=(TREES, len(y))))
    return np.asarray(sum(nodes.value[:, 0, 0][nodes.apply(table)] for nodes in grown) / TREES)


def simple_margin(x: Floats, y: Bools, table: Floats, rng: Rng) -> Floats:
    machine = SVC(C=1e5, gamma="auto").fit(x, y)
    margins = rbf_kernel(table, x[machine.support_]) @ machine.dual_coef_[0] + machine.intercept_
    return np.asarray(expit(2 * margins))


PEERS: dict[str, Callable[[Floats, Bools, Floats, Rng], Floats]] = {
    "Logistic regression": logistic_regression,
    "Random forest": random_forest,
    "Simple Margin": simple_margin,
}
"""From the labeled rows, a probability for each row of the table."""


def calibration_error(probabilities: Floats, truth: Bools) -> float:
    """The mean gap, in points, between the probability and the share of matches, over bins a tenth wide."""
    bins = np.minimum(probabilities * BINS, BINS - 1).astype(int)
    return float(100 * np.abs(np.bincount(bins, probabilities - truth)).sum() / len(truth))


def peer_curve(task: Task, seed: int, name: str) -> dict[str, Any]:
    """F at each mark, cut at a half and at the best expected F. Answered rows count with their answers."""
    x, y = np.ascontiguousarray(features(task), np.float32), task.labels
    labeled, rng = starting_rows(task, seed), np.random.default_rng(seed)
    result: dict[str, Any] = {"half": [], "expected": [], "miscalibration": []}
    for answers in range(task.marks[-1] + 1):
        with config_context(assume_finite=True, skip_parameter_validation=True):
            chances = PEERS[name](x[labeled], y[labeled], x, rng)
        unlabeled = np.delete(np.arange(len(y)), labeled)
        if answers in task.marks:
            chances[labeled] = y[labeled]
            threshold = Tradeoff.of(chances[unlabeled], 1, int(y[labeled].sum())).best
            result["half"].append(f_score(chances > 0.5, y))
            result["expected"].append(f_score(chances > threshold, y))
            result["miscalibration"].append(calibration_error(chances[unlabeled], y[unlabeled]))
        labeled.append(int(unlabeled[np.abs(chances[unlabeled] - 0.5).argmin()]))
    return result


def ceiling(task: Task, seed: int) -> dict[str, Any]:
    """Boosted trees on all the labels, cross-validated, at the better of the two cuts."""
    trees, y = HistGradientBoostingClassifier(learning_rate=0.05, max_depth=4), task.labels
    folds = StratifiedKFold(4, shuffle=True, random_state=seed)
    chances = cross_val_predict(trees, features(task), y, cv=folds, method="predict_proba")[:, 1]
    return {"f": max(f_score(chances > cut, y) for cut in (0.5, Tradeoff.of(chances, 1, 0).best))}
