import numpy as np
import pytest
from cases import by_rejection, evidence, numeric, one_by_one

from vswidget.engine.data.kernels import Polynomial, Radial
from vswidget.engine.data.points import Points
from vswidget.engine.optvs.cone import KernelSpace, Sampler
from vswidget.engine.optvs.ellipsoid import Ellipsoid
from vswidget.engine.optvs.grid import MIN_ROWS
from vswidget.engine.optvs.hit_and_run import hit_and_run
from vswidget.engine.optvs.rounding import round_by_barrier, round_by_cuts, threshold

KERNELS = [Radial(0.5, "standard"), Polynomial(1, "standard"), Polynomial(0.5, "standard", 1, 2)]


def on_sphere(count, dimension, rng):
    directions = rng.standard_normal((count, dimension))
    return directions / np.linalg.norm(directions, axis=1, keepdims=True)


def in_ball(count, dimension, rng):
    return on_sphere(count, dimension, rng) * rng.random((count, 1)) ** (1 / dimension)


def radii(ellipsoid, points):
    return np.linalg.norm(np.linalg.solve(ellipsoid.axes.T, (points - ellipsoid.centre).T), axis=0)


@pytest.mark.parametrize(("kernel", "narrow"), [(KERNELS[0], one_by_one), *((k, KernelSpace.narrow) for k in KERNELS)])
def test_cut_probabilities_agree_with_rejection_sampling(kernel, narrow):
    rng = np.random.default_rng(0)
    points = numeric(*rng.standard_normal((2, 12)))
    given = evidence(points, points.columns[0][:5] > 0, slip=0)
    truths = rng.multivariate_normal(np.zeros(12), 1 + kernel(points, points), 400_000, method="eigh") > 0
    log_volume, chances = by_rejection(truths, given)
    space = narrow(KernelSpace(kernel, Sampler(1200, 100, 25), 0), given)
    assert np.abs(space.probability(points) - chances).max() < 0.08
    assert space.log_volume == pytest.approx(log_volume, abs=0.3)


def test_a_drawn_hypothesis_is_one_function():
    points = numeric([-2, 2, 0, 0.001, 5])
    space = KernelSpace(Radial(1, "standard"), Sampler(), 0).narrow(evidence(points, [True, False]))
    draws = space.draw(points, 16, np.random.default_rng(0))
    assert (draws[:, 0] > 0).all()
    assert (draws[:, 1] < 0).all()
    assert draws[:, 2] == pytest.approx(draws[:, 3], abs=0.01)


@pytest.mark.parametrize("seed", range(8))
def test_a_cut_keeps_what_it_should_in_less_volume(seed):
    rng = np.random.default_rng(seed)
    ellipsoid = Ellipsoid.ball(4)
    for _ in range(5):
        normal, points = rng.standard_normal(4), ellipsoid.centre + on_sphere(4000, 4, rng) @ ellipsoid.axes
        bound = np.quantile(points @ normal, rng.uniform(0.1, 0.6))
        smaller = ellipsoid.cut(normal, bound)[0]
        assert 0.97 < radii(smaller, points[points @ normal <= bound]).max() <= 1 + 1e-9
        assert smaller.diagonal.prod() < ellipsoid.diagonal.prod()
        ellipsoid = smaller


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("method", ["cuts", "cached", "barrier"])
def test_the_rounding_sandwiches_the_version_space(seed, method):
    rng = np.random.default_rng(seed)
    inside, walls = 0.5 * on_sphere(1, 5, rng)[0], rng.standard_normal((6, 5))
    walls[:3, -1] = 0
    walls *= np.sign(walls @ inside)[:, None]
    if method == "barrier":
        ellipsoid = round_by_barrier(walls, inside)
    else:
        earlier = round_by_cuts(walls[:3, :-1], Ellipsoid.ball(4), 10_000).extended()
        ellipsoid = round_by_cuts(walls, earlier if method == "cached" else Ellipsoid.ball(5), 10_000)
    ball = in_ball(200_000, 5, rng)
    assert radii(ellipsoid, ball[(ball @ walls.T >= 0).all(axis=1)]).max() <= 1
    shrunk = ellipsoid.centre + threshold(5) * on_sphere(20_000, 5, rng) @ ellipsoid.axes
    assert (shrunk @ walls.T).min() >= 0
    assert np.linalg.norm(shrunk, axis=1).max() <= 1


def test_hit_and_run_is_uniform_on_an_octant():
    walls = np.eye(3)
    samples = hit_and_run(walls, round_by_cuts(walls, Ellipsoid.ball(3), 1000), 3000, 50, 5, np.random.default_rng(0))
    assert samples.mean(axis=0) == pytest.approx([3 / 8] * 3, abs=0.02)
    assert (samples**2).sum(axis=1).mean() == pytest.approx(3 / 5, abs=0.02)


@pytest.mark.parametrize("answers", [0, 1, 7])
def test_the_chain_takes_the_steps_that_the_paper_describes(answers):
    rng = np.random.default_rng(answers)
    inside, walls = 0.5 * on_sphere(1, 6, rng)[0], rng.standard_normal((answers, 6))
    walls *= np.sign(walls @ inside)[:, None]
    rounding = round_by_barrier(walls, inside)

    point, expected, rng = rounding.centre, [], np.random.default_rng(0)
    for steps in (30, 10, 10):
        for direction, share in zip(rng.standard_normal((steps, 6)) @ rounding.axes, rng.random(steps), strict=True):
            low, high = np.sort(np.roots([direction @ direction, 2 * point @ direction, point @ point - 1]))
            crossings = -(walls @ point) / (walls @ direction)
            low, high = crossings[crossings < 0].max(initial=low), crossings[crossings > 0].min(initial=high)
            point = point + (low + share * (high - low)) * direction
        expected.append(point)
    assert hit_and_run(walls, rounding, 3, 30, 10, np.random.default_rng(0)) == pytest.approx(np.array(expected))


@pytest.mark.parametrize(("columns", "gamma"), [(1, 1), (1, 60), (2, 0.5), (2, 0.01), (2, 8)])
@pytest.mark.parametrize("draw", [lambda rng, size: rng.random(size), lambda rng, size: rng.standard_t(2, size)])
def test_the_grid_changes_no_vote(columns, gamma, draw):
    values = draw(np.random.default_rng(0), (columns, 6000))
    points = numeric(*values)
    given = evidence(points, (np.abs(values[:, :40] - 0.5) < 0.3).all(axis=0), slip=0)
    space = KernelSpace(Radial(gamma, "standard"), Sampler(16, 20, 20), 0).narrow(given)
    few_at_a_time = [space.probability(points.take(rows)) for rows in np.array_split(np.arange(6000), 6)]
    assert max(map(len, few_at_a_time)) < MIN_ROWS <= len(points)
    assert space.probability(points).tolist() == np.concatenate(few_at_a_time).tolist()


def test_the_grid_settles_most_rows_and_none_outside_it():
    points = numeric(*np.random.default_rng(0).random((2, 2000)))
    given = evidence(points, points.columns[0][:60] > 0.5, slip=0)
    grid = KernelSpace(Radial(0.5, "standard"), Sampler(), 0).narrow(given)._grid
    assert np.isnan(grid(points)).mean() < 0.4
    assert np.isnan(grid(Points(points.axes, [np.array([-9.0, 9.0, 0.9]), np.array([0.5, 0.5, 1e300])]))).all()
