import numpy as np
import pytest

from vswidget.tasks.classes.audit import ClassSample
from vswidget.tasks.classes.model.model import UNKNOWN

RNG = np.random.default_rng(0)
TRUTH = RNG.choice(3, 300, p=[0.7, 0.27, 0.03])
PREDICTED = np.where((RNG.random(300) < 0.8) | (np.arange(300) < 30), TRUTH, RNG.choice(3, 300, p=[0.6, 0.37, 0.03]))
RIGHT = PREDICTED == TRUTH
EXACT = [RIGHT.mean(), RIGHT[PREDICTED == 1].mean(), RIGHT[PREDICTED == 2].mean(), RIGHT[TRUTH == 1].mean()]


def draw(count, seed=0):
    return ClassSample.draw(PREDICTED, np.arange(30), 3, count, np.random.default_rng(seed))


def estimates(drawn, truth=TRUTH, answers=None):
    sample, said = drawn[1], truth[drawn[0][:answers]]
    return [sample.accuracy(said), sample.precision(1, said), sample.precision(2, said), sample.recall(1, said)]


def test_the_intervals_cover_the_truth_and_the_accuracy_is_unbiased():
    found = np.array([estimates(draw(40, seed)) for seed in range(60)])
    assert (((found[..., 1] <= EXACT) & (found[..., 2] >= EXACT)).mean(axis=0) >= 0.85).all()
    assert found[:, 0, 0].mean() == pytest.approx(EXACT[0], abs=0.02)


def test_an_audit_of_every_row_finds_the_exact_figures():
    assert [estimate.value for estimate in estimates(draw(1000))] == pytest.approx(EXACT)


def test_a_small_class_is_checked_and_a_longer_plan_changes_nothing():
    assert np.bincount(PREDICTED[draw(40)[0]]).min() >= 5
    assert estimates(draw(1000), answers=40) == estimates(draw(40))


def test_unsure_labels_only_widen_the_intervals():
    unsure = np.where(np.arange(300) % 4, TRUTH, UNKNOWN)
    for wide, narrow in zip(estimates(draw(60), unsure), estimates(draw(60)), strict=True):
        assert wide.low <= narrow.low
        assert wide.high >= narrow.high
