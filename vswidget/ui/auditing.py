"""The audit's report in Results. js/pages/messages.ts has the same names."""

from math import isnan
from typing import TypedDict

from ..results.strata import Estimate
from ..session.audit import Audit
from .controller import Controller
from .routes import background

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
    if not isinstance(audit, Audit):
        return {"text": "" if audit is None else str(audit), "intervals": [], "more": []}
    recall, done = audit.recall, len(audit) - audit.remaining
    width = recall.high - recall.low
    state = f"{done} of {len(audit)} rows so far." if audit.remaining else f"Finished, with {done} rows."
    return {
        "text": f"{state} The bars are 90% intervals; that for recall is {100 * width:.0f} points wide.",
        "intervals": [_interval("precision", audit.precision), _interval("recall", recall)],
        "more": [],
    }


def _interval(name: str, estimate: Estimate) -> Interval:
    value, low, high = estimate
    return {"name": name, "value": None if isnan(value) else value, "low": low, "high": high}
