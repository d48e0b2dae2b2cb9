import base64

import numpy as np
import pandas as pd
import pytest
from view import PLOTS, View

import vswidget as vs
from vswidget.tasks.match.plots.hypotheses import hypotheses


def trace(figure, name):
    return next(item for item in figure.data if item.name == name)


def test_shrinkage_follows_the_volume(shop, questions, truth):
    trained = vs.Session(shop, questions)
    vs.simulate(trained, truth, 6, marks=[])
    figure = trained.plot.shrinkage()
    ends = [trace(figure, wording).y[-1] for wording in trained.questions]
    assert sum(ends) == pytest.approx(trained.progress().log2_volume, abs=0.01)
    assert trace(figure, "Cheap?").x[-1] == len(trained.labels)


def test_cut_points_lie_between_the_nearest_opposite_answers():
    session = vs.Session(pd.DataFrame({"x": np.arange(1000.0)}))
    session.import_labels(pd.Series({x: x > 500 for x in (0, 100, 200, 300, 400, 600, 700, 800, 900, 999)}))
    cuts = pd.Series(trace(session.plot.hypotheses(whole=True), "16 guesses").x).dropna()
    assert cuts.between(395, 605).mean() > 0.8
    assert cuts.nunique() > 8


def test_evenly_spread_whole_numbers_have_a_flat_histogram():
    bars = vs.Session(pd.DataFrame({"height": np.arange(100)})).plot.hypotheses(whole=True).data[0]
    assert set(bars.y[:-3]) == {0.8}


@pytest.mark.slow
def test_the_view_follows_a_tiny_region_and_can_leave_it():
    table = pd.DataFrame(np.random.default_rng(0).uniform(0, 100, (100_000, 2)), columns=["a", "b"])
    wanted = table.eval("40 < a < 43 and 70 < b < 73")
    session = vs.Session(table, examples=table.index[wanted][:1])
    vs.simulate(session, wanted, 30, marks=[])
    low, high = session.plot.hypotheses().layout.xaxis.range
    assert 25 < low < 40 < 43 < high < 60
    assert np.ptp(session.plot.hypotheses(whole=True).layout.xaxis.range) > 100


def test_categories_are_bars_of_the_chance_of_yes(shop, truth):
    _, for_the_pointer, *_ = taught(shop[["colour"]], truth["Bright?"], 30).plot.hypotheses().data
    assert set(for_the_pointer.hovertext) == {"red: 100%", "green: 100%", "blue: 0%", "grey: 0%"}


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


def shades(figure):
    """The chance of yes in each cell, in per cent, with the cells' places."""
    image = figure.to_dict()["data"][1]
    cells = np.frombuffer(base64.b64decode(image["z"]["bdata"]), np.uint8).reshape(len(image["y"]), -1)
    return pd.DataFrame(cells, image["y"], image["x"])


def caption(figure):
    return figure.layout.title.subtitle.text


def taught(table, truth, rows=60, **options):
    session = vs.Session(table, **options)
    session.import_labels(table.eval(truth)[:rows])
    return session


@pytest.fixture
def five():
    return pd.DataFrame(np.random.default_rng(0).uniform(0, 100, (2000, 5)), columns=list("abcde"))


def test_before_any_answer_there_are_only_the_rows(shop):
    figure = vs.Session(shop, ["price", "weight"]).plot.hypotheses()
    assert [item.name for item in figure.data if item.name and len(item.x)] == ["this row"]
    assert caption(figure).startswith("No answers yet")


def test_zones_are_shaded_and_named_under_a_few_hypotheses(trained):
    figure = trained.plot.hypotheses("Cheap?", whole=True)
    cells = shades(figure)
    assert cells.loc[5:7, 15:30].min(axis=None) >= 90
    assert cells.loc[:, 60:].median(axis=None) <= 10
    assert {"likely yes", "unsure", "likely no"} < {item.name for item in figure.data}
    assert 4 <= trace(figure, "4 guesses").x.count(None) <= 12


@pytest.mark.parametrize("extra", [0, pytest.param(40, marks=pytest.mark.slow)])
def test_the_axes_are_the_columns_that_matter(five, extra):
    noise = pd.DataFrame(np.random.default_rng(1).normal(size=(2000, extra))).add_prefix("n")
    layout = taught(noise.join(five), "c > 40 and e < 50", 150).plot.hypotheses().layout
    assert (layout.xaxis.title.text, layout.yaxis.title.text) == ("c", "e")


def test_a_category_that_decides_is_drawn_in_place_of_numbers(shop):
    assert taught(shop, "colour == 'red'").plot.hypotheses().data[0].orientation == "h"


def test_an_empty_slice_names_its_cause_and_fades_the_answers_elsewhere(five):
    snapshot = taught(five, "a > 30 and d < 50", 100)._learner.snapshot()
    plot = hypotheses(snapshot, 0, int(five.d.idxmax()), "a", "b", whole=True)
    assert "Nothing here gets a yes, mainly because of d." in plot.caption
    yes = next(item for item in plot.figure["data"] if item.get("name") == "yes")
    assert np.median(yes["marker"]["opacity"]) < 1


def test_missing_values_have_a_strip_with_the_models_verdict(shop):
    shop.loc[::3, "price"] = np.nan
    figure = taught(shop[["price", "weight"]], "price < 70", 90).plot.hypotheses(whole=True)
    strip = figure.layout.xaxis.tickvals[0]
    assert figure.layout.xaxis.ticktext[0] == "missing"
    assert min(figure.layout.xaxis.tickvals[1:]) >= 0
    assert trace(figure, "no").x.count(strip) == 30
    cells = shades(figure).loc[2:8]
    assert cells.loc[:, :strip].max(axis=None) < 20 < 80 < cells.loc[:, 10:50].min(axis=None)


