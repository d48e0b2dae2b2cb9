"""The kernel's side of the card and the results, spoken to as a view would."""

import pandas as pd
import pytest
from view import PLOTS, View, positions

import vswidget as vs


@pytest.fixture
def view(shop):
    labeler = vs.label(shop, classes=["letter", "box", "crate", "fragile"], path=None)
    sizes = pd.cut(shop.weight, 3, labels=["letter", "box", "crate"]).astype(str)
    labeler.session.import_labels(sizes.mask(shop.colour == "red", "fragile")[:100])
    return View(labeler)


def test_a_new_class_and_its_first_row_are_one_step(shop):
    view = View(vs.label(shop, classes=[], path=None))
    assert view.read("plots", **PLOTS)["upper"]["caption"] == "Regions appear once two classes have an answer."
    assert len(view.read("overview", threshold=None)["groups"]) == 1
    view.act("answer", position=0, said={"new": [" box "]})
    assert [option["name"] for option in view.row["form"]["options"]] == ["box"]
    assert "case, spaces" in view.send("answer", position=1, said={"new": ["BOX"]})["error"]
    view.act("undo")
    assert view.session.classes == []


def test_a_typed_number_joins_numbered_classes_as_a_number(shop):
    view = View(vs.label(shop, classes=[1, 2], path=None))
    view.act("answer", position=0, said={"new": ["3"]})
    assert view.session.classes == [1, 2, 3]


def test_the_card_has_the_models_chances_except_in_an_audit(view):
    row = view.row
    expected = view.session.predict_proba().iloc[row["position"]].tolist()
    assert row["form"]["chances"] == pytest.approx(expected, abs=0.002)
    view.send("audit", on=True)
    assert view.row["form"]["chances"] == []


def test_a_page_of_sure_rows_is_saved_as_one_step_with_its_exceptions(view):
    session, box = view.session, view.option("box")
    first, second, *rest = found = positions(view.read("sure rows", option=box)["listing"])
    assert (len(found), min(found) >= 100) == (10, True)
    assert (session.predict_proba()["box"][found] >= 0.9).all()
    said = {first: {view.option("letter"): True}, second: {box: False}} | {row: {box: True} for row in rest}
    view.act("answer many", rows=[(position, {"answers": answers}) for position, answers in said.items()])
    assert session.labels["label"].cat.codes[100:].tolist() == [0, -1, *[1] * 8]
    assert session.predict_proba()["box"][second] == 0
    view.act("undo")
    assert len(session.labels) == 100


def test_results_list_each_classs_least_certain_rows(view):
    groups, chances = view.read("overview", threshold=None)["groups"], view.session.predict_proba()[100:]
    boxes = chances["box"][chances.idxmax(axis=1) == "box"].nsmallest(10).index.tolist()
    assert positions(view.read("rows", group=view.option("box"), threshold=None, first=0)) == boxes
    confused = next(group for group in groups if group["detail"] == "the rows between them")
    torn = positions(view.read("rows", group=confused["id"], threshold=None, first=0))[0]
    assert chances.loc[torn, confused["name"].removesuffix("?").split(" or ")].min() > 0.3


@pytest.mark.parametrize("x", [None, "weight", "colour"])
def test_plots_name_every_class_as_text(view, x):
    view.session.rename_class("box", "<b>box</b>")
    view.refresh()
    plots = view.read("plots", **PLOTS | {"x": x})
    for figure in (plots["upper"]["figure"], plots["lower"]["figure"]):
        assert all(name in str(figure) for name in ("letter", "crate", "fragile", "&lt;b&gt;box"))
        assert "<b>" not in str(figure)
    assert (x or "weight") in plots["axes"]
