"""The family for real labels, and the threshold that goes with it."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from cases import categorical, evidence, numeric, one_by_one, side_by_side

from vswidget.engine.scores import Tradeoff
from vswidget.engine.spaces.additive.space import AdditiveBasis, additive_space
from vswidget.engine.spaces.families import default_space
from vswidget.engine.spaces.smooth.space import SmoothSpace

_rng = np.random.default_rng(0)
VALUES = _rng.standard_normal((5, 1_500))
TABLE = side_by_side(numeric(*VALUES), categorical(_rng.integers(3, size=1_500)))
NOISY = VALUES[0] + VALUES[1] + 0.8 * _rng.standard_normal(1_500) > 1


def test_the_slopes_are_those_of_the_evidence(monkeypatch):
    monkeypatch.setattr("vswidget.engine.spaces.smooth.propagation.TOLERANCE", 1e-7)
    given, start = evidence(TABLE, NOISY[:30], slip=0), additive_space(TABLE)
    kernel = start.basis.kernel

    def volume(steps, fuzz):
        moved = replace(start, basis=AdditiveBasis(kernel.moved(steps)), fuzz=start.fuzz + fuzz)
        return SmoothSpace.narrow(moved, given).log_volume

    in_weights, in_noise = kernel.slopes(kernel.embed(given.points), SmoothSpace.narrow(start, given).posterior.sites)
    assert in_weights == pytest.approx([(volume(h, 0) - volume(-h, 0)) / 0.02 for h in 0.01 * np.eye(6)], abs=0.01)
    assert in_noise == pytest.approx((volume(0, 0.01) - volume(0, -0.01)) / 0.02, abs=0.02)


def test_it_weighs_the_columns_that_matter_and_is_calibrated():
    space = one_by_one(additive_space(TABLE), evidence(TABLE, NOISY[:100], slip=0.002))
    weights = space.basis.kernel.log_weights
    assert weights[:2].mean() > weights[2:].mean() + 0.5
    chances = space.probability(TABLE)
    assert chances == pytest.approx(SmoothSpace.probability(space, TABLE), abs=1e-9)
    gaps = np.bincount((5 * chances[100:]).astype(int), (chances - NOISY)[100:])
    assert np.abs(gaps).sum() / 1_400 < 0.06


@pytest.mark.parametrize(("labels", "fuzzy"), [(NOISY, True), ((VALUES[0] > 0) & (VALUES[3] < 0.5), False)])
def test_the_evidence_tells_noise_from_a_formula(labels, fuzzy):
    assert default_space(TABLE, 0).narrow(evidence(TABLE, labels[:80], slip=0.002)).fuzzy == fuzzy


def test_a_wide_table_is_scored_alike_whether_or_not_it_is_remembered():
    values = np.random.default_rng(0).standard_normal((300, 1)) * np.random.default_rng(1).standard_normal(200)
    values += np.random.default_rng(2).standard_normal((300, 200))
    table, labels = numeric(*values), values[0] + values[1] * np.sign(np.corrcoef(values[:2])[0, 1]) > 0
    space = additive_space(table).narrow(evidence(table, labels[:40]))
    some = table.take(np.arange(200) >= 40).take(slice(10, None))
    assert space.probability(some) == pytest.approx(
        space.probability(replace(some, _origin=None, _derived={})), abs=1e-5
    )
    assert np.array_equal(some.columns[7], values[7, 50:])
    assert np.mean((space.probability(some) > 0.5) == labels[50:]) > 0.6


@pytest.mark.parametrize("seed", range(5))
def test_no_set_of_rows_has_a_better_expected_f_than_the_threshold_gives(seed):
    chances, labeled = np.random.default_rng(seed).beta(0.5, 1.5, 9), seed % 3
    sets = np.array(list(product([0, 1], repeat=9)))
    best = np.max(2 * (labeled + sets @ chances) / (2 * labeled + sets.sum(axis=1) + chances.sum()))
    kept = chances > Tradeoff.of(chances, 1, labeled).best
    assert 2 * (labeled + kept @ chances) / (2 * labeled + kept.sum() + chances.sum()) == pytest.approx(best)
