"""What someone with real labels would otherwise use: uncertainty sampling with scikit-learn's classifiers."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.svm import SVC

from vswidget.engine.arrays import Bools, Floats
from vswidget.engine.threshold import Tradeoff

from .analyst import f_score, starting_rows
from .baselines import features
from .tasks import Task

PEERS: dict[str, Callable[[int], Any]] = {
    "Logistic regression": lambda seed: LogisticRegression(),
    "Random forest": lambda seed: RandomForestClassifier(60, random_state=seed),
    "Simple Margin": lambda seed: SVC(C=1e5, gamma="auto"),
}
BINS = 10


def calibration_error(probabilities: Floats, truth: Bools) -> float:
    """The mean gap, in points, between the probability and the share of matches, over bins a tenth wide."""
    bins = np.minimum(probabilities * BINS, BINS - 1).astype(int)
    return float(100 * np.abs(np.bincount(bins, probabilities - truth)).sum() / len(truth))


def peer_curve(task: Task, seed: int, name: str) -> dict[str, Any]:
    """F at each mark, cut at a half and at the best expected F. Answered rows count with their answers."""
    x, y, labeled = features(task), task.labels, starting_rows(task, seed)
    result: dict[str, Any] = {"half": [], "expected": [], "miscalibration": []}
    for answers in range(task.marks[-1] + 1):
        model, unlabeled = PEERS[name](seed).fit(x[labeled], y[labeled]), np.delete(np.arange(len(y)), labeled)
        chances = expit(2 * model.decision_function(x)) if isinstance(model, SVC) else model.predict_proba(x)[:, 1]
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
