from datetime import date

import numpy as np
import pandas as pd
import pytest

from vswidget.table.table import Table
from vswidget.table.where import bounds

HOURS = pd.Series(pd.date_range("2020-12-01", "2022-02-01", freq="5h"))


def inside(series, low, high):
    table = Table(series.to_frame("c"))
    return bounds(table.column(table.fields[0]), low, high).holds(series).tolist()


@pytest.mark.parametrize("zone", [None, "Asia/Tokyo"])
@pytest.mark.parametrize(
    ("written", "prefix"),
    [
        ("2021", "2021"),
        (2021, "2021"),
        ("2021-03", "2021-03"),
        ("March 2021", "2021-03"),
        (pd.Period("2021-03"), "2021-03"),
        (" 2021-03-15 ", "2021-03-15"),
        ("15/03/2021", "2021-03-15"),
        (date(2021, 3, 15), "2021-03-15"),
        ("2020-12-01 05:00", "2020-12-01 05"),
    ],
)
def test_a_date_stands_for_its_whole_period(written, prefix, zone):
    expected = HOURS.astype(str).str.startswith(prefix).tolist()
    assert any(expected)
    assert inside(HOURS.dt.tz_localize(zone), written, written) == expected


@pytest.mark.parametrize(
    ("values", "low", "high", "expected"),
    [
        ([99, 100, 1000, 1001, None], "$100", "1,000", [0, 1, 1, 0, 0]),
        ([1.4, 1.5, 2], "1,5", "", [0, 1, 1]),
        (["1.000,5", "999,5", "2,5"], "1.000", None, [1, 0, 0]),
        (np.float32([0.1, 0.2, 0.7]), 0.1, "0.2", [1, 1, 0]),
        ([2**62, 2**62 + 1, 2**62 + 2], str(2**62 + 1), 2**62 + 1, [0, 1, 0]),
        (pd.to_timedelta(["1h", "90min", "2h"]), "0", "1:30", [1, 1, 0]),
        (["03/04/2021", "04/03/2021", "25/04/2021"], "03/04/2021", "03/04/2021", [1, 0, 0]),
    ],
)
def test_values_are_read_as_the_column_has_them(values, low, high, expected):
    assert inside(pd.Series(values), low, high) == expected


@pytest.mark.parametrize(
    ("series", "low", "high", "message"),
    [
        (pd.Series([1, 2]), "cheap", None, "needs a number"),
        (pd.Series([1, 2]), np.nan, None, "needs a number"),
        (pd.Series([1, 2]), 2, 1, "backwards"),
        (HOURS, "2021-04", "2021-03", "backwards"),
        (HOURS, "March", None, "needs a date"),
        (HOURS, "03/04/2021", None, "2021-03-15"),
        (HOURS - HOURS[0], "90", None, "90 min"),
    ],
)
def test_what_is_unclear_is_refused(series, low, high, message):
    with pytest.raises(ValueError, match=message):
        inside(series, low, high)
