"""The stop of a search for every match."""

from itertools import combinations

import numpy as np
import pytest

from vswidget.engine.recall import ALPHA, Trail, may_miss


@pytest.mark.parametrize("ranked", [[], [0, 3], [1, 2, 5]])
def test_the_bet_on_the_true_number_is_fair_whatever_is_read_in_between(ranked):
    """Over every order of 3 matches among 12 rows, of which 7 are read and some of those not at random."""
    sampled, stakes = ~np.isin(np.arange(7), ranked), []
    for places in combinations(range(12), 3):
        matched = np.isin(np.arange(12), places)
        stakes.append(Trail(matched[:7], sampled, 5).stakes(int(matched[7:].sum()))[-1])
    assert np.mean(stakes) == pytest.approx(1, abs=1e-9)


def test_the_bound_is_the_most_that_is_not_ruled_out():
    rng = np.random.default_rng(0)
    trail = Trail(rng.random(300) < 0.02, rng.random(300) < 0.7, 400)
    assert trail.most_missed() == max(missed for missed in range(402) if not trail.rules_out(missed)) < 40


def test_without_a_random_row_every_unread_one_may_match():
    assert Trail(np.arange(500) < 50, np.zeros(500, bool), 200).most_missed() == 200


def test_a_ranking_that_hides_just_too_many_matches_seldom_stops_early():
    rng, early = np.random.default_rng(0), 0
    hidden = may_miss(80, 0.8) + 1
    for _ in range(400):
        rest = rng.permutation(1000) < hidden
        read = int(rest.argmax())  # the next match would meet the recall
        trail = Trail(np.append(np.ones(80, bool), rest[:read]), np.arange(80 + read) >= 80, 1000 - read)
        early += trail.rules_out(hidden)
    assert 0 < early <= ALPHA * 400
