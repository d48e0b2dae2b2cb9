from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from cases import categorical, evidence, numeric
from scipy.special import ndtr

from vswidget.engine.factvs import Factored, split_scores
from vswidget.engine.learning import Answers, Fit, learn
from vswidget.engine.selection.checks import Known, aimed, fairly_sure
from vswidget.engine.selection.exceptions import _untested
from vswidget.engine.selection.noisy import expected_gain, variance_explained
from vswidget.engine.selection.pool import Pool, Survey
from vswidget.engine.spaces.categories import CategorySpace
from vswidget.engine.spaces.protocol import JointScores
from vswidget.table.combine import Combine
from vswidget.tasks.match.record import Record

BOTH = Combine.parse("all", ["A", "B"])


def test_the_losses_have_their_closed_forms():
    rows = [categorical([0, 0, 1, 1]), categorical([0, 1, 0, 1])]
    known = CategorySpace().narrow(evidence(rows[0], [True], slip=0))
    model = Factored((known, known), BOTH, by_vote=True)  # chances: (1, 1), (1, ½), (½, 1), (½, ½)
    assert split_scores(model, rows, "product") == pytest.approx([0, 0.5, 0.5, 0.375], abs=1e-9)
    assert split_scores(model, rows, "squared") == pytest.approx([0, 0.5, 0.5, 1], abs=1e-9)
    assert split_scores(model, rows, "greedy") == pytest.approx([0, 0.5, 0.5, 0.75], abs=1e-9)
    assert model.predict(rows).tolist() == [True, False, False, False]


def test_what_an_answer_teaches_a_noisy_process_agrees_with_rejection_sampling():
    rng, fuzz, threshold = np.random.default_rng(0), 1.0, 0.35
    features, means = rng.normal(size=(60, 4)) * rng.uniform(0.1, 0.4, (60, 1)), rng.normal(-0.4, 0.5, 60)
    covariance = features @ features.T
    scores = JointScores(means, covariance.diagonal(), covariance.__getitem__, fuzz)
    chances = ndtr(means + rng.normal(size=(20_000, 4)) @ features.T)
    now, sides = chances.mean(axis=0), (chances, 1 - chances)
    after = [(side.mean(axis=0), side.T @ chances / side.sum(axis=0)[:, None]) for side in sides]
    explained = sum(share * ((then - now) ** 2).sum(axis=1) for share, then in after)
    gained = sum(share * (then - threshold).clip(0).sum(axis=1) for share, then in after)
    assert variance_explained(scores, np.ones(60)) == pytest.approx(explained, rel=0.15)
    assert np.corrcoef(expected_gain(scores, np.ones(60), threshold), gained)[0, 1] > 0.95


def test_thinning_keeps_sums_unbiased():
    rng = np.random.default_rng(0)
    pool, importance, values = (
        Pool(np.arange(200), rng.uniform(1, 3, 200)),
        rng.exponential(size=200) + 0.2,
        rng.random(200),
    )
    sums = [weights @ values[members] for members, weights in (pool.thinned(importance, 30, rng) for _ in range(2000))]
    assert np.mean(sums) == pytest.approx(pool.weights @ values, rel=0.02)


def test_labels_without_reasons_agree_with_enumeration():
    codes, said = np.array([[0, 0, 1, 2], [0, 1, 1, 0]]), np.array([True, False, False, False])
    sets = np.array(list(product([False, True], repeat=5)))
    truths = np.stack([sets[:, codes[0]], sets[:, 3 + codes[1]]], axis=1)
    exact = truths[(truths.all(axis=1) == said).all(axis=1)].mean(axis=0)

    rows, prior = [categorical(column) for column in codes], Factored((CategorySpace(),) * 2, BOTH, by_vote=False)
    answers = Answers(
        np.arange(4), np.where([said, said], 1, np.nan), np.where(said, np.nan, 0), np.zeros((2, 4), bool)
    )
    assert learn(prior, Fit.start(prior, 0.0), answers, rows).model.chances(rows) == pytest.approx(exact, abs=0.02)


def test_a_surprise_starts_the_count_of_checks_again():
    checked, matched = np.array([True, True, False, True, False]), np.ones(5, bool)
    passed = [
        Record(matched, np.array(foreseen), checked, ~matched).checks_passed
        for foreseen in ([1] * 5, [1, 0.05, 1, 1, 0.6])
    ]
    assert passed == [3, 1]


def test_skill_is_the_bayes_factor_against_one_coin():
    matched, foreseen = np.array([True, False, False, True]), np.array([0.8, 0.3, 0.1, 0.6])
    by_laplace = 1 / 2 * 1 / 3 * 2 / 4 * 2 / 5
    assert Record(matched, foreseen, matched, matched).skill == pytest.approx(
        np.log(0.8 * 0.7 * 0.9 * 0.6 / by_laplace)
    )


