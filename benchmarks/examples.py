"""Starting from twenty known matches and no non-match, or as many."""

from itertools import product
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from vswidget.engine import examples

from .analyst import f_score
from .baselines import features
from .claims import CLAIMED
from .filters import PATIENCE, random_filters
from .labeled import labeled_tasks
from .page import means, table
from .plan import Plan, gather
from .tasks import Task
from .users import EXAMPLES, known_rows, labeling

MARKS = (0, 10, 25)
FILTERS = 48


def report(plan: Plan) -> str:
    labeled = labeled_tasks(plan)
    groups = {
        "Filters": ([task.without_set_up() for task in random_filters(plan, "reporting", FILTERS)], 1, PATIENCE),
        "Real labels": ([task for task in labeled if task.group == "binary"] or labeled, plan.few_seeds, 0),
    }
    only_matches, both = [], []
    for (name, (tasks, seeds, patience)), kind in product(groups.items(), ("random", "alike")):
        ours = gather(labeling, tasks, seeds, user=f"{kind} examples", marks=MARKS, patience=patience)
        plain = gather(as_plain_answers, tasks, seeds, user=f"{kind} examples")
        peer = gather(against_random_rows, tasks, seeds, alike=kind == "alike")
        scores = (means(runs.f) for runs in (ours, plain, peer))
        only_matches.append([f"{name}, {kind}", len(ours), *scores, _held(ours), _exact(ours) if patience else ""])
        runs = gather(labeling, tasks, seeds, user=f"{kind} rows of both", marks=MARKS)
        both.append([f"{name}, {kind}", len(runs), means(runs.f), _held(runs)])
    score, held = f"F after {', '.join(map(str, MARKS))}", "The range for F holds, of those given"
    heads = ["Matches alone", "Runs", score, "With no presumed noes", "Logistic regression", held, "Wrongly exact"]
    return f"{table(heads, only_matches)}\n\n{table(['With as many non-matches', 'Runs', score, held], both)}"


def as_plain_answers(task: Task, seed: int, user: str) -> dict[str, Any]:
    with patch.object(examples, "ROWS_FOR_EACH", 0):
        return labeling(task, seed, user, MARKS)


def against_random_rows(task: Task, seed: int, alike: bool) -> dict[str, Any]:
    """Uncertainty sampling with balanced classes, which takes as many random rows for non-matches as we do."""
    x, y = features(task), task.labels
    labeled = known_rows(task, seed, True, alike).tolist()
    presumed = np.random.default_rng(seed).choice(len(y), examples.ROWS_FOR_EACH * EXAMPLES, replace=False)
    scores = []
    for answers in range(MARKS[-1] + 1):
        others = np.setdiff1d(presumed, labeled)
        model = LogisticRegression(class_weight="balanced", max_iter=1_000)
        chances = model.fit(x[[*labeled, *others]], [*y[labeled], *[False] * len(others)]).predict_proba(x)[:, 1]
        chances[labeled] = y[labeled]
        if answers in MARKS:
            scores.append(f_score(chances > 0.5, y))
        labeled.append(int(np.abs(chances - 0.5).argmin()))
    return {"f": scores}


def _held(runs: pd.DataFrame) -> str:
    held = pd.DataFrame(list(runs.marks.explode())).groupby("answers").f
    return ", ".join(f"{own.sum():.0f} of {own.count()}" for _, own in held)


def _exact(runs: pd.DataFrame) -> str:
    scores = [score for _, score in runs.exact.dropna()]
    return f"{sum(score < CLAIMED for score in scores)} of {len(scores)}"
