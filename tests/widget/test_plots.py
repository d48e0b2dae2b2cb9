import numpy as np
import pandas as pd
import pytest

import vswidget as vs


def trace(figure, name):
    return next(item for item in figure.data if item.name == name)


def test_shrinkage_follows_the_volume(trained):
    figure = trained.plot.shrinkage()
    ends = [trace(figure, wording).y[-1] for wording in trained.questions]
    assert sum(ends) == pytest.approx(trained.progress().log2_volume, abs=0.01)
    assert trace(figure, "Cheap?").x[-1] == len(trained.labels)


def test_cut_points_lie_between_the_nearest_opposite_answers():
    session = vs.Session(pd.DataFrame({"x": np.arange(1000.0)}))
    session.import_labels(pd.Series({x: x > 500 for x in (0, 100, 200, 300, 400, 600, 700, 800, 900, 999)}))
    cuts = pd.Series(trace(session.plot.hypotheses(whole=True), "16 hypotheses").x).dropna()
    assert cuts.between(395, 605).mean() > 0.8
    assert cuts.nunique() > 8


def test_the_view_follows_a_tiny_region_and_can_leave_it():
    table = pd.DataFrame(np.random.default_rng(0).uniform(0, 100, (100_000, 2)), columns=["a", "b"])
    wanted = table.eval("40 < a < 43 and 70 < b < 73")
    session = vs.Session(table, examples=table.index[wanted][:1])
    vs.simulate(session, wanted, 30, marks=[])
    low, high = session.plot.hypotheses().layout.xaxis.range
    assert 25 < low < 40 < 43 < high < 60
    assert np.ptp(session.plot.hypotheses(whole=True).layout.xaxis.range) > 100


def test_categories_are_bars_of_the_chance_of_yes(trained):
    bars = trained.plot.hypotheses("Bright?").data[0]
    assert dict(zip(bars.hovertext, np.round(bars.x), strict=True)) == {"red": 1, "green": 1, "blue": 0, "grey": 0}


@pytest.mark.parametrize("method", ["auto", "factvs", "optvs"])
def test_a_slice_through_mixed_columns_has_axis_choices(method):
    session = vs.Session(vs.datasets.cars(), ["city_mpg", "released", "gears", "drive"], method=method)
    vs.simulate(session, "city_mpg > 22", 6)
    figure = session.plot.hypotheses(x="released", y="gears")
    assert (figure.layout.xaxis.type, figure.layout.yaxis.title.text) == ("date", "gears")
    assert session.plot.hypotheses(x="drive").data[0].type == "bar"
    with pytest.raises(ValueError, match="hwy_mpg"):
        session.plot.hypotheses(x="hwy_mpg")


def test_users_text_is_escaped():
    session = vs.Session(
        pd.DataFrame({"<b>c</b>": ["<a href='x'>", "$x$"], "<i>": [1, 2]}), {"<br>?": ["<b>c</b>", "<i>"]}
    )
    for figure in (session.plot.shrinkage(), session.plot.hypotheses(), session.plot.hypotheses(x="<b>c</b>")):
        text = str(figure.to_dict()["data"]) + figure.layout.title.text + figure.layout.xaxis.title.text
        assert not any(markup in text for markup in ("<a", "<b", "<i", "$x"))


def test_the_splitting_figure_shows_both_steps(shop):
    figure = vs.Session(shop, ["price", "weight"]).plot.splitting(5)
    assert [len(trace(figure, name).x) for name in ("kept half", "left out", "centres")] == [300, 300, 5]
    assert set(trace(figure, "chosen rows").x.round(2)) == set(vs.da2(shop, 5, columns=["price", "weight"]).price)
