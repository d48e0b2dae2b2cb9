"""The kernel's side of the card and the results, spoken to as a view would."""

import pandas as pd
import pytest
from test_messages import PLOTS, View

import vswidget as vs


@pytest.fixture
def view(shop):
    labeler = vs.label(shop, classes=["letter", "box", "crate", "fragile"], path=None)
    sizes = pd.cut(shop.weight, 3, labels=["letter", "box", "crate"]).astype(str)
    labeler.session.import_labels(sizes.mask(shop.colour == "red", "fragile")[:100])
    return View(labeler)


def answer(position, label=None, excluded=()):
    return {"position": position, "label": label, "excluded": list(excluded)}


def test_a_new_class_and_its_first_row_are_one_step(shop):
    view = View(vs.label(shop, classes=[], path=None))
    assert view.read("plots", **PLOTS)["upper"]["caption"] == "Regions appear once two classes have an answer."
    assert view.read("class counts") == {"classes": [], "confused": []}
    assert view.read("class rows", labels=[], page=0)["total"] == 0
    view.send("classify as new", position=0, name=" box ")
    assert [label["name"] for label in view.screen["row"]["asked"]["classes"]] == ["box"]
    assert "case, spaces" in view.send("classify as new", position=1, name="BOX")["error"]
    view.send("undo")
    assert view.labeler.session.classes == []


def test_a_typed_number_joins_numbered_classes_as_a_number(shop):
    view = View(vs.label(shop, classes=[1, 2], path=None))
    view.send("classify as new", position=0, name="3")
    assert view.labeler.session.classes == [1, 2, 3]


def test_the_card_has_the_models_chances_except_in_an_audit(view):
    row = view.screen["row"]
    expected = view.labeler.session.predict_proba().iloc[row["position"]].tolist()
    assert row["asked"]["chances"] == pytest.approx(expected, abs=0.002)
    view.send("audit", on=True)
    assert view.screen["row"]["asked"]["chances"] == []


def test_a_page_of_sure_rows_is_saved_as_one_step_with_its_exceptions(view):
    session, found = view.labeler.session, view.read("sure rows", start=1)
    positions, label = [row["position"] for row in found["page"]["rows"]], found["label"]
    assert len(positions) == 10
    assert min(positions) >= 100
    assert (session.predict_proba().iloc[positions, label] >= 0.9).all()
    first, second, *rest = positions
    view.send("classify", rows=[answer(first, 0), answer(second, None, [label]), *(answer(p, label) for p in rest)])
    assert session.labels["label"].cat.codes[100:].tolist() == [0, -1, *[label] * 8]
    assert session.predict_proba().iloc[second, label] == 0
    view.send("undo")
    assert len(session.labels) == 100


def test_results_count_each_class_and_list_its_least_certain_rows(view):
    session, counts = view.labeler.session, view.read("class counts")
    assert [found["rows"] for found in counts["classes"]] == session.predict().value_counts(sort=False).tolist()
    chances = session.predict_proba().reset_index(drop=True)[100:]
    boxes = chances["box"][chances.idxmax(axis=1) == "box"].nsmallest(10).index.tolist()
    assert [row["position"] for row in view.read("class rows", labels=[1], page=0)["rows"]] == boxes
    pair = counts["confused"][0][:2]
    torn = view.read("class rows", labels=pair, page=0)["rows"][0]["position"]
    assert chances.iloc[:, pair].min(axis=1)[torn] > 0.3


@pytest.mark.parametrize("x", [None, "weight", "colour"])
def test_plots_name_every_class_as_text(view, x):
    view.labeler.session.rename_class("box", "<b>box</b>")
    view.send("screen")
    plots = view.read("plots", **PLOTS | {"x": x})
    for figure in (plots["upper"]["figure"], plots["lower"]["figure"]):
        assert all(name in str(figure) for name in ("letter", "crate", "fragile", "&lt;b&gt;box"))
        assert "<b>" not in str(figure)
    assert (x or "weight") in plots["axes"]
