"""What hints are worth: rough rules, old labels, and hints that are useless or wrong."""

import re
import warnings
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import vswidget as vs
from vswidget.engine.arrays import Bools, Rng
from vswidget.tasks.classes.oracle import accuracy_and_macro_f
from vswidget.tasks.match.progress import is_exact

from .analyst import Analyst, f_score
from .class_tasks import class_tasks, classes_of
from .filters import PATIENCE, random_filter, random_filters
from .labeled import labeled_tasks
from .page import means, table
from .plan import Plan, gather
from .tasks import Task

FILTERS, MOVED, FLIPPED = 36, 0.1, 0.1
RULE_MARKS, LABEL_ANSWERS = (0, 15, 30), 30
NAME_MARKS = (25, 50, 100)
RULES = ("none", "cuts moved", "a condition missing", "a condition too many", "wholly wrong")
LABELS = (
    *("none", "a tenth flipped", "only half given", "errors in one region", "pure noise", "the wrong way round"),
    "half the matches missing",
)


def rough_rule(task: Task, kind: str, rng: Rng) -> str:
    def moved(name: str, cut: str) -> str:
        column = task.table[name.strip("`")].dropna()
        share = np.clip((column < float(cut)).mean() + rng.choice([-MOVED, MOVED]), 0, 1)
        return repr(float(column.quantile(share)))

    def with_cuts_moved(condition: str) -> str:
        condition = re.sub(r"(`[^`]+`)( [<>]=? )([-+.\de]+)", lambda it: it[1] + it[2] + moved(it[1], it[3]), condition)
        return re.sub(r"([-+.\de]+)( <= )(`[^`]+`)", lambda it: moved(it[3], it[1]) + it[2] + it[3], condition)

    other = random_filter(task.folder, task.table_name, int(rng.integers(10_000, 20_000)) * 5, task.group).truths
    own = list(map(with_cuts_moved, task.truths))
    conditions = {RULES[2]: own[:-1] or own, RULES[3]: [*own, other[0]], RULES[4]: other}.get(kind, own)
    return " and ".join(f"({condition})" for condition in conditions)


def from_a_rule(task: Task, seed: int, kind: str, patience: int = 0) -> dict[str, Any]:
    rule = rough_rule(task, kind, np.random.default_rng([seed, int(task.name.split("-")[1])]))
    with warnings.catch_warnings(action="ignore"):
        analyst = Analyst(task.without_set_up(), seed, hints={} if kind == "none" else {"guess": rule})
    alone = f_score(pd.Series(task.table.eval(rule, engine="python")).fillna(False), analyst.labels)
    run = {"alone": [alone], "f": [], "exact": None}
    while analyst.given <= RULE_MARKS[-1] or (analyst.given < patience and not run["exact"]):
        if analyst.given in RULE_MARKS:
            run["f"].append(analyst.f_after(analyst.given))  # type: ignore[union-attr]
        if not run["exact"] and is_exact(analyst.session._learner.snapshot()):
            run["exact"] = [analyst.given, analyst.f_after(analyst.given)]
        analyst.step()
    return run


def old_labels(task: Task, kind: str, rng: Rng) -> pd.Series:
    truth, chance = task.labels, rng.random(len(task.labels))
    ranks = task.table[task.all_columns].select_dtypes("number").iloc[:, 0].rank(pct=True).fillna(0).to_numpy()
    labels = {
        LABELS[3]: truth ^ (chance < np.where(ranks > 0.7, 3 * FLIPPED, FLIPPED / 7)),
        LABELS[4]: chance < truth.mean(),
        LABELS[5]: truth == (chance < FLIPPED),
        LABELS[6]: truth & (ranks <= np.median(ranks[truth])),
    }.get(kind, truth ^ (chance < FLIPPED))
    old = pd.Series(labels, task.table.index)
    return old[::2] if kind == LABELS[2] else old


