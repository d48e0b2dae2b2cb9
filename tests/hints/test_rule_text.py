"""The text of a rule, against DataFrame.query as the independent answer."""

import sqlite3

import numpy as np
import pandas as pd
import pytest

import vswidget as vs
from vswidget.handover.rules.conditions import selected
from vswidget.handover.rules.parsing import parse_rule
from vswidget.table.table import Table


@pytest.fixture(scope="module")
def stays():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "price": rng.integers(20, 300, 400).astype(float),
            "beds": rng.integers(1, 6, 400),
            "guest score": rng.uniform(0, 1, 400).round(1).astype("float32"),
            "größe": rng.uniform(10, 90, 400),
            "room": rng.choice(["Private", "Shared", "It's `all` & more"], 400),
            "wifi": rng.random(400) < 0.5,
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 90, 400), "D"),
            "grade": pd.Categorical(rng.choice(list("CBA"), 400), list("CBA"), ordered=True),
            "title": rng.choice(
                ["50% off this week", "500 steps from the sea", "A quiet room_1", "Quiet room 12"], 400
            ),
        }
    )
    frame.loc[::9, "price"] = frame.loc[::11, "room"] = None
    return frame


ATOMS = [
    *("price <= 150", "100 < price <= 200", "150 > price", "price != 100", "beds == 2", "beds in (1, 3)"),
    *("beds not in [2]", "`guest score` <= 0.3", "`guest score` == 0.7", "größe >= 4e1", "wifi", "wifi == False"),
    *("room == 'Shared'", "room != 'Shared'", "room in ['Private', 'Loft']", "room.isin(['Private'])"),
    *("day >= '2024-02-10'", "day < '2024-03-01'", "grade >= 'B'", "grade < 'A'", "price.isna()", "room.notna()"),
    *("price / beds < 40.5", "price * beds > 300", "price - 30 * beds >= 10", "-2 * beds < größe - 50.5"),
    *("price > größe", "(beds - 3)**2 + (größe - 50)**2 <= 20**2", "beds.between(2, 4)", "price / 2 < 50"),
]


@pytest.mark.parametrize("seed", range(4))
def test_a_rule_selects_what_query_does(stays, seed):
    rng, table = np.random.default_rng(seed), Table(stays)

    def text(depth):
        if not depth:
            return str(rng.choice(ATOMS))
        word = rng.choice(["and", "or", "&", "|"])
        return f"{rng.choice(['', 'not ', '~'])}(({text(depth - 1)}) {word} ({text(rng.integers(depth))}))"

    for rule in [*ATOMS[seed::4], *(text(3) for _ in range(15))]:
        assert (selected(parse_rule(rule, table), table.frame) == stays.eval(rule, engine="python")).all(), rule


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("price is missing or room is not missing", "price.isna() or room.notna()"),
        ("title contains 'QUIET' and title lacks '12'", "title == 'A quiet room_1'"),
        ("beds = 2 AND\n NOT room <> 'Shared'  # typed from SQL", "beds == 2 and room == 'Shared'"),
        ('room == "It\'s `all` & more"', "room.notna() and room not in ['Private', 'Shared']"),
        ("every row", "beds > 0"),
        ("no row", "beds < 0"),
    ],
)
def test_the_words_that_a_rule_prints_are_read_back(stays, text, same):
    table = Table(stays)
    assert (selected(parse_rule(text, table), table.frame) == stays.eval(same, engine="python")).all()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("beds > 1 and prise < 3", "letter 14, “prise < 3”.*Did you mean 'price'"),
        ("`guest score` > 1 and größe > 1 and bets > 3", "letter 37, “bets > 3”"),
        ("room == Shared", "letter 9, .*text in quotes"),
        ("guest score > 1", "backticks"),
        ("(price > 1", "brackets"),
        ("room == 'Shared", "quote is not closed"),
        ("price >", "at its end"),
        ("price < 'cheap'", "needs a number"),
        ("room > 'Private'", "no order"),
        ("price", "A comparison belongs here"),
        ("price ** 99999999 > 2", "can calculate"),
        ("room + 1 > 2", "columns of numbers"),
        ("  ", "empty"),
        ("not " * 4_000 + "wifi", "nested too deeply"),
        ("__import__('pathlib').Path('ran').touch()", "A comparison belongs here"),
    ],
    ids=range(15),
)
def test_a_bad_rule_gets_the_place_and_the_cause(stays, text, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        parse_rule(text, Table(stays))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("text", ["title contains '50%'", "title lacks 'm_1'", "not (price > 100 or room == 'Loft')"])
def test_a_dictated_rule_means_the_same_in_sql_and_pandas(stays, text):
    session = vs.Session(stays[["price", "beds", "room", "title"]])
    session.use_rule(text)
    wanted, rule = session.predict(), session.rule()
    with sqlite3.connect(":memory:") as database:
        stays[["price", "room", "title"]].to_sql("stays", database)
        found = [row for (row,) in database.execute(f'SELECT "index" FROM stays WHERE {rule.to_sql("sqlite")}')]
    assert 0 < len(found) < len(stays)
    assert found == stays.index[wanted].tolist() == stays.query(rule.to_pandas()).index.tolist()


def test_a_learned_rule_is_read_back_as_itself(trained, shop):
    rule = trained.rule()
    table = Table(shop)
    assert (selected(parse_rule(str(rule), table), table.frame) == rule.predict(shop)).all()
