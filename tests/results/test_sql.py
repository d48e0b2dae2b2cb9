"""Any condition, on a column stored in any way, selects the same rows in pandas, DuckDB, SQLite and PostgreSQL."""

import sqlite3

import numpy as np
import pandas as pd
import pytest
import sqlglot
from awkward import COLUMNS, LEVEL, TIMES, some_quick

from vswidget.handover.rules.conditions import ALWAYS, Among, Compare, Contains, Measure, Missing
from vswidget.handover.rules.rule import Rule
from vswidget.table.encoders.categories import CategoryEncoder
from vswidget.table.encoders.text import WordEncoder
from vswidget.table.frames import Field
from vswidget.table.table import Table
from vswidget.table.where import inside, parse_limits

SIGNS = ("<", "<=", ">", ">=", "==")
_HOURS = pd.Timestamp("2024-03-01") + pd.to_timedelta(LEVEL, "h")
_ISO = _HOURS.dt.strftime("%Y-%m-%dT%H:%M:%S")
_OFFSETS = np.array(["Z", "+05:30", "-08:00", "+0200", "-03"])[LEVEL % 5]
STORED = COLUMNS | {
    "hours": _HOURS,
    "ISO with a T": _ISO.mask(LEVEL < 5, ""),
    "ISO to the minute": _HOURS.dt.strftime("%Y-%m-%d %H:%M"),
    "ISO of several lengths": _ISO.str.removesuffix("T00:00:00").mask(LEVEL % 7 == 1, _ISO + ".250"),
    "ISO with offsets": _ISO + _OFFSETS,
    "ISO with some offsets": _ISO.mask(LEVEL % 2 == 0, _ISO + _OFFSETS),
    "tiny": 1e-7 * np.pi * LEVEL,
    "thirds": LEVEL / 3,
    "float32 with gaps": (LEVEL / 10).mask(LEVEL < 5).astype("float32"),
    "seconds text": _HOURS.dt.strftime("%H:07:%d"),
    **{name: TIMES[name] for name in ("time objects", "clock text")},
}
HARDEST = ["gaps", "ISO with a T", "ISO with offsets", "ISO with some offsets", "time objects", "money text"]


def rules(table, conditions):
    return [
        Rule(table, condition, np.zeros(len(table), bool), CategoryEncoder(table.content[0]))
        for condition in conditions
    ]


def limits_rule(frame, where):
    whole = Table(frame)
    limits = parse_limits({Field(name): given for name, given in where.items()}, whole.column)
    table = whole.within(limits)
    return Rule(table, ALWAYS, np.ones(len(table), bool), CategoryEncoder(table.content[0])), inside(limits, frame)


@pytest.mark.parametrize("name", [*HARDEST, *some_quick([name for name in STORED if name not in HARDEST], 8)])
def test_every_test_of_every_kind_of_column(name, assert_same_rows):
    table = Table(pd.DataFrame({"x": STORED[name]}))
    column = table.column(table.fields[0])
    values = table.values(column)
    if isinstance(column, CategoryEncoder):
        a, b = map(int, np.unique(values[values >= 0])[:2])
        conditions = [Among(column, codes, negated) for codes in [(a,), (a, b), (-1, b)] for negated in (True, False)]
    else:  # on the value of some row, where the sign and the last digit decide
        bounds = np.random.default_rng(0).choice(values[np.isfinite(values)], len(SIGNS)).tolist()
        measure = Measure("value", (column,))
        conditions = [Compare(measure, sign, bound, sign == ">") for sign, bound in zip(SIGNS, bounds, strict=True)]
        conditions += [Missing(column, True), Missing(column, False)]
    assert_same_rows(rules(table, conditions), table.frame)


@pytest.mark.parametrize("dtype", ["int8", "float64"])
def test_arithmetic_with_zeros_gaps_and_infinities(dtype, assert_same_rows):
    values = [-100, -3, 0, 2, 7, 100] + [np.nan, np.inf] * (dtype == "float64")
    table = Table(pd.DataFrame([(a, b) for a in values for b in values], columns=["a", "b"], dtype=dtype))
    columns = tuple(map(table.column, table.fields))
    forms = {"ratio": (), "product": (), "sum": (-0.3,), "disc": (1.5, -2)}
    measures = [Measure(form, columns, numbers) for form, numbers in forms.items()]
    conditions = [Compare(measure, sign, 3.5) for measure in measures for sign in SIGNS[:4]]
    assert_same_rows(rules(table, conditions), table.frame)


