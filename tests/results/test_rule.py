import sqlite3
import warnings
from contextlib import closing

import duckdb
import numpy as np
import pandas as pd
import pytest
import sqlglot
from awkward import COLUMNS, LEVEL, TIMES, WANTED

import vswidget as vs


def rule_for(table, truth, **options):
    """From so many labels that the model is right."""
    session = vs.Session(table, list(table), **options)
    session.import_labels(pd.Series(truth)[:400])
    return session.rule()


def on_duckdb(table, condition):
    with duckdb.connect() as database:
        database.register("t", table.assign(n=range(len(table))))
        return sorted(row for (row,) in database.execute(f"SELECT n FROM t WHERE {condition}").fetchall())


def on_sqlite(table, condition):
    with closing(sqlite3.connect(":memory:")) as database, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # pandas warns that it stores durations as integers
        table.to_sql("t", database, index_label="n")
        return sorted(row for (row,) in database.execute(f"SELECT n FROM t WHERE {condition}"))


def assert_same_rows(rule, table, sqlite=True):
    rows = np.flatnonzero(rule.predict(table)).tolist()
    assert table.query(rule.to_pandas()).index.tolist() == rows
    assert on_duckdb(table, rule.to_sql()) == on_duckdb(table, rule.to_sql(dialect="duckdb")) == rows
    if sqlite:
        assert on_sqlite(table, rule.to_sql(dialect="sqlite")) == rows


def test_it_reads_as_the_user_would_write_it(trained, shop):
    rule = trained.rule()
    assert str(rule) == "price < 40 and weight >= 3 and colour in ('green', 'red')"
    assert rule.agreement > 0.98
    assert_same_rows(rule, shop)


@pytest.mark.parametrize(
    ("truth", "most"),
    [
        ("(a - 60)**2 + (b - 40)**2 < 20**2", 1),
        ("a / b > 2", 1),
        ("a + 2 * b < 120", 1),
        ("a < 20 or b > 80", 2),
        ("30 < a < 60", 2),
        ("(a < 30 and b < 40) or (a > 60 and b > 70)", 4),
    ],
)
def test_it_finds_each_shape(truth, most):
    table = pd.DataFrame(np.random.default_rng(0).integers(1, 100, (3000, 2), dtype="int8"), columns=["a", "b"])
    wanted, session = table.astype(float).eval(truth), vs.Session(table)
    vs.simulate(session, wanted, 80, marks=[])
    rule = session.rule()
    assert (rule.predict(table) != wanted).sum() < 0.1 * wanted.sum()
    assert rule.comparisons <= most
    assert_same_rows(rule, table)


@pytest.mark.parametrize("name", COLUMNS)
@pytest.mark.parametrize("side", [True, False])
def test_every_kind_of_column_selects_the_same_rows_everywhere(name, side):
    table = pd.DataFrame({"x": COLUMNS[name]})
    rule = rule_for(table, side == WANTED)
    assert rule.agreement == 1
    assert_same_rows(rule, table, sqlite=name != "decimal")  # sqlite3 cannot store a Decimal


def test_missing_durations_are_not_short_ones():
    table = pd.DataFrame({"x": COLUMNS["duration with gaps"]})
    assert_same_rows(rule_for(table, table.x < "40h"), table)


@pytest.mark.parametrize("name", TIMES)
def test_times_make_a_rule_but_no_query(name):
    table = pd.DataFrame({"x": TIMES[name]})
    rule = rule_for(table, WANTED)
    assert (rule.comparisons, rule.predict(table).tolist()) == (1, WANTED.tolist())
    with pytest.raises(ValueError, match="to_timedelta"):
        rule.to_sql()


def test_excluding_a_value_keeps_the_missing_ones():
    table = pd.DataFrame({"x": ["a", "b", "c", "d", None, ""] * 20})
    for wanted in (table.x != "a", table.x.isin(["b", "c", "d"]), table.x.fillna("") == ""):
        rule = rule_for(table, wanted)
        assert rule.predict(table).tolist() == wanted.tolist()
        assert_same_rows(rule, table)


@pytest.mark.parametrize("name", ["select", "class", "two words", "価格", 'say "hi"', "it's; --"])
def test_names_and_values_stay_text(name):
    values = ["O'Neil", 'a "b"', "x'); DROP TABLE t; --", "back\\slash", "`tick` @y", "日本", *"abcdefgh"]
    table = pd.DataFrame({name: values * 5})
    rule = rule_for(table, table[name].isin(values[:6]))
    rows = [row for row in range(len(table)) if row % 14 < 6]
    assert on_duckdb(table, rule.to_sql("duckdb")) == on_sqlite(table, rule.to_sql("sqlite")) == rows
    for dialect in ("mysql", "postgres", "bigquery", "tsql"):
        literals = sqlglot.parse_one(rule.to_sql(dialect), dialect=dialect).find_all(sqlglot.exp.Literal)
        assert {literal.this for literal in literals} == set(values[:6])
    if name != "it's; --" or int(pd.__version__[0]) >= 3:  # pandas 2 cannot parse a lone quote in a name
        assert table.query(rule.to_pandas()).index.tolist() == rows


def test_negated_questions(shop, questions, truth):
    session = vs.Session(shop, questions, combine=("not", ("any", "Cheap?", ("not", "Bright?"))))
    vs.simulate(session, truth, 40, marks=[])
    assert session.rule().agreement > 0.98
    assert_same_rows(session.rule(), shop)


def test_it_says_when_no_short_rule_is_faithful():
    rule = rule_for(pd.DataFrame({"x": LEVEL}), LEVEL // 4 % 2 == 0)
    assert not rule.faithful
    assert "No short rule is faithful" in str(rule)


def test_what_a_query_cannot_express_is_named():
    with pytest.raises(ValueError, match="cannot refer to the column 'x'"):
        rule_for(pd.concat([LEVEL, 0 * LEVEL], axis=1, keys=["x", "x"]), WANTED).to_pandas()
    with pytest.raises(ValueError, match="'duckdb'"):
        rule_for(pd.DataFrame({"x": LEVEL}), WANTED).to_sql("duckbd")
