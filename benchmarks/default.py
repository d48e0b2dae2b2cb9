"""One run of the default method, with all that the suites ask of it: F, the advice, an audit and the rule."""

from typing import Any

import numpy as np

from vswidget.engine.arrays import Bools
from vswidget.engine.factvs import take
from vswidget.engine.scores import precision_recall_f
from vswidget.tasks.match.audit_design import plan_audit
from vswidget.tasks.match.progress import assess, is_exact
from vswidget.tasks.match.snapshot import EXACT_ROWS, Snapshot

from .analyst import Analyst, SampledScore, f_score
from .peers import calibration_error
from .tasks import Task

OVERTIME = 40  # answers past the last mark in which a formula may still be called exact
AUDITED = 60
LEVELS = (95, 99.5)  # of F: good enough to be called exact, and exact but for a stray row


def default_run(task: Task, seed: int) -> dict[str, Any]:
    analyst, history = Analyst(task, seed), list[Snapshot]()
    points = list(task.marks)
    run: dict[str, Any] = {"points": points, "curve": [], "marks": [], "audits": [], "exact": None, "retractions": 0}
    last, exact = task.marks[-1], False
    while analyst.given < last or (task.is_formula and not run["exact"] and analyst.given < last + OVERTIME):
        analyst.step()
        history.append(snapshot := analyst.session._learner.snapshot())
        if analyst.given in points:
            run["curve"].append(f_score(snapshot.predictions, task.labels))
        if analyst.given in task.marks:
            run["marks"].append(_at_mark(snapshot, task.labels))
        if analyst.given in task.marks[:2]:
            run["audits"].append(_audit(snapshot, task.labels, seed))
        if analyst.given == last and task.is_formula:
            rule = analyst.session.rule()
            selected = task.table.eval(rule.to_pandas(), engine="python")
            run |= {"rule_f": f_score(selected, task.labels), "comparisons": rule.comparisons}
        if not run["exact"] or analyst.given % 4 == 0:
            before, exact = exact, is_exact(snapshot)
            run["retractions"] += before and not exact
            if exact and not run["exact"]:
                run["exact"] = _first_exact(history, task.labels)
    return run | {"f": [run["curve"][points.index(mark)] for mark in task.marks]}


def _first_exact(history: list[Snapshot], labels: Bools) -> dict[str, Any]:
    """`late` is for how many answers F had already stayed at each level."""
    score, scores = SampledScore(labels), [f_score(history[-1].predictions, labels)]
    rows = take(history[-1].rows, score.rows)
    while scores[-1] >= min(LEVELS) and len(scores) < len(history):
        snapshot = history[-1 - len(scores)]
        predicted, labeled = snapshot.model.predict(rows), np.isin(score.rows, snapshot.labeled)
        scores.append(score(np.where(labeled, labels[score.rows], predicted)))
    late = [max(int(np.logical_and.accumulate(np.array(scores) >= level).sum()) - 1, 0) for level in LEVELS]
    return {"answers": len(history), "f": scores[0], "late": late}


def _at_mark(snapshot: Snapshot, labels: Bools) -> dict[str, Any]:
    progress = assess(snapshot)
    at_half = snapshot.predictions if snapshot.threshold == 0.5 else snapshot.predictions_at(0.5)
    found = {"state": progress.state, "expected_f": progress.expected_f, "range": progress.matches_range}
    if len(labels) <= EXACT_ROWS:
        chances, truth = np.delete(snapshot.probabilities, snapshot.labeled), np.delete(labels, snapshot.labeled)
        found["miscalibration"] = calibration_error(chances, truth)
    return found | {"matches": int(labels.sum()), "half": f_score(at_half, labels)}


def _audit(snapshot: Snapshot, labels: Bools, seed: int) -> dict[str, Any]:
    """Beside the session, which does not hear of it."""
    rows, design = plan_audit(snapshot, snapshot.table.admits, AUDITED, np.random.default_rng(seed))
    said = dict(enumerate(labels[rows].tolist()))
    pairs = list(
        zip(
            (design.precision(said), design.recall(said)),
            precision_recall_f(snapshot.predictions, labels),
            strict=False,
        )
    )
    return {
        "covered": [bool(found.low - 1e-9 <= truth <= found.high + 1e-9) for found, truth in pairs],
        "widths": [found.high - found.low for found, _ in pairs],
    }
