from itertools import groupby

import numpy as np
import pandas as pd
import pytest

import vswidget as vs
from vswidget.tasks.match.methods.method import Method


@pytest.fixture
def slipped():
    """Rows 0 to 49 are wanted, but row 20 was answered no."""
    session = vs.Session(pd.DataFrame({"x": np.arange(100.0)}))
    rows = np.arange(0, 100, 4)
    session.import_labels(pd.Series((rows < 50) & (rows != 20), rows))
    return session


def test_a_slip_is_the_first_suspect_and_costs_little(slipped):
    suspects = slipped.suspects()
    assert suspects.index[0] == 20
    assert {16, 24} <= set(suspects.conflicts_with[20])
    assert slipped.predict()[:48].sum() >= 43


def test_a_second_look_corrects_it(slipped):
    query = slipped.ask()
    assert (query.index, query.second_look) == (20, True)
    assert not slipped.labels.label[20]
    slipped.answer(query, True)
    assert slipped.predict()[:48].all()


def test_a_confirmed_answer_is_believed_and_left_alone(slipped):
    slipped.answer(slipped.ask(), False)
    assert 20 not in slipped.suspects().index
    assert slipped.classifier().predict_proba(pd.DataFrame({"x": [20.0]}))[0] < 0.5
    assert 20 not in vs.simulate(slipped, "x < 50 and x != 20", 15).position.tolist()


def test_labels_without_reasons_teach_each_question(shop, questions, wanted):
    session = vs.Session(shop, questions, examples=wanted.index[wanted][:1])
    assert vs.simulate(session, wanted, 40, marks=[40]).f_score.item() > 0.95


def test_done_comes_when_the_predictions_are_right(shop, questions, truth):
    session = vs.Session(shop, questions)
    while not (progress := session.progress()).done:
        score = vs.simulate(session, truth, 1).f_score.item()
        assert progress.answers < 70
    assert score >= 0.95
    assert progress.advice.endswith("passed its spot checks.")
    assert progress.matches == session.predict().sum()
    assert progress.matches_range[0] <= progress.matches <= progress.matches_range[1]
    assert progress.in_doubt >= session.predict_proba().between(0.1, 0.9, "neither").sum()


def test_answers_that_the_columns_cannot_explain_end_in_advice_to_stop(shop):
    session, coins = vs.Session(shop, ["price", "weight"]), np.random.default_rng(7).random(600) < 0.4
    while "help little" not in (progress := session.progress()).advice:
        assert not progress.done
        assert progress.answers < 150
        vs.simulate(session, coins, 5, marks=[])
    assert progress.state == "limited"
    assert f"{progress.expected_f:.0%}" in progress.advice


def test_the_advice_that_more_answers_help_little_does_not_flicker():
    rng = np.random.default_rng(1)
    table = pd.DataFrame(rng.normal(size=(600, 3))).add_prefix("x")
    session, truth, states = vs.Session(table), table.x0 + table.x1 + rng.normal(size=600) > 1, []
    for _ in range(130):
        query = session.ask()
        session.answer(query, truth[query.index])
        states += [session.progress().state] if len(session.labels) > 30 else []
    assert [state for state, _ in groupby(states)] == ["learning", "limited"]
    assert "check" in session._job.situation.reasons


def test_a_boundary_among_many_columns_passes_more_checks_before_it_is_called_exact():
    table = pd.DataFrame(np.random.default_rng(0).random((1500, 8))).add_prefix("x")
    truth, reasons = table.eval("x0 > 0.7 and x1 < 0.3 and x2 > 0.6 and x3 > 0.3"), []
    session = vs.Session(table, examples=truth.index[truth][:1])
    while not session.progress().done:
        reasons.append((query := session.ask()).reason)
        session.answer(query, truth[query.index])
        assert len(reasons) < 100
    assert reasons.count("check") >= 8
    assert "can still hide" in session.progress().advice
    assert (session.predict() != truth).sum() <= 2


def test_one_match_that_the_columns_do_not_explain_is_not_called_exact(shop):
    truth = pd.Series(np.random.default_rng(5).random(600) < 0.02)
    session = vs.Session(shop, ["price", "weight"], examples=truth.index[truth][:1])
    for _ in range(8):
        vs.simulate(session, truth, 5, marks=[])
        assert not session.progress().done


def test_a_few_matches_among_many_columns_are_not_called_exact():
    table = pd.DataFrame(np.random.default_rng(0).integers(0, 4, (600, 4))).add_prefix("x").astype("category")
    truth = (table.x0 == 0) & (table.x1 == 0) & (table.x2 == 0) & (table.x3 != 0)
    session = vs.Session(table)
    session.import_labels(truth[:400])
    assert 3 <= truth[:400].sum() < 8
    assert "Too few matches" in session.progress().advice


def test_where_most_rows_match_the_few_that_do_not_are_found_before_it_is_called_exact():
    cars = vs.datasets.cars()
    session, truth = vs.Session(cars, ["hwy_mpg", "city_mpg"], seed=2), ~cars.hwy_mpg.between(27, 28)
    while not session.progress().done:
        assert len(session.labels) < 80
        vs.simulate(session, truth, 2, marks=[])
    assert (session.predict() == truth).all()


def test_old_labels_have_their_slips_ranked_and_looked_at_between_new_rows(shop):
    truth, flipped = shop.price < 40, shop.index % 20 == 0
    session = vs.Session(shop, ["price", "weight"])
    session.import_labels((truth ^ flipped)[:300])
    assert np.mean(session.suspects().index[:15] % 20 == 0) > 0.85
    old = vs.simulate(session, truth, 6).position < 300
    assert 2 <= old.sum() <= 4


def test_second_looks_at_many_old_labels_are_fitted_last_and_reopen_the_same(shop, tmp_path, monkeypatch):
    truth, path = shop.price < 40, tmp_path / "labels.jsonl"
    session = vs.Session(shop, ["price"], path=path)
    session.import_labels((truth ^ (shop.index % 8 == 0))[:136])
    before, fitted, fit = session.predict_proba(), [], Method.fit
    monkeypatch.setattr(Method, "fit", lambda *given: fitted.append(len(given[1].answers)) or fit(*given))
    session.answer(session.row(position=0), bool(truth[0]))
    assert not session.predict_proba().equals(before)
    assert fitted == [136]
    for row in range(8, 136, 8):  # past one batch
        session.answer(session.row(position=row), bool(truth[row]))
    assert session.suspects().empty
    assert session.predict_proba().equals(vs.Session(shop, ["price"], path=path).predict_proba())
