import warnings

import pandas as pd
import pytest
from awkward import answered

import vswidget as vs

MONTHS = pd.date_range("2015-01-01", periods=30, freq="MS")
QUARTERS = pd.date_range("2015-01-01", periods=8, freq="QS")
BORN = pd.date_range("1955-01-25", periods=30, freq="400D")
RECENT = pd.date_range("2023-01-03", periods=30, freq="3D")
CASES = [
    *((MONTHS.strftime(form), MONTHS) for form in ("%Y-%m", "%b %Y", "%B %Y", "%m/%Y", "%b-%y")),
    ([f"Q{day.quarter} {day.year}" for day in QUARTERS], QUARTERS.to_period("Q")),
    ([f"{day.year}Q{day.quarter}" for day in QUARTERS], QUARTERS.to_period("Q")),
    ([f"{day.month}/{day.day}/{day:%y}" for day in BORN], BORN),
    (RECENT.strftime("%y-%m-%d"), RECENT),
    ([f"{area:,} sq ft" for area in range(300, 3000, 100)], range(300, 3000, 100)),
    (["$20k", "$1.5M", "$950", "$35k"] * 5, [2e4, 1.5e6, 950, 3.5e4] * 5),
    (["1 year", "2 years", "10 years", "0.5 years"] * 5, [1, 2, 10, 0.5] * 5),
    (["18-24", "25-34", "35-44", "45-54"] * 5, [18, 25, 35, 45] * 5),
]


def notices(table, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        vs.Session(table, **options)
    return [str(notice.message) for notice in caught if notice.category is vs.ColumnNotice]


@pytest.mark.parametrize(("texts", "meant"), CASES, ids=[texts[0] for texts, _ in CASES])
def test_the_line_that_a_notice_gives_puts_the_column_right(texts, meant):
    table = pd.DataFrame({"x": list(texts), "y": range(len(texts))})
    exec(notices(table)[0].partition(": table")[2].splitlines()[0].join(["table", ""]), {"table": table, "pd": pd})
    assert table.x.tolist() == list(meant)
    assert notices(table) == []


def test_amounts_in_several_units_get_no_line_that_would_mix_them():
    [notice] = notices(pd.DataFrame({"x": ["5 kg", "700 g", "2 kg", "50 g"] * 5}))
    assert "one unit" in notice


@pytest.mark.parametrize(
    "values", [["2 doors", "4 doors"], ["A1", "A2", "B1", "B2"], ["1 Elm St", "2 Oak Rd", "3 Ash Way", "4 Fir Ave"]]
)
def test_plain_categories_get_no_notice(values):
    assert notices(pd.DataFrame({"x": values * 5})) == []


def test_the_users_word_ends_the_doubt():
    assert notices(pd.DataFrame({"x": MONTHS.strftime("%b %Y")}), kinds={"x": "category"}) == []


def test_a_column_that_is_given_as_an_id_is_left_out_without_a_notice():
    table = pd.DataFrame({"module": ["core", "ui"] * 10, "y": range(20)})
    assert notices(table, kinds={"module": "id"}) == []
    model = answered(vs.Session(table, kinds={"module": "id"})).classifier()
    assert list(model.to_sklearn().feature_names_in_) == ["y"]
