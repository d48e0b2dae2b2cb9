from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from awkward import COLUMNS, LEVEL, WANTED, some_quick

import vswidget as vs


def edited(table, index, change):
    row = table.loc[[index]].copy()
    for column, value in change.items():
        row.loc[index, column] = value
    return row


def test_it_names_the_question_the_cell_and_the_way_out(finished, shop):
    index = shop.query("price > 60 and weight > 5 and colour == 'red'").index.difference(finished.labels.index)[0]
    explanation = finished.explain(index)
    assert explanation.headline.startswith(f"Row {index} is not a match")
    assert [line[:9] for line in dict(explanation.sections)["What decides it"]] == ["Cheap? No"]
    assert explanation.weights.index[0] == "price"
    assert explanation.change["price"] == pytest.approx(40, abs=3)
    assert set(explanation.similar) <= set(finished.labels.index)
    assert f"If price were {explanation.change['price']:g} rather than {shop.price[index]:g}" in str(explanation)


@pytest.mark.parametrize("method", some_quick(["auto", "factvs"], 2))
def test_the_change_flips_the_row_and_no_smaller_one_does(shop, questions, truth, method):
    session = vs.Session(shop, questions, method=method)
    vs.simulate(session, truth, 15, marks=[])
    classifier = session.classifier()
    before = classifier.predict(shop)
    for index in shop.index[:8]:
        change = session.explain(index).change
        if change is None:
            assert not before[index]
            continue
        assert classifier.predict(edited(shop, index, change)).item() != before[index]
        ((column, value),) = change.items()
        if column != "colour":
            nearer = shop[column][shop[column].between(*sorted([value, shop[column][index]]), "neither")]
            rows = shop.loc[[index] * len(nearer)].assign(**{column: nearer.to_numpy()})
            assert (classifier._predictor.score(rows).match == before[index]).all()


@pytest.mark.parametrize(
    "name", some_quick(["ids", "gaps", "ordered", "padded text", "zoned", "money text", "nullable boolean"], 4)
)
def test_the_change_is_a_value_of_the_columns_own_kind(name):
    table = pd.DataFrame({"x": COLUMNS[name]})
    session = vs.Session(table, ["x"])
    session.import_labels(WANTED[:120])
    for index in (LEVEL.idxmin(), LEVEL.idxmax()):
        row = edited(table, index, session.explain(index).change)
        assert session.predict(row).item() != WANTED[index]


def test_weights_are_shapley_values(finished, shop):
    classifier, index = finished.classifier(), shop.query("price > 60 and weight > 5 and colour == 'grey'").index[0]
    exact = pd.Series(0.0, shop.columns)
    for order in permutations(shop.columns):
        rivals = shop[classifier.predict(shop)]
        for column in order:
            before, rivals = rivals, rivals.assign(**{column: shop[column][index]})
            chances = [classifier._predictor.score(rows).probability.mean() for rows in (before, rivals)]
            exact[column] += (chances[0] - chances[1]) / 6
    assert finished.explain(index).weights[shop.columns].to_numpy() == pytest.approx(exact.to_numpy(), abs=0.12)


@pytest.mark.slow
def test_the_cell_that_matters_is_found_in_a_wide_table():
    table = pd.DataFrame(np.random.default_rng(0).random((200, 70))).add_prefix("c")
    session = vs.Session(table, list(table))
    session.import_labels(table.c41[:100] > 0.5)
    explanation = session.explain(table.c41[100:].idxmax())
    assert (explanation.weights.index[0], list(explanation.change)) == ("c41", ["c41"])


def test_a_limit_decides_a_row_outside(shop, questions, truth):
    session = vs.Session(shop, questions, where={"price": (10, None)})
    session.import_labels(pd.DataFrame({q: shop.eval(t) for q, t in truth.items()})[shop.price >= 10][:30])
    index = shop.query("price < 5 and weight > 5 and colour == 'red'").index[0]
    explanation = session.explain(index)
    assert f"The limit price >= 10: price is {shop.price[index]:g}" in str(explanation)
    assert explanation.change == {"price": shop.price[shop.price >= 10].min()}
    assert session.predict(edited(shop, index, explanation.change)).item()


def test_the_users_own_answer_comes_first(finished, shop):
    assert "you said so" in finished.explain(finished.labels.index[0]).headline
    with pytest.raises(ValueError, match="before the first answer"):
        vs.Session(shop).explain(0)


def test_a_prediction_that_rests_on_a_hint_or_on_answers_outside_the_limits_is_explained(shop):
    cheap = shop.price.idxmin()
    assert "is a match" in vs.Session(shop, hints={"guess": "price < 40"}).explain(cheap).headline
    session = vs.Session(shop, ["price"])
    session.import_labels((shop.price < 40)[shop.price > 20][:40])
    session.configure(where={"price": (None, 20)})
    assert "is a match" in session.explain(cheap).headline


def test_a_match_by_a_low_threshold_is_not_said_to_be_a_no(shop):
    session = vs.Session(shop, ["price"])
    session.import_labels((shop.price + np.random.default_rng(0).normal(0, 30, len(shop)) < 30)[:80])
    index = (session.predict_proba() - 0.3).abs().idxmin()
    [line] = dict(session.explain(index, threshold=0.1).sections)["What decides it"]
    assert line.endswith("which is above the threshold of 10%")
