import numpy as np
import pytest
from scipy.stats import hypergeom

import vswidget as vs
from vswidget.engine.bands import Design, design_audit
from vswidget.engine.strata import Stratum
from vswidget.tasks.match.audit import plan_audit


def finish(audit, truth):
    while query := audit.ask():
        assert query.guesses == {}
        audit.answer(query, truth[query.index])
    return audit


def test_the_bounds_hold_for_every_true_count():
    stratum = Stratum(60, np.arange(10))
    bounds = [stratum.matches({row: row < found for row in range(10)}, 0.05)[1:] for found in range(11)]
    misses = [
        sum(hypergeom.pmf(found, 60, truth, 10) for found, (low, high) in enumerate(bounds) if not low <= truth <= high)
        for truth in range(61)
    ]
    assert 0.04 < max(misses) <= 0.1


def test_it_exposes_a_confident_model_that_is_wrong(trained, shop, questions, wanted):
    truth = wanted & (shop.index % 2 == 0)
    truth[trained.labels.index] = trained.labels.label.astype(bool)
    held = []
    for seed in range(10):
        session = vs.Session(shop, questions, seed=seed)
        session.import_labels(trained.labels)
        actual = truth[session.predict()].mean()
        precision = finish(session.audit(), truth).precision
        assert precision.high < 0.9
        held.append(precision.low <= actual <= precision.high)
    assert sum(held) >= 8


def test_a_census_is_exact_and_its_answers_are_kept(shop, questions, truth, wanted):
    session = vs.Session(shop[:80], questions)
    vs.simulate(session, truth, 5)
    predicted, wanted = session.predict(), wanted[:80]
    audit = finish(session.audit(n=80), wanted)
    assert audit.precision == pytest.approx([wanted[predicted].mean()] * 3)
    assert audit.recall == pytest.approx([predicted[wanted].mean()] * 3)
    assert len(session.labels) == 80


def test_it_says_what_it_cannot_rule_out_and_can_be_undone(trained, wanted):
    audit = finish(trained.audit(n=12), wanted)
    assert "cannot rule out" in str(audit)
    trained.undo()
    assert audit.remaining == 1


def test_it_finds_matches_where_the_model_expects_none(trained, shop, wanted):
    truth, predicted = wanted | (shop.price > 75), trained.predict()
    truth[trained.labels.index] = trained.labels.label.astype(bool)
    plans = [
        plan_audit(trained._learner.snapshot(), np.ones(600, bool), 60, np.random.default_rng(seed))
        for seed in range(30)
    ]
    recalls = [design.recall(dict(enumerate(truth[rows].tolist()))) for rows, design in plans]
    assert np.mean([low <= predicted[truth].mean() <= high for _, low, high in recalls]) >= 0.7
    assert finish(trained.audit(n=60), truth).recall.high < 0.8


def test_the_rows_for_a_width_reach_it(trained, wanted):
    audit = finish(trained.audit(n=10), wanted)
    width = (audit.recall.high - audit.recall.low) / 3
    assert audit.rows_for(1) == 0
    audit.extend(rows := audit.rows_for(width))
    assert audit.remaining == rows > 0
    recall = finish(audit, wanted).recall
    assert recall.high - recall.low < 1.5 * width
    with pytest.raises(ValueError, match="width is a share"):
        audit.rows_for(20)


def test_an_unsure_label_widens_the_recall():
    design = Design(5, [100, 50, 900], [1.0, 0.05, 0.001], [0, 1, 2] * 10)
    labels = {place: band == 0 for place, band in enumerate(design.bands)}
    assert design.recall(labels | {2: None}).low < design.recall(labels).low - 0.02


def test_the_recall_interval_covers_when_the_model_misjudges_its_misses():
    rng, covered = np.random.default_rng(0), []
    chances = 0.3 * np.exp(-np.arange(5_000) / 100)
    for _ in range(60):
        missed = rng.random(5_000) < (chances ** rng.uniform(0.5, 1.5) * rng.lognormal()).clip(0, 0.8)
        truth = np.append(missed, rng.random(200) < 0.8)
        rows, design = design_audit(0, np.arange(5_000, 5_200), np.arange(5_000), chances, 1, 60, rng)
        recall = design.recall(dict(enumerate(truth[rows].tolist())))
        covered.append(recall.low <= 1 - missed.sum() / truth.sum() <= recall.high)
    assert np.mean(covered) >= 0.85


def test_a_few_near_misses_are_not_taken_to_mean_many_far_ones():
    rng, covered = np.random.default_rng(0), []
    truth = np.append(np.arange(50_000) < 7, np.ones(1_000, bool))
    for _ in range(60):
        rows, design = design_audit(0, np.arange(50_000, 51_000), np.arange(50_000), np.zeros(50_000), 1, 60, rng)
        covered.append(design.recall(dict(enumerate(truth[rows].tolist()))).high >= 1_000 / 1_007)
    assert np.mean(covered) >= 0.85


def test_it_outlives_the_session(shop, questions, wanted):
    def reopened():
        return vs.Session(shop, questions, path="labels.jsonl")

    session = reopened()
    session.import_labels(wanted[:30])
    audit = session.audit(n=12)
    for _ in range(5):
        audit.answer(query := audit.ask(), wanted[query.index])
    again = reopened().audit(n=12)
    assert (again.remaining, again.ask().position, again.recall) == (7, audit.ask().position, audit.recall)
    finish(again, wanted).extend(4)
    assert reopened().audits[-1].remaining == 4
    with pytest.warns(vs.JournalNotice):
        moved = vs.Session(shop.drop(query.index)[::-1], questions, path="labels.jsonl").audits[-1]
    assert (moved.recall, moved.ask().index) == (again.recall, again.ask().index)


def test_there_is_no_recall_without_a_match(shop):
    audit = finish(vs.Session(shop).audit(10), shop.price < 0)
    assert np.isnan(audit.recall.value)
    assert audit.rows_for(0.3) is None


def test_a_finished_audit_is_kept_and_only_its_answered_rows_are_stored(shop, questions, wanted):
    session = vs.Session(shop, questions, path="labels.jsonl")
    session.import_labels(wanted[:30])
    audit = finish(session.audit(8), wanted)
    assert session.path.read_text().count('"op": "row"') == 38
    again = vs.Session(shop, questions, path="labels.jsonl")
    assert (str(again.audit(8)), "after 30 answers" in str(audit)) == (str(audit), True)
    assert again.audit(8).remaining == 8
    again.import_labels(wanted[30:60])
    assert str(again.audits[0]) == str(audit)


def test_an_audit_of_some_rows_measures_only_those(trained, shop, wanted):
    red = shop.colour == "red"
    predicted = trained.predict() & red
    audit = finish(trained.audit(200, rows=red), wanted)
    assert red[trained.labels.index[35:]].all()
    assert audit.precision.value == pytest.approx(wanted[predicted].mean())
    assert audit.recall.value == pytest.approx(predicted[wanted & red].mean())
