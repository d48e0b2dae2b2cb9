"""What every version space must do."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from cases import by_rejection, categorical, evidence, numeric, one_by_one, side_by_side

from vswidget.engine.data.kernels import Polynomial, Radial
from vswidget.engine.optvs.cone import KernelSpace, Sampler
from vswidget.engine.spaces.categories import CategorySpace
from vswidget.engine.spaces.derived import DerivedSpace
from vswidget.engine.spaces.families import default_space, families
from vswidget.engine.spaces.ranges.boxes import Boxes, Offsets
from vswidget.engine.spaces.ranges.space import RangeSpace
from vswidget.engine.spaces.smooth.space import SmoothSpace

_rng = np.random.default_rng(1)
_size, _tails = _rng.lognormal(0, 0.6, 300), _rng.standard_cauchy((2, 300))
TABLES = {
    "one": numeric(_size),
    "three": numeric(_size, _size * _rng.lognormal(0, 0.2, 300), _rng.uniform(1, 3, 300)),
    "tails": numeric(*_tails),
    "mixed": side_by_side(
        numeric(np.where(_rng.random(300) < 0.1, np.nan, _size)), categorical(_rng.integers(4, size=300))
    ),
    "wide": side_by_side(numeric(_size, *_tails), categorical(np.arange(300) % 5)),
    "category": categorical(_rng.integers(6, size=300)),
}
SPACES = {}
for _name, _table in TABLES.items():
    SPACES |= {f"{_name}: {family}": (_table, space) for family, (_, space) in families(_table, 0).items()}
    SPACES[f"{_name}: union"] = _table, default_space(_table, 0)
for _name, _kernel in {"rbf": Radial(0.5, "standard"), "polynomial": Polynomial(0.5, "standard", 1, 2)}.items():
    SPACES[f"optvs: {_name}"] = TABLES["three"], KernelSpace(_kernel, Sampler(200, 50, 10), 0)
SPACES["shortcut"] = TABLES["category"], CategorySpace()


def threshold_answers(table, count=8):
    values = np.nan_to_num(table.columns[0])
    return values[:count] > np.median(values[:8])


@pytest.fixture(params=SPACES)
def case(request):
    table, space = SPACES[request.param]
    return table, space, evidence(table, threshold_answers(table))


def test_it_starts_whole_and_only_shrinks(case):
    _, space, given = case
    assert space.log_volume == pytest.approx(0, abs=1e-9)
    volumes = [(space := space.narrow(given.take(slice(count)))).log_volume for count in range(1, 9)]
    assert volumes[-1] < -0.5
    assert np.diff(volumes).max() < 0.15


def test_narrowing_leaves_the_original_alone(case):
    table, space, given = case
    half = space.narrow(given.take(slice(4)))
    before = half.probability(table)
    half.narrow(given)
    assert np.array_equal(half.probability(table), before)
    assert np.array_equal(pickle.loads(pickle.dumps(half)).probability(table), before)


def test_a_probability_does_not_depend_on_the_other_rows(case):
    table, space, given = case
    space = space.narrow(given)
    assert space.probability(table.take(slice(100, 103))) == pytest.approx(space.probability(table)[100:103], abs=1e-6)


def test_draws_agree_with_probabilities(case):
    table, space, given = case
    space, probes = space.narrow(given), table.take(slice(8, 38))
    shares = (space.draw(probes, 600, np.random.default_rng(0)) > 0).mean(axis=0)
    assert np.abs(shares - space.probability(probes)).mean() < 0.08


def test_it_believes_answers_that_it_can_fit(case):
    _, space, given = case
    space = one_by_one(space, given)
    errors = np.abs(space.beliefs - (given.if_yes > 0.5))
    assert errors.max() < 0.1 or space.log_volume < np.log(1e-6)


def test_contradictions_do_not_break_it(case):
    table, space, _ = case
    space = one_by_one(space, evidence(table.take(np.array([0, 0, 1, 0, 1])), [True, False, True, True, True]))
    chances = space.probability(table)
    assert np.isfinite(space.log_volume)
    assert ((chances >= 0) & (chances <= 1)).all()


def _core(space):
    return space.inner if isinstance(space, DerivedSpace) else space


@pytest.mark.parametrize("name", [name for name, (_, space) in SPACES.items() if isinstance(_core(space), SmoothSpace)])
def test_smooth_families_agree_with_rejection_sampling(name):
    table, space = SPACES[name]
    points, inner, rng = table.take(slice(12)), _core(space), np.random.default_rng(0)
    seen = space.view(points) if inner is not space else points
    if hasattr(inner.basis, "kernel"):
        gram = inner.basis.kernel(seen, seen)
    else:
        features = inner.basis.features(seen)[0]
        gram = features.T @ features
    mean, covariance = np.full(12, inner.offset), gram + inner.fuzz * np.eye(12)
    values = rng.multivariate_normal(mean, covariance, 300_000, method="eigh", tol=1e-12 * gram.max() + 1e-8)
    # The likeliest mixed answers, so that enough hypotheses survive.
    patterns = np.bincount((values[:, :4] > 0) @ [1, 2, 4, 8], minlength=16)[1:15].argmax() + 1
    given = evidence(points, [bool(patterns >> bit & 1) for bit in range(4)])
    log_volume, chances = by_rejection(values > 0, given)
    narrowed = (SmoothSpace if space is inner else DerivedSpace).narrow(space, given)  # with the kernel held fixed
    assert narrowed.log_volume == pytest.approx(log_volume, abs=0.2)
    assert np.abs(narrowed.probability(points) - chances)[4:].max() < 0.12
    assert space.fuzzy == (inner.fuzz > 1e-6)


@pytest.mark.parametrize("name", [name for name, (_, space) in SPACES.items() if isinstance(_core(space), RangeSpace)])
def test_range_families_agree_with_rejection_sampling(name):
    table, space = SPACES[name]
    points, inverted, rng = table.take(slice(14)), _core(space).inverted, np.random.default_rng(0)
    seen, anchor = space.view(points) if isinstance(space, DerivedSpace) else points, np.array([0])
    from_prior = [Boxes.from_prior(seen.take(anchor), rng) for _ in range(300)]
    truths = np.vstack([boxes.contain(Offsets(seen, boxes.anchor), rng) for boxes in from_prior]) != inverted
    mixed = truths[truths[:, 1:6].any(axis=1) & ~truths[:, 1:6].all(axis=1), :6]
    patterns, counts = np.unique(mixed, axis=0, return_counts=True)
    given = evidence(points, patterns[counts.argmax()], slip=0.01)
    log_volume, chances = by_rejection(truths, given)

    def reseeded(seed):
        inner = RangeSpace(seed, inverted)
        return DerivedSpace(inner, space.view, "") if isinstance(space, DerivedSpace) else inner

    fits = [one_by_one(reseeded(seed), given) for seed in range(8)]
    # The first answer anchors the box, and had an even chance.
    assert np.mean([fit.log_volume for fit in fits]) == pytest.approx(log_volume + np.log(0.5), abs=0.15)
    assert np.abs(np.mean([fit.probability(points) for fit in fits], axis=0) - chances).max() < 0.07


def test_category_sets_agree_with_enumeration():
    rates, points = (0.1, 0.5, 0.9), categorical([0, 1, 1, 2, 3])
    given = evidence(points, [True, False, False, True], slip=0.05)
    sets = np.array([[number >> bit & 1 for bit in range(4)] for number in range(16)], bool)
    priors = np.mean([np.where(sets, rate, 1 - rate).prod(axis=1) for rate in rates], axis=0)
    truths = sets[:, [0, 1, 1, 2, 3]]
    weights = priors * np.where(truths[:, :4], given.if_yes, given.if_no).prod(axis=1)
    space = CategorySpace(rates).narrow(given)
    assert space.log_volume == pytest.approx(np.log(weights.sum()))
    assert space.probability(points) == pytest.approx(weights @ truths / weights.sum())


def test_a_union_that_skips_families_has_the_volume_of_all_of_them():
    table = TABLES["three"]
    given, union = evidence(table, threshold_answers(table, 40), slip=0.002), default_space(table, 0)
    every = [member.log_prior + one_by_one(member.space, given).log_volume for member in union.members]
    lazy = one_by_one(union, given)
    assert any(member.seen < 40 for member in lazy.members)
    assert lazy.log_volume == pytest.approx(np.logaddexp.reduce(every), abs=0.5)


@pytest.mark.parametrize("name", ["one", "three", "tails"])
def test_the_shortcuts_past_the_boxes_agree_with_asking_each_box(name):
    table = TABLES[name]
    space = RangeSpace(0).narrow(evidence(table, table.columns[0][:40] > np.median(table.columns[0])))
    [boxes] = space.regions
    odd = replace(table.take(slice(3)), columns=[np.array([np.nan, np.inf, -np.inf])] * len(table.axes))
    points = table.join(odd)
    assert boxes.must_contain(points).any()
    assert not boxes.may_contain(points).all()
    assert space.probability(points) == pytest.approx(boxes.contain(Offsets(points, boxes.anchor), _rng).mean(axis=0))
