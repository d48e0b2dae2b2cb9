import numpy as np
import pandas as pd
import pytest
from view import View, only

import vswidget as vs

DAYS = pd.date_range("2021-01-01", periods=900, freq="7h")
FLIGHTS = pd.DataFrame(
    {
        "carrier": np.resize(["UA", "AA", None], 900),
        "flight": np.arange(1200, 2100),
        "fare": np.where(np.arange(900) % 10, np.arange(900) * 10 / 3, np.nan),
        "tail": [f"N{number % 300:03}" for number in range(900)],
        "left": DAYS,
    }
)


@pytest.fixture(scope="module")
def view():
    return View(vs.label(FLIGHTS, ["fare"], path=None))


@pytest.mark.parametrize(
    ("text", "filters", "truth"),
    [
        ("", [only("left", low="2021-02", high="2021-03")], "left.dt.month in [2, 3]"),
        ("", [only("left", high="2021")], "flight > 0"),
        ("", [only("left", low="2021-02-03", high="2021-02-03")], "left.dt.day_of_year == 34"),
        ("", [only("fare", low="$100", high="1,000")], "100 <= fare <= 1000"),
        ("", [only("fare", missing=True)], "fare != fare"),
        ("", [only("fare", high="50", missing=True)], "not fare > 50"),
        ("", [only("carrier", missing=True)], "carrier.isna()"),
        ("", [only("carrier", values=[0]), only("flight", low="2000")], "carrier == 'AA' and flight >= 2000"),
        ("UA 1545", [], "flight == 1545"),
        ("AA 1545", [], "flight < 0"),
        ("1,545", [], "flight == 1545"),
        ("3.33333", [], "flight == 1201"),
        ("2021-03 ua", [], "left.dt.month == 3 and carrier == 'UA'"),
    ],
)
def test_a_search_finds_the_rows_that_pandas_does(view, text, filters, truth):
    page, expected = (
        view.read("find", text=text, filters=filters, first=0, every=False),
        FLIGHTS.query(truth, engine="python"),
    )
    assert page["total"] == len(expected)
    assert {row["position"] for row in page["rows"]} <= set(expected.index)


def test_every_value_of_a_long_list_can_be_reached(view):
    first = view.read("values", column="tail", text="", chosen=[])
    assert len(first["values"]) + first["more"] == 300
    [last] = view.read("values", column="tail", text="n299", chosen=[])["values"]
    assert (
        view.read("find", text="", filters=[only("tail", values=[last["code"]])], first=0, every=False)["total"]
        == last["rows"]
        == 3
    )


def test_a_bound_that_cannot_be_read_is_explained(view):
    reply = view.send("find", text="", filters=[only("fare", low="cheap")], first=0, every=False)
    assert reply["error"] == "'fare' needs a number such as 1,200.50, not 'cheap'."
