"""Labels that the user brings, which may be no sample of the table."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import vswidget as vs
from vswidget.engine.brought import draw_overstatement, worth_as_a_sample
from vswidget.engine.calibration import LOGITS, levels_of
from vswidget.engine.examples import Examples
from vswidget.engine.scores import precision_recall_f
from vswidget.table.table import Table

TABLE = pd.DataFrame(np.random.default_rng(0).random((1500, 5))).add_prefix("x")
TRUTH = TABLE.eval("x0 > 0.6 and x1 < 0.3")
MATCHES = TRUTH.index[TRUTH]


def f_score(session, truth=TRUTH):
    return precision_recall_f(session.predict().to_numpy(), truth.to_numpy())[2]


def brought(yeses, noes):
    return Examples.among(
        np.repeat([1.0, 0.0], [yeses, noes]), np.ones(yeses + noes, bool), np.full(yeses + noes, np.nan)
    )


@pytest.mark.parametrize(
    ("yeses", "noes", "surplus"), [(1, 0, 0), (1, 1, 0), (20, 0, 19), (20, 5, 14), (3, 9, 0), (1800, 200, 0)]
)
def test_only_matches_that_are_no_sample_count_as_examples(yeses, noes, surplus):
    assert brought(yeses, noes).surplus == surplus


def test_rows_that_were_asked_are_no_examples():
    assert Examples.among(np.ones(20), np.zeros(20, bool), np.full(20, 0.9)).surplus == 0


@pytest.mark.parametrize(("answers", "weight"), [([], 1), ([1, 1], 0.5), ([1, 1, 0, 0], 1), ([0, 0, 1, 1, 1, 1], 0.25)])
def test_each_unexpected_match_halves_the_presumed_noes(answers, weight):
    foreseen = np.append(np.full(5, np.nan), np.full(len(answers), 0.5))
    assert Examples.among(np.append(np.ones(5), answers), np.isnan(foreseen), foreseen).weight == pytest.approx(weight)


@pytest.mark.parametrize("questions", [None, {"High?": ["x0"], "Low?": ["x1"]}])
def test_examples_do_not_make_every_row_a_match(questions):
    assert f_score(vs.Session(TABLE, questions, examples=MATCHES[:20])) > 0.75


def test_examples_that_may_match_by_either_question_do_not_either():
    truth = TABLE.eval("x0 > 0.9 or x1 < 0.1")
    session = vs.Session(TABLE, {"High?": ["x0"], "Low?": ["x1"]}, combine="any", examples=truth.index[truth][:20])
    assert session.predict().mean() < 0.5


@pytest.mark.parametrize("method", ["auto", "factvs"])
def test_examples_alone_support_no_claim(method):
    progress = vs.Session(TABLE, examples=MATCHES[:20], method=method).progress()
    assert (progress.f_range, progress.expected_f) == (None, None)
    assert progress.matches_range == (20, len(TABLE))


def test_no_example_is_taken_for_a_slip_before_anything_has_been_asked():
    session = vs.Session(TABLE, examples=[*MATCHES[:20], TABLE.x0.idxmin()])
    assert session.ask().reason == "informative"


def test_answers_overrule_examples_that_are_all_of_one_kind():
    session = vs.Session(TABLE, examples=TABLE[TRUTH].nlargest(20, "x2").index)
    assert f_score(session) < 0.5
    vs.simulate(session, TRUTH, 30, marks=[])
    assert f_score(session) > 0.9


def test_the_model_is_the_same_when_reopened_or_saved():
    session = vs.Session(TABLE, examples=MATCHES[:10])
    vs.simulate(session, TRUTH, 6, marks=[])
    session.save_as("job.jsonl")
    assert vs.Session(TABLE, path="job.jsonl").predict_proba().equals(session.predict_proba())
    session.classifier().save("model.vsw")
    assert vs.load("model.vsw").predict_proba(TABLE).equals(session.predict_proba(TABLE))


def test_matches_and_non_matches_that_were_picked_evenly_do_not_flatter_the_range():
    rng, held = np.random.default_rng(0), 0
    noisy = TABLE.x0 + TABLE.x1 + rng.normal(0, 0.4, len(TABLE)) > 1.85
    for seed in range(6):
        session = vs.Session(TABLE)
        session.import_labels(noisy.groupby(noisy).sample(20, random_state=seed))
        held += session.progress().f_range[0] <= f_score(session, noisy)
    assert held >= 5


@pytest.mark.parametrize(("overstated", "share"), [(0.0, 0.0), (2.0, 0.5)])
def test_the_overstatement_of_rows_that_were_picked_by_label_is_recovered(overstated, share):
    rng = np.random.default_rng(0)
    true_odds = rng.normal(-3 if overstated else 0, 2, 50_000)
    matched, chances = rng.random(len(true_odds)) < expit(true_odds), expit(true_odds + overstated)
    picked = rng.random(len(matched)) < 0.02 * np.exp(overstated * matched)
    table = np.bincount(levels_of(chances), minlength=len(LOGITS))
    draws = draw_overstatement(matched[picked], chances[picked], table, rng)
    assert np.mean(draws > 0.3) == pytest.approx(share, abs=0.08)
    assert np.quantile(draws, 0.75) == pytest.approx(overstated, abs=0.3)


def test_yeses_alone_do_not_give_every_row_every_tag():
    truth = pd.DataFrame({"high": TABLE.x0 > 0.8, "low": TABLE.x1 < 0.2})
    session = vs.Session(TABLE, tags=list(truth))
    for tag in truth:
        session.answer_many({index: {tag: True} for index in truth.index[truth[tag]][:12]})
    assert session.predict().to_numpy().mean() < 0.5
    progress = session.progress()
    assert (progress.f_range, progress.done) == (None, False)
    assert progress.by_tag.f_low.isna().all()
    vs.simulate(session, truth, 10, marks=[])
    low, high = session.progress().f_range
    assert low <= precision_recall_f(session.predict().to_numpy().ravel(), truth.to_numpy().ravel())[2] <= high


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (TABLE[:6], {}),
        (TABLE, {"where": {"x0": (0.999, None)}}),
        (TABLE, {"method": "da2"}),
        (TABLE, {"goal": "find"}),
        (TABLE, {"hints": {"guess": "x0 > 0.5"}}),
        (pd.DataFrame({"kind": list("aabbcdefgh") * 9}), {}),
    ],
)
def test_examples_keep_their_labels_in_any_job(table, options):
    session = vs.Session(table, examples=table.index[:4], **options)
    session.answer(session.ask(), False, because=[table.columns[0]])
    assert session.labels["label"].tolist() == [True] * 4 + [False]
    assert session.predict_proba().between(0, 1).all()
    assert not session.progress().done or "where" in options


def test_samples_count_in_full_and_the_results_of_a_search_hardly_at_all():
    table, rng = Table(TABLE), np.random.default_rng(0)
    points = table.points(table.questions(None, "all"))

    def worth(rows):
        return worth_as_a_sample(points.take(rows), points.take(rng.choice(len(TABLE), 300, replace=False)), rng)

    assert sum(worth(rng.choice(len(TABLE), 60, replace=False)) == 1 for _ in range(20)) >= 18
    assert worth(TABLE.nlargest(60, "x2").index.to_numpy()) < 0.05


def test_two_searches_give_no_range_but_as_many_rows_from_batches_do():
    searched, batched = vs.Session(TABLE), vs.Session(TABLE, examples=MATCHES[:1])
    found = TABLE.query("x2 > 0.8").index
    searched.import_labels(TRUTH[found].groupby(TRUTH).head(20))
    assert searched.progress().f_range is None
    for _ in range(2):
        batched.import_labels(TRUTH[batched.batch(20).index])
    assert batched._job.training.brought.sum() == 1
    assert batched.progress().f_range


def test_the_rows_of_an_audit_are_not_brought():
    session = vs.Session(TABLE, examples=MATCHES[:10])
    audit = session.audit(12)
    while query := audit.ask():
        audit.answer(query, bool(TRUTH[query.index]))
    assert (len(session.labels), session._job.training.brought.sum()) == (22, 10)


def test_many_rows_of_one_class_do_not_crowd_out_the_others():
    truth = pd.cut(TABLE.x0 + TABLE.x1 + TABLE.x2, [0, 1.4, 2, 3], labels=list("abc")).astype(str)
    session = vs.Session(TABLE, classes=list("abc"))
    vs.simulate(session, truth, 12, marks=[])
    before = (session.predict() == truth).mean()
    session.import_labels(truth[truth == "c"][:100])
    after = (session.predict() == truth).mean()
    assert after > before - 0.03
    assert session.progress().accuracy_range[0] <= after
