import numpy as np
import pytest
from scipy.stats import multivariate_normal

from vswidget.engine.data.axes import NumberAxis
from vswidget.engine.data.points import Points
from vswidget.engine.process import kernel
from vswidget.engine.process.choosing import most_telling, most_typical
from vswidget.engine.process.kernel import NOISE, RowKernel
from vswidget.tasks.classes.model import fitting
from vswidget.tasks.classes.model.fitting import ClassAnswers, fit_classes
from vswidget.tasks.classes.model.forest import Forest, held_out_votes
from vswidget.tasks.classes.model.model import UNKNOWN


def stripes(rows=200, seed=0):
    """Three classes that depend on the first of four columns."""
    x = np.random.default_rng(seed).uniform(0, 3, (4, rows))
    return Points([NumberAxis.measure(column) for column in x], list(x)), x[0].astype(int)


def answers(labels, classes=3, ruled_out=None):
    count = len(labels)
    ruled_out = np.zeros((count, classes), bool) if ruled_out is None else ruled_out
    return ClassAnswers(
        np.arange(count), np.array(labels), ruled_out, np.zeros(count, bool), np.ones(count), np.ones(count, bool)
    )


def test_the_first_step_follows_the_slope_of_the_evidence(monkeypatch):
    points, labels = stripes(30)
    start, targets = RowKernel.untrained(points), np.eye(3)[labels]

    def evidence(logs):
        moved = RowKernel(start.features, start.weights * np.exp(logs), 1.0)
        gram, centred = moved(points, points).astype(float) + NOISE * np.eye(30), targets - 1 / 3
        amplitude = np.sum(centred * np.linalg.solve(gram, centred)) / 60
        return 2 * multivariate_normal(cov=amplitude * gram).logpdf(np.zeros(30)) / np.sqrt(2)

    slopes = np.array([(evidence(step) - evidence(-step)) / 0.1 for step in 0.05 * np.eye(4)])
    monkeypatch.setattr(kernel, "STEPS", 1)
    moved = np.log(start.trained(points, targets - 1 / 3, 2).weights / start.weights)
    assert moved == pytest.approx(kernel.RATE / 2 * slopes / np.sqrt(slopes**2 + 1), abs=0.01)


def test_the_column_that_matters_gets_the_weight():
    points, labels = stripes()
    weights = fit_classes(points, answers(labels[:40]), 0).model.kernel.weights
    assert weights[0] > 5 * weights[1:].max()


