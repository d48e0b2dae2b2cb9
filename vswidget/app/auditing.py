"""The audit's report in Results. js/pages/messages.ts has the same names."""

from math import isnan, sqrt
from typing import TypedDict

from ..core.class_audit import ClassAudit, weakest_classes
from ..engine.strata import Estimate
from .controller import Controller
from .routes import action, background

WIDTHS = (0.5, 0.4, 0.3, 0.2, 0.1, 0.05)  # of the recall interval, that more rows are offered for
GAIN = 0.8  # of the present width; a smaller step is not worth the rows
OFFERS = 2  # a near goal and a farther one


class Interval(TypedDict):
    name: str
    value: float | None
    low: float
    high: float


class More(TypedDict):
    rows: int
    width: float


class Report(TypedDict):
    text: str
    intervals: list[Interval]
    more: list[More]


@background("audit report")
def report(controller: Controller) -> Report:
    audit = controller.audit
    if audit is None:
        return {"text": "", "intervals": [], "more": []}
    done = len(audit) - audit.remaining
    state = f"{done} of {len(audit)} rows so far." if audit.remaining else f"Finished, with {done} rows."
    if isinstance(audit, ClassAudit):
        accuracy, unseen = audit.accuracy, len(controller.port.table) - len(controller.port.status.situation.barred)
        rows = 0 if audit.remaining else min(done, unseen)
        more = [More(rows=rows, width=(accuracy.high - accuracy.low) * sqrt(done / (done + rows)))] if rows else []
        text = f"{state} The bar is a 90% interval.{weakest_classes(audit)}"
        return {"text": text, "intervals": [_interval("accuracy", accuracy)], "more": more}
    recall = audit.recall
    width = recall.high - recall.low
    goals = [] if audit.remaining else [goal for goal in WIDTHS if goal < GAIN * width][:OFFERS]
    return {
        "text": f"{state} The bars are 90% intervals; that for recall is {100 * width:.0f} points wide.",
        "intervals": [_interval("precision", audit.precision), _interval("recall", recall)],
        "more": [{"rows": needed, "width": goal} for goal in goals if (needed := audit.rows_for(goal))],
    }


@action("extend audit")
def extend(controller: Controller, rows: int) -> None:
    if controller.audit is not None:
        controller.audit.extend(rows)
    controller.set_auditing(True)


def _interval(name: str, estimate: Estimate) -> Interval:
    value, low, high = estimate
    return {"name": name, "value": None if isnan(value) else value, "low": low, "high": high}
