import pickle
from functools import reduce

import pandas as pd
import pytest

import vswidget as vs
from vswidget.core.port import Port

WHERE = {"price": (20, 60), "colour": ["red", "grey"]}


def inside(table):
    return table.price.between(20, 60) & table.colour.isin(["red", "grey"])


@pytest.mark.parametrize("method", ["auto", "factvs", "da2"])
def test_no_row_outside_is_asked_or_matched(shop, method):
    session = vs.Session(shop, ["weight"], where=WHERE, method=method)
    for _ in range(10):
        query = session.ask()
        assert inside(shop)[query.index]
        session.answer(query, shop.weight[query.index] > 3)
    predicted = session.predict()
    assert predicted.any()
    assert not session.predict_proba()[~inside(shop)].any()
    assert inside(session.batch(3)).all()
    assert inside(session.matches()).all()
    assert inside(shop)[shop.eval(session.rule().to_pandas())].all()
    other = shop.assign(price=shop.price[::-1].to_numpy())
    assert inside(other)[pickle.loads(pickle.dumps(session.classifier())).predict(other)].all()


def test_both_ends_are_included_and_a_missing_value_is_outside():
    table = pd.DataFrame({"price": [19.99, 20, 60, 60.01, None], "day": pd.date_range("2024-01-01 12:00", periods=5)})
    for where, rows in [({"price": (20, 60)}, [1, 2]), ({"day": (None, "2024-01-02")}, [0, 1])]:
        assert sorted(vs.Session(table, where=where).batch(5).index) == rows


def test_limits_are_saved_and_can_be_lifted(shop):
    vs.Session(shop, where=WHERE, path="journal").answer(inside(shop).idxmax(), True)
    assert Port(vs.Session(shop, path="journal")).options()["where"] == WHERE
    lifted = vs.Session(shop, where={}, path="journal")
    assert (len(Port(lifted).table), len(lifted.labels)) == (600, 1)


def test_a_match_outside_the_limits_is_kept_and_reported(shop):
    row = (~inside(shop)).idxmax()
    vs.Session(shop, path="journal").answer(row, True)
    with pytest.warns(UserWarning, match="limits rule out 1 row"):
        session = vs.Session(shop, where=WHERE, path="journal")
    assert session.labels.label[row]
    assert not session.predict()[row]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": {"price": (200, None)}}, "No row is inside"),
        ({"where": {"price": (60, 20)}}, "price"),
        ({"where": {"prize": (1, 2)}}, "price"),
        ({"where": {"colour": ("red", "grey")}}, "give a list"),
        ({"where": "price < 3"}, "takes a dict"),
        ({"who": " "}, "who="),
        ({"recall": 0.9}, 'goal="find"'),
        ({"goal": "find", "classes": ["a", "b"]}, "classes"),
        ({"combine": reduce(lambda inner, _: ("not", inner), range(5000), "A match?")}, "limit of 32"),
    ],
)
def test_bad_options_are_refused_at_once(shop, options, message):
    with pytest.raises((ValueError, TypeError, KeyError), match=message):
        vs.Session(shop, **options)


@pytest.mark.parametrize("name", ["hypotheses", "burn_in", "thinning", "degree"])
def test_every_size_has_a_limit(name):
    with pytest.raises(ValueError, match="past the limit"):
        vs.Options(**{name: 10**9})


def test_an_allowed_value_that_no_row_has_is_named_with_its_near_spelling(shop):
    with pytest.warns(vs.ColumnNotice, match="called 'Blue'. Did you mean 'blue'"):
        vs.Session(shop, where={"colour": ["red", "Blue"]})