def test_many_values_are_counted_and_both_sides_shown():
    table = pd.DataFrame({"make": [f"m{number % 221}" for number in range(2210)]})
    session = vs.Session(table, ["make"])
    session.import_labels(pd.Series({number: number < 30 for number in range(40)} | {251: True, 252: False}))
    figure = session.plot.hypotheses()
    assert "Showing 10 of 221 values" in caption(figure)
    assert len(trace(figure, "yes").x) >= 3 <= len(trace(figure, "no").x)


def test_the_star_sits_at_its_rows_chance(shop):
    snapshot = taught(shop[["price", "colour"]], "price < 40 and colour != 'red'", 100)._learner.snapshot()
    for position in (snapshot.matches()[-1], shop.price.idxmax(), 300, 301):
        chance = snapshot.model.chances(snapshot.rows)[0, position]
        for column, along in (("price", "y"), ("colour", "x")):
            data = hypotheses(snapshot, 0, int(position), column).figure["data"]
            star = next(item for item in data if item.get("name", "").startswith("this row"))
            assert star[along] == [pytest.approx(chance, abs=0.002)]


def test_outliers_are_counted_and_prices_stay_positive(shop):
    shop.loc[[7, 8], "price"] = 1e6
    session = vs.Session(shop, ["price", "weight"])
    figure = session.plot.hypotheses()
    assert figure.layout.xaxis.range == (0, pytest.approx(104, abs=1))
    assert "Out of view: 2 rows" in caption(figure)
    assert session.plot.hypotheses(whole=True).layout.xaxis.range == (0, pytest.approx(1.04e6, rel=0.01))


def test_every_question_is_in_the_legend_in_a_style_of_its_own(five):
    figure = vs.Session(five, {f"Q{number}?": ["a"] for number in range(32)}).plot.shrinkage()
    assert figure.layout.showlegend
    assert len({(item.line.color, item.line.dash) for item in figure.data}) == 33


def test_going_back_in_time_keeps_the_row_and_the_axes(five):
    view = View(vs.label(five, list(five), path=None))
    vs.simulate(view.session, "c > 40 and e < 50", 12, marks=[])
    now, then = (view.read("plots", **PLOTS | {"position": 77, "steps": steps}) for steps in (None, 3))
    assert (then["answers"], then["axes"]) == (3, now["axes"])
    assert then["upper"]["figure"]["data"][-1]["customdata"] == [77]
    assert "held as in this row" in then["upper"]["caption"]


def test_a_click_in_the_strip_opens_a_row_with_no_value(shop):
    shop.loc[5, "price"] = np.nan
    view = View(vs.label(shop, ["price"], path=None))
    [(low, high)] = view.read("plots", **PLOTS)["ranges"]
    view.send("open nearest", point=[{"name": "price", "low": low, "high": high, "share": 0.04}])
    assert view.row["position"] == 5


def test_text_has_its_words_and_pictures_their_map_and_thumbnails():
    from PIL import Image

    texts = [
        f"the {thing} number {n} is {word} as they say"
        for n in range(15)
        for thing in ("tea", "cup")
        for word in ("good", "bad")
    ]
    photos = [Image.new("RGB", (8, 8), (4 * n, 0, 0)) for n in range(60)]
    table = pd.DataFrame({"size": np.arange(60), "review": texts, "photo": pd.Series(photos, dtype=object)})
    view = View(vs.label(table, {"Good?": ["size", "review"], "Red?": ["photo"]}, path=None))
    assert view.read("plots", **PLOTS)["views"] == ["words", "map"]
    assert view.read("plots", **PLOTS | {"question": 1})["upper"]["title"] == "Map"
    plot = view.session.plot
    assert plot.hypotheses(view="map").layout.title.subtitle.text.startswith("Similar rows")
    with pytest.raises(ValueError, match="does not suit 'size'"):
        plot.hypotheses(x="size", view="map")
    assert view.read("preview", position=3)["picture"].startswith("data:image/")
    page = view.read("find", text="bad", filters=[], first=0, every=False)
    assert (page["total"], [bool(cell["picture"]) for cell in page["rows"][0]["cells"]]) == (30, [False, False, True])
    assert view.read("find", text="RGB", filters=[], first=0, every=False)["total"] == 0


def test_a_search_plots_matches_against_rows_read(shop):
    view, cheap = View(vs.label(shop, ["price"], goal="find", path=None)), shop.price[:8] < 50
    view.session.import_labels(cheap)
    lower = view.read("plots", **PLOTS)["lower"]
    curve = lower["figure"]["data"][0]
    assert (lower["title"], curve["x"], curve["y"]) == ("Matches found", list(range(9)), [0, *cheap.cumsum()])
    assert list(view.session.plot.shrinkage().data[0].y) == curve["y"]


def test_classes_have_their_own_plots_which_can_be_replayed(shop):
    view = View(vs.label(shop, classes=["low", "high"], path=None))
    for row in range(6):
        view.session.answer(row, "low" if shop.price[row] < 50 else "high")
    now, then = (view.read("plots", **PLOTS | {"steps": steps}) for steps in (None, 2))
    assert (now["upper"]["title"], now["lower"]["title"], now["questions"]) == ("Classes", "Doubt", [])
    assert (then["answers"], then["axes"]) == (2, now["axes"])
    assert view.session.plot.hypotheses().layout.title.text == "Classes"