def test_checks_catch_a_box_that_fits_every_answer_about_a_disc():
    rng, turns = np.random.default_rng(0), np.arange(16) * np.pi / 8
    radii = np.where(np.arange(16) % 4 == 2, 1.45, np.where(np.arange(16) % 4 == 0, 1.05, 0.95))
    told = np.append(radii * np.exp(1j * turns), 0.9 * np.exp(1j * turns[::4]))
    places = np.append(told, rng.uniform(-5, 5, 5_000) + 1j * rng.uniform(-5, 5, 5_000))
    points, in_disc = numeric(places.real, places.imag), np.abs(places) < 1
    box = SimpleNamespace(probability=lambda p: 1.0 * (np.abs(p.columns[:]).max(axis=0) < 1), fuzzy=False, beliefs=told)
    survey = Survey.of(
        Factored((box,), Combine.parse("all", ["A"]), False),
        [points],
        np.arange(len(points)),
        None,
        "product",
        rng,
        False,
    )
    answered = points.take(slice(len(told)))
    assert (box.probability(answered) == in_disc[: len(told)]).all()
    known = Known([answered], [answered], 1.0 * in_disc[None, : len(told)])
    wrong = survey.match != in_disc[survey.pool.positions]
    checks = [aimed(survey, survey.pool.positions >= len(told), known, 5, rng) for _ in range(30)]
    assert wrong.mean() < 0.01
    assert wrong[checks].mean() > 0.3


def test_a_check_goes_to_the_values_that_no_answered_match_has_had():
    rng = np.random.default_rng(0)
    points = numeric(*rng.random((8, 2000)))
    answered = points.take(np.flatnonzero(points.columns[5] < 0.7)[:200])
    everything = SimpleNamespace(probability=lambda p: np.ones(len(p)), fuzzy=False, beliefs=np.ones(200))
    model = Factored((everything,), Combine.parse("all", ["A"]), False)
    survey = Survey.of(model, [points], np.arange(2000), None, "product", rng, False)
    member = aimed(survey, np.ones(2000, bool), Known([answered], [answered], np.ones((1, 200))), 0, rng)
    assert points.columns[5][survey.pool.positions[member]] > 0.85


def test_the_untested_exceptions_are_those_that_enumeration_finds():
    rng = np.random.default_rng(0)
    meets, witnessed = (np.float32(rng.random((rows, 12)) < 0.3) for rows in (200, 4))
    sizes, expected = rng.uniform(1, 3, 200), np.zeros((12, 12), bool)
    for pair in product(range(12), repeat=2):
        expected[pair] = sizes[meets[:, pair].all(axis=1)].sum() >= 36 and not witnessed[:, pair].all(axis=1).any()
    assert 0.1 < expected.mean() < 0.9
    assert ((_untested(meets, sizes, witnessed, 36) > 0) == expected).all()


def test_a_check_goes_to_a_corner_that_no_answer_is_in_though_every_value_has_been_met():
    rng = np.random.default_rng(0)
    points = numeric(*rng.random((2, 2000)))
    in_corner = (points.columns[0] > 0.6) & (points.columns[1] < 0.4)
    answered = points.take(np.flatnonzero(~in_corner)[:200])
    everything = SimpleNamespace(probability=lambda p: np.ones(len(p)), fuzzy=False, beliefs=np.ones(200))
    model = Factored((everything,), Combine.parse("all", ["A"]), False)
    survey = Survey.of(model, [points], np.arange(2000), None, "product", rng, False)
    assert in_corner[aimed(survey, np.ones(2000, bool), Known([answered], [answered], np.ones((1, 200))), 3, rng)]


def test_noise_is_checked_on_fairly_sure_rows_of_each_label_in_proportion_to_their_spread():
    chances, rng = np.array([0.01, 0.1, 0.4, 0.6, 0.9, 0.99]), np.random.default_rng(0)
    space = SimpleNamespace(probability=lambda p: chances[p.columns[0].astype(int)], fuzzy=True, beliefs=chances)
    model = Factored((space,), Combine.parse("all", ["A"]), False)
    survey = Survey.of(model, [numeric(np.arange(6.0))], np.arange(6), None, "product", rng, False)
    checks = [fairly_sure(survey, np.ones(6, bool), turn, rng) for turn in range(4000)]
    assert np.bincount(checks) / 4000 == pytest.approx([1 / 8, 3 / 8, 0, 0, 3 / 8, 1 / 8], abs=0.02)
    assert fairly_sure(survey, np.abs(chances - 0.5) < 0.2, 0, rng) is None
