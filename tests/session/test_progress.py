"""What a session claims about its own predictions, and what it advises."""

from itertools import groupby

import numpy as np
import pandas as pd
import pytest

import vswidget as vs
from vswidget.tasks.match.outlook import ranges_at
from vswidget.tasks.match.record import CHECKS
from vswidget.tasks.match.rules import sampled_rules


def answer_until_done(session, truth, most):
    """The reason for each row."""
    reasons = []
    while not session.progress().done:
        reasons.append((query := session.ask()).reason)
        session.answer(query, bool(truth[query.index]))
        assert len(reasons) <= most
    return reasons


def f_score(predicted, truth):
    return 2 * (predicted & truth).sum() / (predicted.sum() + truth.sum())


def test_done_comes_when_the_predictions_are_right_and_every_figure_agrees(shop, questions, truth):
    session = vs.Session(shop, questions)
    while not (progress := session.progress()).done:
        score = vs.simulate(session, truth, 1).f_score.item()
        assert progress.answers < 70
    assert 0.95 <= progress.f_range[0] <= score <= progress.f_range[1]
    assert progress.f_range[0] <= progress.expected_f <= progress.f_range[1]
    assert progress.matches == session.predict().sum()
    assert progress.matches_range[0] <= progress.matches <= progress.matches_range[1]
    assert progress.in_doubt == session.predict_proba().between(0.1, 0.9, "neither").sum()


@pytest.mark.parametrize("method", ["auto", "factvs", "optvs"])
def test_exact_comes_only_after_checks_that_were_asked(shop, method):
    truth = shop.price < 40
    session = vs.Session(shop, ["price"], method=method, examples=[truth.idxmax()])
    assert answer_until_done(session, truth, 60).count("check") >= CHECKS
    assert f_score(session.predict(), truth) >= 0.95


def test_a_rule_among_many_columns_is_found_shown_and_saved():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.random((1500, 7))).add_prefix("x").assign(kind=rng.choice(list("abc"), 1500))
    table.loc[::9, "x6"] = np.nan
    truth = table.eval("x0 > 0.7 and x1 < 0.4 and kind != 'c'")
    session = vs.Session(table, examples=truth.index[truth][:1])
    answer_until_done(session, truth, 80)
    assert f_score(session.predict(), truth) >= 0.95
    assert f_score(table.eval(sampled_rules(session._learner.snapshot(), 0)[0]), truth) >= 0.95
    session.classifier().save("model.vsw")
    assert vs.load("model.vsw").predict_proba(table).equals(session.classifier().predict_proba(table))


def test_the_sampled_rules_of_a_narrow_question_fit_its_answers(shop):
    truth = (shop.price < 40) & (shop.weight > shop.weight.median())
    session = vs.Session(shop, ["price", "weight"], examples=[truth.idxmax()])
    answered = vs.simulate(session, truth, 25).position
    rules = sampled_rules(session._learner.snapshot(), 0)
    assert rules
    assert all(shop.eval(rule)[answered].equals(truth[answered]) for rule in rules)


def test_ranges_follow_the_threshold_and_wait_for_evidence():
    rng = np.random.default_rng(1)
    table = pd.DataFrame(rng.normal(size=(300, 3))).add_prefix("x")
    session, truth = vs.Session(table), table.x0 + table.x1 + rng.normal(size=300) > 1
    assert session.progress().f_range is None
    session.import_labels(truth[:100])
    low, high = (ranges_at(session._learner.snapshot(), threshold) for threshold in (0.1, 0.9))
    assert low.matches == high.matches == session.progress().matches_range
    assert low.predicted == session.predict(threshold=0.1).sum()
    assert low.precision[1] < high.precision[1]
    assert high.recall[1] < low.recall[0]
    assert session.progress().f_range[0] <= f_score(session.predict(), truth) <= session.progress().f_range[1]
    session.import_labels(truth)
    assert session.progress().f_range == (1, 1)


def test_pure_noise_ends_in_advice_to_stop_with_a_range_that_holds(shop):
    session, coins = vs.Session(shop, ["price", "weight"]), pd.Series(np.random.default_rng(7).random(600) < 0.4)
    while (progress := session.progress()).state == "learning":
        assert progress.answers < 150
        vs.simulate(session, coins, 8, marks=[])
    assert progress.state == "limited"
    assert progress.f_range[0] <= f_score(session.predict(), coins) <= progress.f_range[1]


def test_the_advice_that_more_answers_help_little_does_not_come_and_go():
    rng = np.random.default_rng(1)
    table = pd.DataFrame(rng.normal(size=(600, 3))).add_prefix("x")
    session, truth, states = vs.Session(table), table.x0 + table.x1 + rng.normal(size=600) > 1, []
    for _ in range(18):
        vs.simulate(session, truth, 8, marks=[])
        states.append(session.progress().state)
    assert [state for state, _ in groupby(states)] == ["learning", "limited"]
    assert "sample" in session._job.training.reasons


def test_one_match_that_the_columns_do_not_explain_is_not_called_exact(shop):
    truth = pd.Series(np.random.default_rng(5).random(600) < 0.02)
    session = vs.Session(shop, ["price", "weight"], examples=truth.index[truth][:1])
    for _ in range(8):
        vs.simulate(session, truth, 5, marks=[])
        assert not session.progress().done


def test_a_handful_of_matches_among_many_columns_is_not_called_exact():
    table = pd.DataFrame(np.random.default_rng(0).random((2000, 4))).add_prefix("x")
    truth = (table.x0 > 0.95) & (table.x1 > 0.93)
    session = vs.Session(table, examples=truth.index[truth])
    while (progress := session.progress()).state == "learning":
        assert progress.answers < 100
        vs.simulate(session, truth, 5, marks=[])
    assert not progress.done
    assert "matches this rare can hide" in progress.advice


@pytest.mark.parametrize("seed", range(3))
def test_where_most_rows_match_exact_is_about_the_few_that_do_not(seed):
    table = pd.DataFrame({"x": np.random.default_rng(seed).random(800)})
    session, truth = vs.Session(table, seed=seed), ~table.x.between(0.6, 0.68)
    answer_until_done(session, truth, 80)
    assert f_score(~session.predict(), ~truth) >= 0.95


@pytest.mark.parametrize("options", [{}, {"classes": [True, False]}])
def test_a_spent_budget_is_not_told_to_keep_going(shop, options):
    session = vs.Session(shop, method="da2", budget=6, **options)
    assert "6 rows left" in session.progress().advice
    while query := session.ask():
        session.answer(query, bool(shop.price[query.index] < 40))
    assert "budget is spent" in session.progress().advice


def test_a_change_of_mind_is_told_from_slips():
    table = pd.DataFrame({"price": np.arange(200.0)})

    def advice(*later):
        session = vs.Session(table)
        session.import_labels(table.price[::2] < 100)
        for row, label in later:
            session.answer(session.row(position=row), label)
        return session.progress().advice

    assert "You now say yes where you used to say no" in advice((123, True), (137, True))
    assert "changed your mind" not in advice((123, True), (37, False))


def test_a_batch_has_no_rows_that_are_asked_only_as_evidence(shop, monkeypatch):
    session = vs.Session(shop, ["price"])
    session.import_labels(shop.price[:200] < 40)
    assert session.ask().reason == "check"
    monkeypatch.delattr("vswidget.engine.selection.checks.aimed")
    assert len(session.batch(5)) == 5
