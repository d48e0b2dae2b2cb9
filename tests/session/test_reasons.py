import pickle

import numpy as np
import pandas as pd
import pytest

import vswidget as vs
from vswidget.app.notices import add_question, suggestions
from vswidget.app.page import Page
from vswidget.engine.data.axes import NumberAxis
from vswidget.engine.data.points import Points
from vswidget.engine.suggesting import telling_column


def point(session, shop, answers, named=("price", "weight", "colour")):
    """Labels as the fixture `wanted` does, and names the first of these columns that fails."""
    fails = {"price": shop.price >= 40, "weight": shop.weight <= 3, "colour": ~shop.colour.isin(["red", "green"])}
    for _ in range(answers):
        query = session.ask()
        failing = [name for name, rows in fails.items() if rows[query.index]]
        session.answer(query, not failing, because=[name for name in failing if name in named][:1])


def test_reasons_grow_into_the_right_rule_and_survive_storing(shop, wanted):
    session = vs.Session(shop, path="journal")
    point(session, shop, 36)
    assert sorted(session.questions.values()) == [["colour"], ["price"], ["weight"]]
    assert (session.predict() != wanted).sum() <= 3
    assert (shop.eval(session.rule().to_pandas()) != wanted).sum() <= 3
    assert (pickle.loads(pickle.dumps(session.classifier())).predict(shop) == session.predict()).all()
    again = vs.Session(shop, path="journal")
    assert again.questions == session.questions
    assert again.predict_proba().equals(session.predict_proba())


def test_a_tuple_is_one_question_and_takes_in_its_parts(shop):
    session = vs.Session(shop)
    session.answer(0, False, because=["price"])
    session.answer(1, False, because=["colour", ("price", "weight")])
    session.answer(2, False, because=[("weight", "price")])
    assert session.questions == {"price with weight OK?": ["price", "weight"], "colour OK?": ["colour"]}
    assert session.labels["price with weight OK?"].tolist() == [False] * 3
    session.undo()
    session.undo()
    assert session.questions == {"price OK?": ["price"]}


def test_a_reason_for_a_yes_is_a_question_too(shop):
    session = vs.Session(shop)
    session.answer(0, True, because="weight")
    assert session.labels.loc[0].to_dict() == {"weight OK?": True, "label": True}


def test_a_new_reason_is_no_answer_to_a_question_that_was_set_up(shop):
    session = vs.Session(shop, {"Cheap?": ["price"]})
    session.answer(0, False, because=["colour"])
    assert session.labels.loc[0].dropna().to_dict() == {"colour OK?": False, "label": False}


def test_a_wrong_reason_is_outvoted(shop):
    session, wanted = vs.Session(shop), shop.price < 40
    session.answer(shop.price.idxmax(), False, because=["weight"])
    for _ in range(20):
        query = session.ask()
        session.answer(query, wanted[query.index], because=None if wanted[query.index] else ["price"])
    assert (session.predict() != wanted).sum() <= 3


@pytest.mark.parametrize("method", ["factvs", "optvs", "da2"])
def test_the_published_methods_take_reasons(shop, wanted, method):
    session = vs.Session(shop, method=method)
    session.answer(wanted.idxmax(), True)
    point(session, shop, 6)
    assert session.predict()[session.labels.index].tolist() == session.labels.label.tolist()


@pytest.mark.parametrize(
    ("label", "because", "message"), [(False, ["prize"], "price"), (None, ["price"], "needs a yes or a no")]
)
def test_a_bad_reason_saves_nothing(shop, label, because, message):
    session = vs.Session(shop)
    with pytest.raises((ValueError, KeyError), match=message):
        session.answer(0, label, because=because)
    assert session.labels.empty


def test_a_column_that_nobody_named_is_offered(shop):
    session = vs.Session(shop)
    page = Page(session, print)
    for row in shop.index[:40]:
        dear, light = shop.price[row] >= 60, shop.weight[row] <= 4
        session.answer(row, not dear and not light, because=["price"] * int(dear))
    before, (offer,) = session.labels.label, suggestions(page)
    add_question(page, **offer["offers"][0]["arguments"])
    assert list(session.questions.values()) == [["price"], ["weight"]]
    assert session.labels.label.equals(before)
    assert suggestions(page) == []


def test_noise_is_seldom_offered():
    rng, offers = np.random.default_rng(0), 0
    for _ in range(100):
        columns = list(rng.normal(size=(8, 30)))
        points = Points([NumberAxis.measure(column) for column in columns], columns)
        offers += telling_column(points, rng.random(30) < 0.4, rng) is not None
    assert offers <= 6


def test_a_reason_past_the_last_question_is_refused_and_not_made_a_plain_no():
    session = vs.Session(pd.DataFrame(np.random.default_rng(0).normal(size=(40, 40))).add_prefix("x"))
    session.answer(0, False, because=[f"x{number}" for number in range(31)])
    with pytest.raises(ValueError, match="past the limit of 32"):
        session.answer(1, False, because=["x35"])
    session.answer(2, False, because=["x3"])
    assert session.labels.index.tolist() == [0, 2]


@pytest.mark.parametrize("seed", range(3))
def test_any_merging_and_splitting_of_grown_questions_keeps_every_label(shop, seed):
    rng, session, labels = np.random.default_rng(seed), vs.Session(shop, path="labels.jsonl"), []
    for _ in range(5):
        for column in shop:
            session.answer(len(labels), False, because=[column])
            labels.append(False)
        session.answer(len(labels), True)
        labels.append(True)
        old, cut = session.questions, rng.integers(1, 4)
        columns = rng.permutation(shop.columns).tolist()
        new = {f"{' with '.join(group)} OK?": group for group in (columns[:cut], columns[cut:]) if group}
        continues = {wording: [w for w in old if set(old[w]) & set(group)] for wording, group in new.items()}
        session.configure(questions=new | {"Anything else?": None}, continues=continues)
        assert vs.Session(shop, path="labels.jsonl").labels.label.tolist() == labels
