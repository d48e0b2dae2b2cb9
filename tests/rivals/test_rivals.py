import json
from itertools import combinations, product

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.datasets import make_blobs

from benchmarks.rivals.dsm import DSM, FactorizedDSM
from benchmarks.rivals.gen import Gen, discrepancies, uncertainties
from benchmarks.rivals.hierarchical import HierarchicalSampling
from benchmarks.rivals.kqbc import KQBC, disputed
from benchmarks.rivals.polytope import deduce
from benchmarks.tasks import load_tasks

TABLE = """
import numpy as np, pandas as pd
def shop():
    rng = np.random.default_rng(0)
    return pd.DataFrame(rng.uniform(-1, 1, (1500, 3)), columns=list("abc")).assign(kind=rng.choice(list("xyz"), 1500))
"""
DISC = {"columns": ["a", "b"], "truth": "a**2 + b**2 < 0.5"}
ENDS = {"columns": ["c"], "truth": "c < -0.3 or c > 0.4"}
KINDS = {"columns": ["kind"], "truth": "kind != 'y'"}
DISCS = {"columns": ["a", "b"], "truth": "(a**2 - 0.4)**2 + b**2 < 0.08"}


@pytest.fixture
def task(tmp_path):
    def make(*questions):
        (tmp_path / "simulated.py").write_text(TABLE)
        spec = {"name": "shop", "table": "shop", "marks": [30], "questions": questions}
        (tmp_path / "tasks.json").write_text(json.dumps([spec]))
        return load_tasks(tmp_path / "tasks.json")[0]

    return make


def after(learner, answers):
    for _ in range(answers):
        learner.step()
    assert len(set(learner.labeled)) == answers + 2
    return learner


def in_hull(point, points):
    """By linear programming."""
    weights = linprog(np.zeros(len(points)), A_eq=np.vstack([points.T, np.ones(len(points))]), b_eq=[*point, 1])
    return weights.success


@pytest.mark.parametrize(("dimension", "count"), [(1, 3), (2, 1), (2, 2), (2, 5), (3, 3), (3, 6)])
def test_the_polytopes_agree_with_linear_programming(dimension, count):
    rng = np.random.default_rng([dimension, count])
    inside = rng.integers(-1, 2, (count, dimension)).astype(float)  # a lattice, for points on edges and rays
    outside = rng.choice([-2.0, 2.0], (2, dimension))
    points = np.vstack([rng.integers(-4, 5, (12, dimension)), inside.mean(axis=0), 2 * outside - inside[0]])
    expected = [
        1 if in_hull(point, inside) else -any(in_hull(other, np.vstack([inside, point])) for other in outside)
        for point in points
    ]
    assert deduce(inside, outside, points).tolist() == expected


@pytest.mark.parametrize(("model", "questions"), [(DSM, [DISC]), (FactorizedDSM, [DISC, ENDS, KINDS])])
def test_dsm_deduces_most_rows_and_none_wrongly(task, model, questions):
    task = task(*questions)
    learner = after(model(task, 0), 30)
    known = learner.labels != 0
    assert known.mean() > 0.5
    assert known[learner.deduced].all()
    assert ((learner.labels > 0) == task.labels)[known].all()
    assert (learner.predict(np.arange(1500)) == task.labels)[known].all()


def test_dsm_deduces_nothing_where_neither_side_is_convex(task):
    assert np.count_nonzero(after(DSM(task(DISCS), 0), 10).labels) == 12


def test_kqbc_asks_as_often_as_two_hypotheses_disagree():
    for yes in (0, 1, 3, 6):
        exact = np.mean([a != b for a, b in combinations(np.arange(6) < yes, 2)])
        assert disputed(np.full(20_000, yes / 6), 6, np.random.default_rng(0)).mean() == pytest.approx(exact, abs=0.01)


def test_kqbc_asks_disputed_rows_and_finds_a_threshold(task):
    task = task({"columns": ["a"], "truth": "a > 0.3"})
    learner = KQBC(task, 0)
    for _ in range(6):
        shares = learner.model.probability(learner._points(np.arange(1500)))
        learner.step()
        assert 0 < shares[learner.labeled[-1]] < 1
    assert (learner.predict(np.arange(1500)) == task.labels).mean() > 0.95


def taught(learner, y, answers, start=()):
    asked = list(start)
    for number in range(answers):
        asked += [learner.ask()] if number >= len(start) else []
        learner.tell(asked[number], y[asked[number]])
    assert len(set(asked)) == answers
    return asked


@pytest.mark.parametrize("seed", range(5))
def test_hierarchical_sampling_keeps_the_best_of_all_prunings(seed):
    x, y = make_blobs(24, centers=3, cluster_std=2.5, random_state=seed)
    tree = HierarchicalSampling(x, 3, np.random.default_rng(seed))

    def prunings(node):
        splits = node in tree.children and tree.admissible[node].any()
        return [[node], *(a + b for a, b in (product(*map(prunings, tree.children[node])) if splits else ()))]

    for _ in range(20):
        row = tree.ask()
        cluster = next(node for node in tree.pruning if row in tree.rows[node])
        tree.tell(row, y[row])
        kept = [node for node in tree.pruning if tree.rows[node][0] in tree.rows[cluster]]
        best = min(sum(map(tree.error_whole, nodes)) for nodes in prunings(cluster))
        assert sum(map(tree.error_whole, kept)) == pytest.approx(best)
        assert sorted(np.concatenate([tree.rows[node] for node in tree.pruning])) == list(range(24))


def test_hierarchical_sampling_labels_separate_clusters_from_a_few_rows():
    x, y = make_blobs(400, centers=[[0, 0], [20, 0], [0, 20], [20, 20]], random_state=0)
    tree = HierarchicalSampling(x, 2, np.random.default_rng(0))
    taught(tree, y % 2, 50)
    assert tree.predict().tolist() == (y % 2).tolist()


def test_gens_discrepancy_is_the_distance_between_the_two_means():
    embedded, labeled = np.random.default_rng(0).standard_normal((12, 4)), np.arange(12) % 3 == 0
    moved = [labeled | (np.arange(12) == row) for row in np.flatnonzero(~labeled)]
    distances = [np.sum((embedded[side].mean(axis=0) - embedded[~side].mean(axis=0)) ** 2) for side in moved]
    assert np.corrcoef(discrepancies(embedded @ embedded.T, labeled), distances)[0, 1] == pytest.approx(1)


def test_gens_uncertainty_has_its_closed_form():
    chances = np.array([[0.5, 0.3, 0.2], [0.1, 0.8, 0.1], [0.4, 0.2, 0.4]])
    assert uncertainties(chances, np.array([0])) == pytest.approx([0.2, 0.7 * np.exp(0.42), 0])


def test_gen_asks_nearer_the_boundary_the_more_uncertainty_weighs():
    x = np.linspace(-1, 1, 200)[:, None]
    gaps = [np.abs(x[taught(Gen(x, beta), (x[:, 0] > 0.3) * 1, 12, [0, 199])[2:]] - 0.3).mean() for beta in (0, 100)]
    assert gaps[1] < gaps[0] / 2