@pytest.mark.parametrize(
    ("name", "allowed"),
    [
        ("gaps", (None, 60)),
        ("gaps", [7, 9, None]),
        ("float32", (0.7, 3.2)),
        ("float32", [0.1]),
        ("ids", (2**60 + 3, 2**60 + 7)),
        ("money text", ("$1,005", "2,010")),
        ("hours", ("2024-03-02", "2024-03-03")),
        ("zoned", ["2024-02"]),
        ("date objects", ("2024-02-01 12:00", None)),
        ("ISO with offsets", (None, "2024-03-02")),
        ("time objects", ("9:00", "25:00")),
        ("ordered", ("fair", "good")),
        ("category", ["fair", "not in this table"]),
        ("padded text", ["best"]),
        ("arrow text", ["poor", None]),
        ("boolean", [True]),
    ],
)
def test_limits_are_in_the_rule(name, allowed, assert_same_rows):
    frame = pd.DataFrame({"x": STORED[name]})
    rule, wanted = limits_rule(frame, {"x": allowed})
    assert 0 < wanted.sum() < len(frame)
    assert rule.predict(frame).tolist() == wanted.tolist()
    assert_same_rows(rule, frame)


@pytest.mark.parametrize("name", ["select", "class", "two words", "価格", 'say "hi"', "it's; --", ("a", "b"), 7])
def test_names_and_values_stay_text(name, assert_same_rows):
    values = ["O'Neil", 'a "b"', "x'); DROP TABLE t; --", "back\\slash", "`tick` @y", "日本 100%", *"abcdefgh"]
    frame = pd.DataFrame({name: values})
    rule, _ = limits_rule(frame, {name: values[:6]})
    assert rule.predict(frame).tolist() == [True] * 6 + [False] * 8
    # pandas 2 cannot parse a lone quote in a name
    assert_same_rows(rule, frame, pandas=isinstance(name, str) and (name != "it's; --" or pd.__version__ >= "3"))
    for dialect in ("mysql", "spark", "bigquery", "tsql"):
        parsed = sqlglot.parse_one(rule.to_sql(dialect), dialect=dialect)
        assert {literal.this for literal in parsed.find_all(sqlglot.exp.Literal)} == set(values[:6])
        assert parsed.find(sqlglot.exp.Column).name == str(name)


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_words_in_a_text(dtype, assert_same_rows):
    texts = ["It BROKE.", "unbroken", "fine", None, "", "壊れた £5", "100% o_k", "TRÈS Плохо", "très ПЛОХО"]
    table = Table(pd.DataFrame({"x": pd.Series(texts, dtype=dtype)}))
    words = [WordEncoder(Field("x"), word=word) for word in ("broke", "壊れ", "£", "très", "плохо")]
    found = rules(table, [Contains(word, negated) for word in words for negated in (False, True)])
    assert found[1].predict(table.frame).tolist() == [False] * 2 + [True] * 7
    assert found[-2].predict(table.frame).tolist() == [False] * 7 + [True] * 2
    assert repr(found[0]).startswith("Rule(x contains 'broke'")
    assert_same_rows(found, table.frame)


def test_booleans_are_bits_in_t_sql():
    assert limits_rule(pd.DataFrame({"x": [True, False]}), {"x": [True]})[0].to_sql("tsql") == "[x] = 1"


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (pd.DataFrame({"x": LEVEL, "X": LEVEL}), "from another of that name"),
        (pd.DataFrame({"x": _ISO.str[:13]}), "ISO8601"),
        (pd.DataFrame({"x": TIMES["duration text"]}), "to_timedelta"),
    ],
)
def test_what_sql_cannot_express_is_named(frame, message):
    table = Table(frame)
    with pytest.raises(ValueError, match=message):
        rules(table, [Missing(table.column(table.fields[0]), True)])[0].to_sql("duckdb")


def test_in_sqlite_a_missing_column_is_an_error(finished, shop, databases):
    sqlite = databases[1]
    sqlite.load(shop.drop(columns="weight"))
    with pytest.raises(sqlite3.OperationalError, match="no such column: weight"):
        sqlite.select(finished.rule().to_sql("sqlite"))


def test_a_nan_that_the_session_never_saw_is_not_large(finished, shop, assert_same_rows):
    assert_same_rows(finished.rule(), shop.assign(weight=shop.weight.mask(shop.index % 3 == 0)))
