from itertools import combinations, product
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.special import expit

from vswidget.tasks.pairs.candidates.compared import RecordPairs
from vswidget.tasks.pairs.candidates.partners import Reach, partners
from vswidget.tasks.pairs.candidates.records import plain
from vswidget.tasks.pairs.candidates.vectors import by_rarity, pieces_of, split_lengths
from vswidget.tasks.pairs.model.clustering import clusters_of, pairs_within
from vswidget.tasks.pairs.model.design import best_other
from vswidget.tasks.pairs.model.fitting import Evidence, claims_on, implied_by, logits_of
from vswidget.tasks.pairs.view import differences

NONE = np.zeros(0, int)


def test_the_claims_give_the_marginals_of_a_matching_on_a_tree():
    found, logits = (
        RecordPairs(np.array([0, 0, 1, 1, 2]), np.array([3, 4, 4, 5, 5])),
        np.array([1.0, 2.0, 0.5, -1.0, 1.5]),
    )
    evidence, weights = Evidence(logits[:, None].astype("f4"), NONE, NONE, NONE, found, 6, True), np.ones(3)
    chosen = [np.array(it) for it in product([False, True], repeat=5)]
    matchings = [it for it in chosen if all(len(set(ends[it])) == it.sum() for ends in found)]
    expected = np.average(matchings, axis=0, weights=[np.exp(logits[it].sum()) for it in matchings])
    claims = claims_on(evidence, weights, NONE, NONE > 0)
    assert expit(logits_of(evidence.matrix, claims, weights)) == pytest.approx(expected, abs=1e-5)


def test_the_best_other_is_that_of_a_loop():
    rng = np.random.default_rng(0)
    values, groups = rng.integers(1, 6, 60).astype(float), rng.integers(25, size=60)
    expected = [max(np.delete(values * (groups == groups[n]), n)) for n in range(60)]
    assert best_other(values, groups, 25).tolist() == expected


def test_an_unlimited_search_finds_the_nearest_rows():
    rng = np.random.default_rng(0)
    vectors = split_lengths(by_rarity(pieces_of(["".join(rng.choice(list("abcd "), 30)) for _ in range(80)])))[0]
    left, right = partners(vectors, np.arange(30), np.arange(30, 80), Reach(3, 10**9, 0), lambda count: None)
    expected = 30 + np.argsort(-(vectors[:30] @ vectors[30:].T).toarray())[:, :3]
    assert (left.tolist(), right.tolist()) == (np.repeat(range(30), 3).tolist(), expected.ravel().tolist())


def grouped(chances, same=(), different=()):
    count = max(map(max, chances)) + 1
    compared = SimpleNamespace(count=count, left=range(count), is_one_table=True)
    pairs = SimpleNamespace(
        compared=compared, records=RecordPairs(*np.transpose(list(chances))), beyond=np.zeros(len(chances))
    )
    places = [np.array([list(chances).index(pair) for pair in said], int) for said in (same, different)]
    groups = clusters_of(pairs, np.array(list(chances.values())), 0.5, *places)
    return sorted(np.flatnonzero(groups == group).tolist() for group in set(groups))


def test_one_link_does_not_chain_two_groups_unless_it_is_an_answer():
    chances = dict.fromkeys([*combinations(range(3), 2), *combinations(range(3, 6), 2)], 0.99) | {(2, 3): 0.95}
    assert grouped(chances) == [[0, 1, 2], [3, 4, 5]]
    assert grouped({(0, 1): 0.9, (1, 2): 0.8}) == [[0, 1], [2]]
    assert any({2, 3} <= set(group) for group in grouped(chances, same=[(2, 3)]))
    assert not any({0, 1} <= set(group) for group in grouped(chances, different=[(0, 1)]))


def test_a_group_larger_than_a_list_of_candidates_stays_whole():
    rng = np.random.default_rng(0)
    chances = {tuple(sorted((a, b))): 0.97 for a in range(60) for b in rng.choice(60, 7, replace=False) if a != b}
    assert grouped(chances) == [list(range(60))]


def test_the_pairs_within_groups():
    groups = np.random.default_rng(0).integers(6, size=20)
    expected = {(a, b) for a, b in combinations(range(20), 2) if groups[a] == groups[b]}
    assert set(zip(*pairs_within(groups), strict=True)) == expected


def test_answers_imply_others():
    found = RecordPairs(*np.transpose([(0, 1), (1, 2), (2, 3), (0, 2), (0, 3), (3, 4)]))
    same, different = implied_by(found, 5, np.arange(3), np.array([True, True, False]))
    assert (np.flatnonzero(same).tolist(), np.flatnonzero(different).tolist()) == ([0, 1, 3], [2, 4])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sony PS-LX350H, 3.5”", "sony pslx350h 35"),
        ("MÜLLER  Straße", "muller strasse"),
        ("東京 タワーだ", "東京 タワーだ"),
    ],
)
def test_plain_text(text, expected):
    assert plain(text) == expected


def test_only_what_differs_is_marked():
    pieces = differences("Smith, Jon <b> PS-LX350H", "john smith pslx350h")
    assert "".join(text for text, _ in pieces) == "Smith, Jon <b> PS-LX350H"
    assert [text for text, differs in pieces if differs] == ["<b>"]
    assert [text for text, differs in differences("john smith", "Smith, Jon") if differs] == ["h"]
