"""The sampler of whole rules, against independent answers."""

from itertools import combinations, product
from math import comb

import numpy as np
import pytest
from cases import categorical, evidence, numeric, one_by_one, side_by_side
from scipy.special import betaln

from vswidget.engine.spaces.rules import gibbs, space
from vswidget.engine.spaces.rules.conditions import Conditions
from vswidget.engine.spaces.rules.prior import RulePrior
from vswidget.engine.spaces.rules.space import RuleSpace


def mixed_table(rows, columns=3, seed=0):
    rng = np.random.default_rng(seed)
    return side_by_side(numeric(*rng.uniform(0, 100, (columns, rows))), categorical(rng.integers(4, size=rows)))


def rules_from_the_prior(conditions, count, rng):
    """Rules by rows, and the weight of each: forms are drawn evenly, and weighted by the prior as it is defined."""
    forms = len(conditions.weights)

    def conjunction(slots, weights, filled):
        used = rng.permuted(np.tile(np.arange(forms), (count, 1)), axis=1)[:, :slots]
        is_filled = np.arange(slots) < filled[:, None]
        listed = rng.random((count * slots, conditions.chances.shape[1])) < conditions.chances[0]
        passes = conditions.passes(np.where(is_filled, used, -1).ravel(), rng.random(count * slots), listed)
        weight = np.where(is_filled, weights[used] * (forms - np.arange(slots)), 1).prod(axis=1)
        for a, b in combinations(range(slots), 2):
            is_range = is_filled[:, b] & (used[:, a] ^ 1 == used[:, b]) & (used[:, a] < conditions.cut_forms)
            weight *= np.where(is_range, 1 + gibbs.RANGE * conditions.columns, 1)
        return passes.reshape(count, slots, -1), weight

    most = min(gibbs.MAIN, forms)
    filled, longer = rng.integers(most + 1, size=count), rng.integers(4, size=count)
    main, weight = conjunction(most, conditions.anchored_weights, filled)
    weight *= np.exp(betaln(gibbs.FILLED + filled, gibbs.UNFILLED + gibbs.MAIN - filled))
    weight *= np.array([comb(gibbs.MAIN, k) for k in range(most + 1)])[filled]
    alternative, own = conjunction(3, conditions.weights, longer)
    weight *= own * np.array([1, gibbs.OR, 2 * gibbs.OR * gibbs.LONGER_OR, gibbs.OR * gibbs.LONGER_OR**2])[longer]
    waived = (rng.random((count, most, 1)) < gibbs.WAIVED) & (alternative.all(axis=1) & (longer > 0)[:, None])[:, None]
    return (main | waived).all(axis=1), weight


@pytest.mark.parametrize("heard", [128, 4])
def test_probabilities_and_volume_agree_with_importance_sampling(monkeypatch, heard):
    monkeypatch.setattr(space, "CHAINS", 3000)
    monkeypatch.setattr(space, "HEARD", heard)
    monkeypatch.setattr(space, "LOG_HASTE", -30.0)
    monkeypatch.setattr("vswidget.engine.spaces.rules.conditions.FAILED_YESES", (9, 0))
    table = mixed_table(300, columns=2)
    points, prior = table.take(slice(20)), RulePrior.measure(table)
    given = evidence(points, np.array([1, 0, 1, 0, 0, 1], bool), slip=0.03)
    truths, weights = rules_from_the_prior(
        Conditions(prior, points, 0, np.arange(2), []), 150_000, np.random.default_rng(0)
    )
    likelihoods = np.where(truths[:, :6], given.if_yes, given.if_no)
    weights *= np.where(truths[:, 0], 1, np.exp(space.LOG_HELD))
    posterior = weights * likelihoods.prod(axis=1)
    fitted = one_by_one(RuleSpace(prior, 0), given)
    assert np.abs(fitted.probability(points) - posterior @ truths / posterior.sum()).max() < 0.07
    assert fitted.log_gain == pytest.approx(np.log(posterior.sum() / (weights @ likelihoods[:, 0])), abs=0.25)


@pytest.mark.parametrize("seed", range(3))
def test_a_few_noes_cast_no_doubt_on_the_first_match(seed):
    table = mixed_table(1000, columns=20, seed=seed)
    nearest = np.argsort(table.squared_distances(table.take(slice(1)), "even")[:, 0])
    given = evidence(table.take(nearest), np.arange(6) == 0, slip=0.002)
    assert one_by_one(RuleSpace(RulePrior.measure(table), seed), given).beliefs[0] > 0.9


def learned(table, truth, answers):
    """F on the table after asking for so many rows that split the rules most evenly."""
    rows, fitted = [int(truth.argmax())], RuleSpace(RulePrior.measure(table), 0)
    for _ in range(answers):
        fitted = fitted.narrow(evidence(table.take(np.array(rows)), truth[rows], slip=0.002))
        doubts = np.abs((chances := fitted.probability(table)) - 0.6)
        doubts[rows] = 1
        rows.append(int(doubts.argmin()))
    return 2 * np.sum((chances > 0.5) & truth) / (np.sum(chances > 0.5) + truth.sum())


def test_it_learns_an_or_a_range_and_a_set():
    table = mixed_table(1000)
    a, b, c, kind = table.columns
    truth, fitted = ((a > 70) | (b < 20)) & (c > 20) & (c < 80) & (kind != 2), RuleSpace(RulePrior.measure(table), 0)
    for count in range(10, 201, 10):
        fitted = fitted.narrow(evidence(table, truth[:count], slip=0.002))
    assert np.mean((fitted.probability(table) > 0.5) != truth) < 0.02


def test_it_finds_two_columns_among_more_than_it_weighs_at_once():
    table = mixed_table(500, columns=3 * space.SCREENED)
    assert learned(table, (table.columns[7] > 60) & (table.columns[150] < 40), 50) > 0.97


def test_scoring_new_rows_agrees_with_the_chains_at_gaps_ties_and_infinities():
    values = np.array(list(product([np.nan, -np.inf, 0, 0.3, 1e300, np.inf], [1, 2, 3]))).T
    table = side_by_side(numeric(*values), categorical(np.arange(18) % 5))
    fitted = RuleSpace(RulePrior.measure(table), 0).narrow(evidence(table, (values[0] >= 0.3) | (values[1] == 1), 0.05))
    assert np.array_equal(fitted.probability(table), fitted.beliefs)


def test_a_set_may_hold_a_rare_value_that_no_answer_has_had():
    points = categorical(np.append(np.arange(2000) % 40, np.arange(40, 80).repeat(5)))
    rules = RuleSpace(RulePrior.measure(points), 0).narrow(evidence(points.take(np.arange(8)), np.arange(8) < 1))
    listing = rules.rules.listed[rules.rules.forms == 0]
    assert listing[:, :-1][:, rules.rules.values[0] >= 40].any()
