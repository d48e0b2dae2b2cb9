"""The limits of where= as conditions."""

import numpy as np

from ...table.encoders.categories import MISSING
from ...table.table import Table
from ...table.where import Allowed, Bounds, Limit, Limits
from .conditions import Among, Compare, Condition, Missing, Sign, join
from .measures import Measure
from .writing import Writer


def limits_in_words(limits: Limits) -> str:
    return Writer({}).write(limit_condition(limits)) if limits else ""


def limit_condition(limits: Limits, table: Table | None = None) -> Condition:
    return join("and", [_condition(limit, table) for limit in limits])


def _condition(limit: Limit, table: Table | None) -> Condition:
    if isinstance(limit, Bounds):
        return _between(limit, table)
    if isinstance(limit, Allowed):
        return Among(limit.column, (*range(len(limit.column.categories)), *[int(MISSING)] * limit.missing), False)
    gaps = [Missing(limit.column, False)] * limit.missing
    return join("or", [*(_between(span, table) for span in limit.spans), *gaps])


def _between(bounds: Bounds, table: Table | None) -> Condition:
    measure = Measure("value", (bounds.column,))
    dtype = None if table is None else table.series[bounds.column.field].dtype
    low, high = bounds.low, bounds.high
    if (dtype := getattr(dtype, "numpy_dtype", dtype)) in (np.float16, np.float32):
        with np.errstate(over="ignore"):  # a stored 0.1 is a little more than 0.1, and must still be inside
            stored = np.array([low, high], dtype).tolist()
        low, high = min(low, stored[0]), max(high, stored[1])
    if low == high:
        return Compare(measure, "==", low)
    ends: list[tuple[Sign, float]] = [(">=", low), ("<=" if bounds.high_included else "<", high)]
    tests = [Compare(measure, sign, end) for sign, end in ends if np.isfinite(end)]
    return join("and", tests or [Missing(bounds.column, True)])
