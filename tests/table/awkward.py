"""One quantity from 0 to 99, stored in the many ways that tables really store things."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

LEVEL = pd.Series(np.random.default_rng(0).permutation(300) % 100)
_GAPS = LEVEL.mask(LEVEL < 5)
_DAYS = pd.Timestamp("2024-01-01") + pd.to_timedelta(LEVEL, "D")
_GRADE = pd.cut(LEVEL, [-1, 29, 59, 79, 99], labels=["poor", "fair", "good", "best"])

COLUMNS = {
    "int8": LEVEL.astype("int8"),
    "float32": (LEVEL / 10).astype("float32"),
    "gaps": _GAPS,
    "nullable": _GAPS.astype("Int64"),
    "arrow": _GAPS.astype("double[pyarrow]"),
    "infinite": LEVEL.astype(float).replace({99: np.inf, 0: -np.inf}),
    "ids": LEVEL + 2**60,
    "heavy tail": 1.3**LEVEL,
    "decimal": LEVEL.map(lambda level: Decimal(level) / 10),
    "boolean": LEVEL >= 60,
    "nullable boolean": (_GAPS.astype("Int64") >= 60),
    "ordered": _GRADE,
    "category": _GRADE.cat.as_unordered(),
    "padded text": _GRADE.astype(str) + np.where(LEVEL % 2, " ", ""),
    "arrow text": _GRADE.astype(str).mask(LEVEL < 5).astype(pd.ArrowDtype(pa.string())),
    "date": _DAYS.mask(LEVEL < 5),
    "zoned": _DAYS.dt.tz_localize("America/New_York"),
    "date objects": _DAYS.dt.date,
    "arrow date": _DAYS.astype(pd.ArrowDtype(pa.timestamp("us"))),
    "duration": pd.to_timedelta(LEVEL, "h"),
    "duration with gaps": pd.to_timedelta(_GAPS, "h"),
    "number text": LEVEL.astype(str).mask(LEVEL < 5, "N/A"),
    "money text": LEVEL.map(lambda level: f"${level * 100.5:,.2f}"),
    "comma text": LEVEL.map(lambda level: f"{level + 1}\u202f000,5"),
    "date text": _DAYS.dt.strftime("%Y-%m-%d"),
}
_TIMES = pd.Timestamp(0) + pd.to_timedelta(13 * LEVEL, "min")
TIMES = {
    "time objects": _TIMES.dt.time.mask(LEVEL < 5),
    "clock text": _TIMES.dt.strftime("%H:%M").str.removeprefix("0").mask(LEVEL < 5, "N/A"),
    "duration text": pd.to_timedelta(_GAPS, "h").astype(str),
}
WANTED = LEVEL >= 60


def some_quick(cases, every):
    """Parameters of which one in `every` runs on each change, and the rest in `make test-slow`."""
    return [pytest.param(case, marks=[pytest.mark.slow] * bool(n % every)) for n, case in enumerate(cases)]


def answered(session):
    """With one label, without which an export or a saved model comes with a warning."""
    session.answer(session.row(position=0), False)
    return session
