import numpy as np
import pytest
from scipy.stats import hypergeom

import vswidget as vs
from vswidget.results.strata import Stratum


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


def test_it_exposes_a_confident_model_that_is_wrong(trained, shop, wanted):
    truth, predicted = wanted & (shop.index % 2 == 0), trained.predict()
    truth[trained.labels.index] = trained.labels.label.astype(bool)
    precision = finish(trained.audit(), truth).precision
    assert precision.low <= truth[predicted].mean() <= precision.high < 0.9


def test_a_census_is_exact_and_its_answers_are_kept(shop, questions, truth, wanted):
    session = vs.Session(shop[:80], questions)
    vs.simulate(session, truth, 5)
    predicted, wanted = session.predict(), wanted[:80]
    audit = finish(session.audit(n=80), wanted)
    assert audit.precision == pytest.approx([wanted[predicted].mean()] * 3)
    assert audit.recall == pytest.approx([predicted[wanted].mean()] * 3)
    assert len(session.labels) == 80


def test_it_says_when_recall_is_unclear_and_can_be_undone(trained, wanted):
    audit = finish(trained.audit(n=12), wanted)
    assert "cannot rule out" in str(audit)
    trained.undo()
    assert audit.remaining == 1
