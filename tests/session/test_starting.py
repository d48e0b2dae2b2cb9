import numpy as np
import pandas as pd

import vswidget as vs


def test_answers_to_each_question_lead_to_a_rare_match():
    table = pd.DataFrame(np.random.default_rng(0).random((50_000, 4)), columns=list("abcd"))
    session = vs.Session(table, {name: [name] for name in table})
    assert "first match" in session.progress().advice
    curve = vs.simulate(session, {name: f"{name} > 0.85" for name in table}, 15)  # 1 row in 2,000
    assert curve.label.any()


def test_da2_ignores_the_answers_and_keeps_to_its_budget(shop, questions, wanted):
    sessions = [vs.Session(shop, questions, method="da2", budget=10) for _ in range(2)]
    rows = [vs.simulate(s, truth, 99).position.tolist() for s, truth in zip(sessions, (wanted, ~wanted), strict=True)]
    assert rows[0] == rows[1] == vs.da2(shop, 10).index.tolist()
    sessions[0].extend(5)
    assert len(vs.simulate(sessions[0], wanted, 99)) == 5


def test_examples_are_matches(shop, questions):
    session = vs.Session(shop, questions, examples=[3, 5])
    assert session.labels.label.to_dict() == {3: True, 5: True}
    assert session.ask().reason == "informative"
    assert vs.Session(shop, questions, examples=shop.iloc[5]).labels.index.tolist() == [5]


def test_examples_in_a_square_table():
    table = pd.DataFrame(np.arange(16.0).reshape(4, 4))
    assert vs.Session(table, examples=table[0] > 5).labels.index.tolist() == [2, 3]
    assert vs.Session(table, examples=table.iloc[1]).labels.index.tolist() == [1]


def test_a_likely_match_and_something_different(trained, wanted):
    likely = trained.ask("likely")
    assert wanted[likely.index]
    assert trained.ask() == likely

    session = vs.Session(pd.DataFrame({"x": np.arange(100.0)}))
    session.import_labels(pd.Series({0: True, 10: False, 20: False}))
    assert session.ask("different").position > 50


def test_any_row_of_a_large_table_can_be_chosen():
    table = pd.DataFrame({"x": np.random.default_rng(0).permutation(400_000).astype(float)})
    session = vs.Session(table, examples=table.index[table.x == 20])
    assert vs.simulate(session, "x < 40", 120, marks=[120]).f_score.item() > 0.95


def test_among_many_columns_the_hunt_finds_matches_that_are_no_extremes():
    table = pd.DataFrame(np.random.default_rng(0).standard_normal((1_000, 10)))
    assert vs.simulate(vs.Session(table), (table**2).sum(axis=1).between(7, 10), 16).label.any()
