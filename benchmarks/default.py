"""One run of the default method, with all that the suites ask of it: F, an audit and the rule."""

from typing import Any

import numpy as np

from vswidget.engine.arrays import Bools
from vswidget.engine.scores import precision_recall_f
from vswidget.tasks.match.audit import plan_audit
from vswidget.tasks.match.snapshot import EXACT_ROWS, Snapshot

from .analyst import Analyst, f_score
from .peers import calibration_error
from .tasks import Task

AUDITED = 60


def default_run(task: Task, seed: int) -> dict[str, Any]:
    analyst = Analyst(task, seed)
    run: dict[str, Any] = {"points": list(task.marks), "f": [], "marks": [], "audits": []}
    for mark in task.marks:
        run["f"].append(analyst.f_after(mark))
        run["marks"].append(_at_mark(snapshot := analyst.session._learner.snapshot(), task.labels))
        if mark in task.marks[:2]:
            run["audits"].append(_audit(snapshot, task.labels, seed))
    if task.is_formula:
        rule = analyst.session.rule()
        selected = task.table.eval(rule.to_pandas(), engine="python")
        run |= {"rule_f": f_score(selected, task.labels), "comparisons": rule.comparisons}
    return run | {"curve": run["f"]}


def _at_mark(snapshot: Snapshot, labels: Bools) -> dict[str, Any]:
    at_half = snapshot.predictions if snapshot.threshold == 0.5 else snapshot.predictions_at(0.5)
    found = {}
    if len(labels) <= EXACT_ROWS:
        chances, truth = np.delete(snapshot.probabilities, snapshot.labeled), np.delete(labels, snapshot.labeled)
        found["miscalibration"] = calibration_error(chances, truth)
    return found | {"half": f_score(at_half, labels)}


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
