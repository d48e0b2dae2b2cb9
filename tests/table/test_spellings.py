"""A category that is typed in another case, or with stray spaces, gives the result of the clean table."""

import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

import vswidget as vs

_RNG = np.random.default_rng(0)
CLEAN = pd.DataFrame(
    {
        "room": _RNG.choice(["Entire home", "Private room", "Shared room"], 200),
        "city": _RNG.choice(["Lyon", "New York", "Oslo"], 200),
        "price": _RNG.permutation(200),
    }
)
WANTED = CLEAN.eval("room == 'Private room' and city != 'Oslo'")


def respelt(table, every):
    ways = [str.upper, str.lower, lambda text: f" {text.replace(' ', '  ')}\u00a0", lambda text: text.replace(" ", "_")]
    table = table.copy()
    for name in ("room", "city"):
        for row in range(0, len(table), every):
            table.loc[row, name] = ways[row // every % len(ways)](table.loc[row, name])
    return table


def taught(table, wanted=WANTED, **options):
    session = vs.Session(table, **options)
    session.import_labels(wanted[:40])
    return session


@pytest.mark.filterwarnings("error::vswidget.DriftWarning")
def test_a_saved_model_reads_a_respelt_file_as_the_clean_one():
    taught(CLEAN, where={"city": ["Lyon", "New York"]}).classifier().save("model.vsw")
    respelt(CLEAN, 1).to_csv("next.csv", index=False)
    model = vs.load("model.vsw")
    assert model.predict_proba("next.csv").tolist() == model.predict_proba(CLEAN).tolist()
    assert model.predict("next.csv").tolist() == WANTED.tolist()


def test_a_session_and_its_rule_take_the_spellings_as_one():
    dirty, where = respelt(CLEAN, 3), {"city": ["lyon", "New York"]}
    with pytest.warns(vs.ColumnNotice, match="has both .* count as one category"):
        session = taught(dirty, where=where)
    assert session.predict_proba().equals(taught(CLEAN, where=where).predict_proba())
    rule = session.rule()
    assert str(rule) == "city in ('lyon', 'New York') and room == 'Private room'"
    with closing(sqlite3.connect(":memory:")) as database:
        dirty.to_sql("stays", database)
        found = [row for (row,) in database.execute(f'SELECT "index" FROM stays WHERE {rule.to_sql("sqlite")}')]
    assert found == dirty.query(rule.to_pandas()).index.tolist() == CLEAN.index[WANTED].tolist()
    session.use_rule("city in ('Oslo', 'Bern')")
    assert session.rule().predict(dirty).sum() == 0
    session.use_rule("city in ('Lyon', 'Bern')")
    assert session.rule().predict(dirty).tolist() == (CLEAN.city == "Lyon").tolist()


@pytest.mark.parametrize(("values", "dtype"), [(["a", "A", "b"], object), (["Mb", "MB", "kB"], "category")])
def test_a_difference_that_may_be_meant_is_kept_and_named(values, dtype):
    table = pd.DataFrame({"code": pd.Series(values * 30, dtype=dtype), "price": np.arange(90)})
    wanted = table.code == values[0]
    with pytest.warns(vs.ColumnNotice, match=f"has both {values[0]!r} and {values[1]!r}, which count as two"):
        session = taught(table, wanted, where={"code": [values[0], values[2]]})
    assert session.predict().tolist() == wanted.tolist()
    with pytest.warns(vs.DriftWarning, match="'code' spells a category differently"):
        session.predict(table.assign(code=values[2].upper()))


def test_ids_are_compared_to_the_letter():
    table = pd.DataFrame({"video": ["aBc", "abc", *(f"v{n}x" for n in range(40))], "views": np.arange(42)})
    session = vs.Session(table, ["views"], where={"video": ["aBc"]})
    assert session.ask().position == 0
    session.answer(session.ask(), True)
    assert session.ask() is None


def test_a_spreadsheets_errors_are_missing_numbers():
    table = pd.DataFrame({"ratio": [*map(str, range(40)), "#DIV/0!", "#VALUE!"]})
    assert vs.Session(table).kinds == {"ratio": "number"}
