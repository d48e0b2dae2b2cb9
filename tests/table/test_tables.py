import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from awkward import COLUMNS, LEVEL, TIMES, WANTED, some_quick

import vswidget as vs


def learned(table, truth, answers=25, questions=None, **options):
    session = vs.Session(table, questions, **options)
    return session, vs.simulate(session, np.asarray(truth), answers, marks=[answers]).f_score.item()


@pytest.mark.parametrize("name", some_quick(COLUMNS | TIMES, 14))
def test_every_kind_of_column_is_learned_shown_and_resumed(name):
    table = pd.DataFrame({"x": (COLUMNS | TIMES)[name]})
    session, score = learned(table, WANTED)
    assert score == 1
    assert session.plot.hypotheses().data
    vs.Session(table, path="journal").import_labels(session.labels)
    assert len(vs.Session(table[::-1].reset_index(drop=True), path="journal").labels) == len(session.labels)


def test_missing_is_something_to_care_about():
    assert learned(pd.DataFrame({"x": LEVEL.mask(LEVEL % 7 == 0)}), LEVEL % 7 == 0)[1] == 1


@pytest.mark.parametrize(
    "convert",
    some_quick([pl.from_pandas, pa.Table.from_pandas, pd.DataFrame.convert_dtypes, lambda frame: frame.astype(str)], 3),
)
def test_other_containers_give_the_same_session(shop, questions, wanted, convert):
    clean, other = (learned(table, wanted, 5, questions)[0] for table in (shop, convert(shop)))
    assert other.labels.equals(clean.labels)
    assert other.predict_proba().equals(clean.predict_proba())


def test_an_array_has_numbered_columns(shop):
    assert learned(shop[["price", "weight"]].to_numpy(), shop.price < 40, questions=[0])[1] == 1


@pytest.mark.parametrize(
    "index", some_quick([[7] * 600, pd.MultiIndex.from_product([range(300), ["a", "b"]]), np.arange(600)[::-1]], 3)
)
def test_results_align_with_any_index(shop, index):
    table = shop.set_axis(index)
    session, _ = learned(table, shop.price < 40, questions=["price"])
    assert session.predict().equals((table.price < 40).rename("match"))
    assert session.matches().price.max() < 40


@pytest.mark.slow
def test_duplicate_and_odd_column_names(shop):
    table = shop.set_axis(["x", "x", ("a", 1)], axis=1)
    assert learned(table, shop.weight > 5, questions={"Heavy?": ["x"], "Any?": [("a", 1)]}, answers=40)[1] > 0.95


def test_the_session_and_the_callers_table_are_independent(shop, questions):
    original, session = shop.copy(), vs.Session(shop, questions)
    session.answer(3, True)
    before = session.predict_proba()
    assert shop.equals(original)
    shop.iloc[:, :2] = 0
    session.undo()
    session.redo()
    assert session.predict_proba().equals(before)
    assert session.row(3).row.price == original.price[3]


@pytest.mark.slow
def test_constant_empty_and_nearly_unique_columns_do_no_harm():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {"x": rng.random(100_000), "same": 1, "none": np.nan, "text": [f"t{n}x" for n in range(100_000)]}
    )
    assert learned(table, table.x > 0.7, 30, list(table))[1] > 0.97


@pytest.mark.slow
def test_a_question_over_embeddings():
    rng = np.random.default_rng(0)
    topics = rng.integers(5, size=500)
    assert learned(rng.standard_normal((5, 768))[topics] + rng.standard_normal((500, 768)), topics == 2, 20)[1] > 0.95


@pytest.mark.parametrize("method", ["auto", "factvs", "optvs", "da2"])
@pytest.mark.parametrize("rows", [0, 1, 3])
def test_tiny_tables_end_gracefully(shop, questions, rows, method):
    session = vs.Session(shop[:rows], questions, method=method)
    while query := session.ask():
        session.answer(query, True)
    assert len(session.matches()) == session.progress().matches == rows
    assert session.progress().done
    assert session.rule().agreement == 1
    assert session.audit().ask() is None
    assert session.suspects().empty
    assert session.plot.shrinkage().data
    assert bool(session.plot.hypotheses().data) == bool(rows)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([f"{n},{n}00" for n in range(1, 10)], "thousands or decimals"),
        ([f"0{n}/0{10 - n}/2024" for n in range(1, 10)], "day or month first"),
        ([*map(str, range(50)), "twelve"], "'twelve' is not one"),
        ([f"{n} kg" for n in range(200)], "with a unit"),
        ([*(f"{n}:30" for n in range(40, 60)), "1:02:10"], "'1:02:10' does not fit"),
        ([f"{n}:30 {half}" for n in range(1, 12) for half in ("AM", "PM")], "times as text"),
        (["$1", "€2"], "mixes the units"),
        ([{"a": 1}, {"b": 2}], "nested"),
        ([[1], [2, 3]], "of one length"),
    ],
)
def test_an_unclear_column_is_named_with_its_cause(values, message):
    with pytest.raises(ValueError, match=f"'odd'.*{message}"):
        vs.Session(pd.DataFrame({"odd": values}), ["odd"])


def test_a_key_that_is_the_index_says_so(shop):
    with pytest.raises(ValueError, match="reset_index"):
        vs.Session(shop.rename_axis("id"), key="id")


def test_limits_are_refused(shop):
    with pytest.raises(ValueError, match="limit of 32"):
        vs.Session(shop, {f"Q{n}": ["price"] for n in range(33)})
    with pytest.raises(ValueError, match="limit of 4,096"):
        vs.Session(np.zeros((2, 5000)))
    with pytest.raises(ValueError, match="limit of 20,000"):
        vs.Session(np.arange(30_000.0)[:, None]).import_labels(pd.Series(True, range(30_000)))
