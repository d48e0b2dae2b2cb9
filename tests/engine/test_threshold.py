"""Where the probabilities are cut."""

from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pytest
from cases import numeric

from vswidget.engine.factvs import Factored
from vswidget.engine.scores import Tradeoff, precision_recall_f
from vswidget.engine.spaces.union import Member, UnionSpace
from vswidget.engine.threshold import best_threshold, expected_f

TABLE = numeric(np.arange(3000))
ONE_QUESTION = SimpleNamespace(required=[(0, True)], probability=lambda chances: chances[0])


@dataclass
class Listed:
    """A family whose hypotheses are equally likely lines, each with a value for every row."""

    lines: np.ndarray
    fuzzy: bool
    log_volume = 0.0

    def probability(self, points):
        return self.lines[:, points.columns[0].astype(int)].mean(axis=0)

    def draw(self, points, count, rng):
        return rng.choice(self.lines[:, points.columns[0].astype(int)], count) - 0.5


def first_rows(*counts):
    return Listed((np.arange(len(TABLE)) < np.array(counts)[:, None]).astype(float), fuzzy=False)


def cut(*weighted):
    space = UnionSpace(tuple(Member(np.log(weight), family) for weight, family in weighted))
    chances = space.probability(TABLE)
    model = Factored((space,), ONE_QUESTION, by_vote=False)
    return chances, best_threshold(model, [TABLE], np.arange(len(TABLE)), chances, 1.0, 1)


NOISE = Listed(np.linspace(0.3, 0.05, len(TABLE))[None], fuzzy=True)


def test_expected_f_is_the_mean_of_the_scores():
    truths, predictions = np.random.default_rng(0).random((2, 5, 30)) < 0.4
    scores = [[precision_recall_f(np.append(a, True), np.append(b, True))[2] for b in truths] for a in predictions]
    assert expected_f(truths.astype(float), np.ones(30), predictions, 1) == pytest.approx(np.mean(scores, axis=1))


def test_expected_f_needs_no_labeled_match():
    lines = np.array([[False, False], [True, False], [True, True]])
    scores = [[precision_recall_f(a, b)[2] for b in lines] for a in lines]
    assert expected_f(lines.astype(float), np.ones(2), lines, 0) == pytest.approx(np.mean(scores, axis=1))


def test_noise_alone_is_cut_as_independent_rows_are():
    chances, threshold = cut((1, NOISE))
    assert threshold == Tradeoff.of(chances, 1, 1).best < 0.2


def test_a_small_rule_is_not_drowned_by_a_noisy_family_of_more_weight():
    chances, threshold = cut((0.4, first_rows(12, 15, 18)), (0.6, NOISE))
    assert 12 <= np.sum(chances > threshold) <= 18
    assert np.sum(chances > Tradeoff.of(chances, 1, 1).best) > 1000


def test_a_rule_of_little_weight_does_not_hold_back_the_noisy_family():
    chances, threshold = cut((0.02, first_rows(12, 15, 18)), (0.98, NOISE))
    assert np.sum(chances > threshold) > 1000


def test_a_settled_boundary_is_cut_at_a_half():
    assert cut((1, first_rows(500, 510, 520, 530)))[1] == 0.5
