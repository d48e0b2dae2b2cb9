import pickle
from functools import reduce

import pandas as pd
import pytest

import vswidget as vs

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
    with pytest.warns(vs.JournalNotice, match="saved limits apply.*20 <= price <= 60"):
        assert vs.Session(shop, path="journal").limits == "20 <= price <= 60 and colour in ('red', 'grey')"
    lifted = vs.Session(shop, where={}, path="journal")
    assert (lifted.limits, len(lifted.labels)) == ("", 1)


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
    with pytest.warns(vs.ColumnNotice, match="called 'bleu'. Did you mean 'blue'"):
        vs.Session(shop, where={"colour": ["red", "bleu"]})


def test_answers_outside_the_limits_still_teach(trained, shop):
    before, within = trained.predict_proba(), shop.price >= 35
    trained.configure(where={"price": (35, None)})
    assert trained.predict_proba().equals(before.where(within, 0))
    assert trained.progress().answers == len(trained.labels) == 35


def test_a_change_of_limits_leaves_an_open_row_as_it_is(shop):
    session = vs.Session(shop, where={"price": (50, None)})
    query = session.ask()
    session.configure(where={"price": (query.row.price - 1, query.row.price + 1)})
    assert session.ask().index == query.index
    session.configure(where={"price": (None, 5)})
    assert session.ask().row.price <= 5
    session.answer(query, True)
    assert session.labels.index.tolist() == [query.index]


@pytest.mark.filterwarnings("ignore::vswidget.JournalNotice")
def test_colleagues_have_the_same_limits_and_leave_each_others(shop):
    first = vs.Session(shop, where={"price": (20, 60)}, path="journal", who="first")
    first.ask()
    second = vs.Session(shop, where={"weight": (None, 5)}, path="journal", who="second")
    second.ask()
    assert first.limits == second.limits == "20 <= price <= 60 and weight <= 5"
    again = vs.Session(shop, where={"colour": ["red"]}, path="journal", who="First")
    again.answer(0, False)
    assert again.limits == second.limits == "weight <= 5 and colour == 'red'"