def test_held_out_chances_are_those_of_a_fit_without_the_row(monkeypatch):
    monkeypatch.setattr(fitting, "blended", lambda scores, *others: scores)
    points, labels = stripes()
    fit = fit_classes(points, answers(labels[:20]), 0)
    gram = fit.model.kernel(fit.model.anchors, fit.model.anchors).astype(float)
    for row in range(20):
        rest = np.delete(np.arange(20), row)
        scores = gram[row, rest] @ np.linalg.solve(
            gram[np.ix_(rest, rest)] + NOISE * np.eye(19), np.eye(3)[labels[rest]]
        )
        odds = np.exp(fit.model.sharpness * scores)
        assert fit.held_out[row] == pytest.approx(odds / odds.sum(), abs=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_the_forest_agrees_with_walking_each_tree_and_recalls_its_rows(seed):
    rng = np.random.default_rng(seed)
    x, labels, others = rng.random((40, 3), np.float32), 2 * rng.integers(0, 3, 40), rng.random((10, 3), np.float32)
    forest = Forest.grow(x, labels, np.ones(3), rng)
    assert np.array_equal(forest.votes(x, 5), np.eye(5)[labels])
    expected = np.zeros((10, 5))
    for row, root in np.ndindex(10, forest.trees):
        node = root
        while forest.left[node] != node:
            node = forest.left[node] + (others[row, forest.feature[node]] > forest.cut[node])
        expected[row, forest.label[node]] += 1 / forest.trees
    assert forest.votes(others, 5) == pytest.approx(expected)


def test_a_held_out_vote_owes_nothing_to_the_rows_own_label():
    rng = np.random.default_rng(0)
    x = rng.random((400, 3), np.float32)
    noise, bands = rng.integers(0, 2, 400), (3 * x[:, 0]).astype(int)
    assert held_out_votes(x, noise, 2, np.ones(3), rng)[np.arange(400), noise].mean() == pytest.approx(0.5, abs=0.05)
    assert held_out_votes(x, bands, 3, np.ones(3), rng)[np.arange(400), bands].mean() > 0.95


def test_answers_close_to_a_sharp_cut_do_not_put_the_other_rows_in_doubt():
    points, labels = stripes(3000)
    gaps = np.abs(points.columns[0][:, None] - [1, 2]).min(axis=1)
    rows = np.union1d(np.arange(15), np.argsort(gaps)[:60])
    fit = fit_classes(points.take(rows), answers(labels[rows]), 0)
    predicted, chances = fit.model.likeliest(points)
    assert chances.mean() == pytest.approx(np.mean(predicted == labels), abs=0.08)


def test_equal_rows_of_different_classes_share_the_vote():
    forest = Forest.grow(np.zeros((4, 1), np.float32), np.array([0, 1, 0, 1]), np.ones(1), np.random.default_rng(0))
    assert forest.votes(np.zeros((1, 1), np.float32), 2).min() > 0.2


def test_a_fit_depends_only_on_the_answers():
    points, labels = stripes()
    fit = None
    for count in range(30, 36):
        fit = fit_classes(points, answers(labels[:count]), 0, fit)
    cold = fit_classes(points, answers(labels[:35]), 0)
    assert np.array_equal(fit.model.probabilities(points), cold.model.probabilities(points))


def test_ruling_a_class_out_lowers_its_chance():
    points, labels = stripes()
    before = fit_classes(points, answers(labels[:8]), 0).model.probabilities(points)[8]
    ruled_out = np.zeros((9, 3), bool)
    ruled_out[8, before.argmax()] = True
    after = fit_classes(points, answers([*labels[:8], UNKNOWN], ruled_out=ruled_out), 0).model.probabilities(points)[8]
    assert after[before.argmax()] < before.max() - 0.1


def test_past_the_most_anchors_a_small_class_is_still_learned(monkeypatch):
    monkeypatch.setattr(fitting, "MAX_ANCHORS", 40)
    points, labels = stripes()
    labels = np.where(points.columns[0] > 2.9, 1, 0)
    fit = fit_classes(points, answers(labels, 2), 0)
    assert len(fit.model.anchors) == 40
    assert np.array_equal(fit.model.likeliest(points)[0], labels)


def test_the_typical_row_brings_the_pool_nearest():
    pool, visited = stripes(40)[0], stripes(40)[0].take(np.arange(3))
    costs = [pool.squared_distances(visited.join(pool.take([row])), "even").min(axis=1).sum() for row in range(40)]
    assert most_typical(pool, visited) == np.argmin(costs)


def test_the_telling_row_is_near_a_border_and_another_once_that_is_passed_over():
    points, labels = stripes(600)
    fit = fit_classes(points, answers(labels[:60]), 0)
    doubts = np.exp(-6 * np.diff(np.sort(fit.model.scores(points))[:, -2:])[:, 0])
    known = points, doubts, fit.model.kernel, fit.model.anchors, fit.inverse
    first = most_telling(*known, points.take([]))
    second = most_telling(*known, points.take([first] * 20))
    assert points.columns[0][[first, second]].round().tolist() in ([1, 2], [2, 1])
    assert points.columns[0][[first, second]] == pytest.approx(points.columns[0][[first, second]].round(), abs=0.15)


def test_a_few_right_guesses_among_many_new_classes_do_not_make_the_model_sure():
    labels, scores = np.array([*np.arange(20) // 2, *range(10, 90)]), np.zeros((100, 90))
    scores[np.arange(20), labels[:20]] = 0.2
    assert fitting._sharpness(scores, labels, np.bincount(labels)) < 1.5 * fitting.SHARPNESS
    assert fitting._sharpness(scores[:20], labels[:20], np.bincount(labels[:20])) > 2 * fitting.SHARPNESS