def from_labels(task: Task, seed: int, kind: str) -> dict[str, Any]:
    old = old_labels(task, kind, np.random.default_rng([seed, 5]))
    with warnings.catch_warnings(action="ignore"):
        analyst = Analyst(task, seed, hints={} if kind == "none" else {"old": old})
    run: dict[str, Any] = {"f": [analyst.f_after(LABEL_ANSWERS)]}
    low, high = analyst.session.progress().f_range or (0, 1)
    run["f_held"] = [100.0 * (low <= run["f"][0] / 100 <= high)]
    if kind == "none":
        return run
    session, wrong = analyst.session, old != analyst.labels[old.index]
    suspects, hint = session.suspects(hint="old"), session.hints.loc["old"]
    errors = wrong[suspects.index]
    run["alone"] = [f_score(old.reindex(task.table.index, fill_value=False), analyst.labels)]
    run["found"] = [100 * errors[: errors.sum()].mean()]
    run["counted"] = [suspects["wrong"].sum() / errors.sum()]
    run["held"] = [100.0 * (hint["accuracy_low"] <= 1 - wrong.mean() <= hint["accuracy_high"])]
    if kind == LABELS[1]:
        answers = session.labels["label"].astype(bool)
        ranked = _by_cleanlab(task, old.mask(old.index.isin(answers.index), answers).to_numpy(bool))
        run["cleanlab"] = [100 * errors[ranked[np.isin(ranked, errors.index)]][: errors.sum()].mean()]
    return run


def _by_cleanlab(task: Task, labels: Bools) -> Any:
    """Worst first, by its label quality scores on cross-validated boosted trees, given the same answers."""
    from cleanlab.rank import get_label_quality_scores
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.model_selection import cross_val_predict

    x = pd.get_dummies(task.table[task.all_columns].select_dtypes(exclude="datetime"), dtype=float).to_numpy(float)
    chances = cross_val_predict(HistGradientBoostingClassifier(random_state=0), x, labels, method="predict_proba")
    return np.argsort(get_label_quality_scores(labels.astype(int), chances), kind="stable")


def from_names(task: Task, seed: int, named: bool, embed: bool) -> dict[str, Any]:
    """Without their names, the classes are numbers."""
    truth = classes_of(task).astype(str)
    truth = truth if named else pd.Series(pd.factorize(truth)[0], truth.index)
    with warnings.catch_warnings(action="ignore"):
        session = vs.Session(task.table[task.all_columns], classes=sorted(truth.unique()), embed=embed, seed=seed)
    before = accuracy_and_macro_f(session.predict(), truth)[1]
    return {"f": [100 * f for f in (before, *vs.simulate(session, truth, NAME_MARKS[-1], marks=NAME_MARKS).macro_f)]}


def report(plan: Plan) -> str:
    return "\n\n".join(filter(None, [_rules(plan), _labels(plan), _names(plan)]))


def _names(plan: Plan) -> str:
    rows = []
    for task in (replace(task, rows=3_000) for task in class_tasks(plan) if "text_" in task.table_name):
        for embed in (False, True):
            runs = (gather(from_names, [task], plan.few_seeds, named=named, embed=embed) for named in (False, True))
            rows.append([task.name, "meaning" if embed else "words", *(means(run.f) for run in runs)])
    heads = [f"Macro F after 0, {', '.join(map(str, NAME_MARKS))}", "By", "Without names", "With names"]
    return table(heads, rows) if rows else ""


def _rules(plan: Plan) -> str:
    tasks, rows = random_filters(plan, "reporting", FILTERS), []
    for kind in RULES:
        runs = gather(from_a_rule, tasks, 1, kind=kind, patience=PATIENCE)
        exact = [claim for claim in runs.exact if claim]
        claims = f"{sum(f < 95 for _, f in exact)} of {len(exact)}", f"{np.median([n for n, _ in exact]):.0f}"
        rows.append([kind, "" if kind == "none" else means(runs.alone, 1), means(runs.f, 1), *claims])
    marks = ", ".join(map(str, RULE_MARKS))
    return table(
        [f"The rule, on {FILTERS} filters", "Its own F", f"F after {marks}", "Wrongly exact", "Exact after"], rows
    )


def _labels(plan: Plan) -> str:
    tasks, rows = labeled_tasks(plan), []
    groups = {"tuning": [t for t in tasks if t.group == "binary"], "other": [t for t in tasks if t.group != "binary"]}
    for (group, own), kind in ((pair, kind) for pair in groups.items() for kind in LABELS if pair[1]):
        runs = gather(from_labels, own, 1, kind=kind)
        mean = partial(_mean, runs)
        figures = mean("alone", 1), mean("f", 1), mean("found"), mean("cleanlab"), mean("counted", 2), mean("held")
        rows.append([f"{len(own)} {group}", kind, *figures, mean("f_held")])
    heads = ["Tables", "Old labels", "Their own F", f"F after {LABEL_ANSWERS}", "Errors found, %", "By cleanlab"]
    return table([*heads, "Estimated errors ÷ true", "Range holds, %", "The range for F holds, %"], rows)


def _mean(runs: pd.DataFrame, name: str, digits: int = 0) -> str:
    """Without a run in which the old labels happen to have no error."""
    return means((values for values in runs.get(name, []) if np.isfinite(values).all()), digits)
