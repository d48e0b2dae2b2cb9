import re

import numpy as np
import pandas as pd
import pytest
from awkward import COLUMNS, LEVEL, TIMES, WANTED, some_quick

import vswidget as vs


def rule_for(table, truth, **options):
    """From so many labels that the model is right."""
    session = vs.Session(table, list(table), **options)
    session.import_labels(pd.Series(truth)[:400])
    return session.rule()


def test_it_reads_as_the_user_would_write_it(finished, shop, assert_same_rows):
    rule = finished.rule()
    assert re.fullmatch(r"price < 40 and weight >= 3(\.1)? and colour in \('green', 'red'\)", str(rule))
    assert rule.agreement > 0.98
    assert_same_rows(rule, shop)


@pytest.mark.parametrize(
    "shape",
    some_quick(
        [
            ("30 < a < 60", 2),
            ("(a - 60)**2 + (b - 40)**2 < 20**2", 1),
            ("a / b > 2", 1),
            ("a + 2 * b < 120", 1),
            ("a < 20 or b > 80", 2),
            ("(a < 30 and b < 40) or (a > 60 and b > 70)", 4),
        ],
        6,
    ),
)
def test_it_finds_each_shape(shape, assert_same_rows):
    truth, most = shape
    table = pd.DataFrame(np.random.default_rng(0).integers(1, 100, (3000, 2), dtype="int8"), columns=["a", "b"])
    wanted, session = table.astype(float).eval(truth), vs.Session(table)
    vs.simulate(session, wanted, 80, marks=[])
    rule = session.rule()
    assert (rule.predict(table) != wanted).sum() < 0.1 * wanted.sum()
    assert rule.comparisons <= most
    assert_same_rows(rule, table)


@pytest.mark.parametrize("name", some_quick(COLUMNS | TIMES, 7))
def test_every_kind_of_column_makes_an_exact_rule(name):
    table, wanted = pd.DataFrame({"x": (COLUMNS | TIMES)[name]}), WANTED if len(name) % 2 else ~WANTED
    rule = rule_for(table, wanted)
    assert (rule.agreement, rule.predict(table).tolist()) == (1, wanted.tolist())


def test_excluding_a_value_keeps_the_missing_ones(assert_same_rows):
    table = pd.DataFrame({"x": ["a", "b", "c", "d", None, ""] * 20})
    for wanted in (table.x != "a", table.x.isin(["b", "c", "d"]), table.x.fillna("") == ""):
        rule = rule_for(table, wanted)
        assert rule.predict(table).tolist() == wanted.tolist()
        assert_same_rows(rule, table)


@pytest.mark.slow
def test_negated_questions(shop, questions, truth, assert_same_rows):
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
