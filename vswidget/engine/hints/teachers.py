"""What the columns can explain of a hint. It stands in on new rows, and shows where the hint's own value is odd."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats, Ints, sample_of
from ..data.points import Points
from ..interruption import checkpoint
from ..process.kernel import Features, RowKernel, noisy_inverse

GROWN_ON, ANCHORS = 20_000, 3_000  # hinted rows for a forest, and for a process, which is cubic in them
TREES, LEAF, BAGGED = 100, 10, 0.4  # a leaf must outvote the errors in it
SCORED = 10_000_000  # rows by trees by outputs; past this, up to three quarters of the trees are spared
MOST_TRIED = 40  # features at each cut, of a third of them
NOISE = 0.5  # of a hint's value, against a prior variance of 1
CHUNK = 8_192


@dataclass(frozen=True, eq=False)
class Trees:
    """A regression forest as plain arrays, with a place for each node. A leaf leads to itself."""

    features: Features
    roots: Ints
    columns: Ints
    cuts: Floats
    children: Ints
    values: Floats

    def __call__(self, points: Points) -> Floats:
        x, rows = self.features(points), np.arange(len(points))
        nodes = np.repeat(self.roots[:, None], len(points), axis=1)
        while ((after := self.children[nodes, 1 * (x[rows, self.columns[nodes]] > self.cuts[nodes])]) != nodes).any():
            nodes = after
        return np.asarray(sum(self.values[leaves] for leaves in nodes) / len(self.roots))


@dataclass(frozen=True, eq=False)
class Smoother:
    """Kernel ridge regression, for text, pictures and vectors."""

    kernel: RowKernel
    anchors: Points
    dual: Floats
    means: Floats

    def __call__(self, points: Points) -> Floats:
        return self.means + self.kernel(points, self.anchors) @ self.dual


Teacher = Trees | Smoother


def teach(table: Points, rows: Ints, targets: Floats) -> tuple[Teacher, Floats]:
    """`targets` are the table's rows by outputs. Also gives their scores, in which no row's own target counts."""
    rng = np.random.default_rng(0)
    rows = sample_of(rows, ANCHORS if table.vectors else GROWN_ON, rng)
    points = table.take(rows)
    if table.vectors:
        teacher: Teacher
        teacher, held_out = fit_smoother(points, targets[rows])
        scores = [teacher(part) for part in _parts(table)]
    else:
        teacher, held_out, scores = _trees(points, targets[rows], table)
    everywhere = np.concatenate(scores).astype(np.float32)
    everywhere[rows] = held_out
    return teacher, everywhere


def _parts(table: Points) -> list[Points]:
    return [table.take(slice(start, start + CHUNK)) for start in range(0, len(table), CHUNK)]


def fit_smoother(anchors: Points, targets: Floats) -> tuple[Smoother, Floats]:
    """With each anchor's score as the others give it."""
    kernel, means = RowKernel.untrained(anchors), targets.mean(axis=0)
    inverse = noisy_inverse(kernel(anchors, anchors).astype(float), np.full(len(anchors), NOISE))
    dual = inverse @ (targets - means)
    return Smoother(kernel, anchors, dual.astype(np.float32), means), targets - dual / inverse.diagonal()[:, None]


def _trees(points: Points, targets: Floats, table: Points) -> tuple[Teacher, Floats, list[Floats]]:
    from sklearn.tree import DecisionTreeRegressor  # slow to import

    features, rng = Features.of(points), np.random.default_rng(0)
    x, trees = features(points), []
    sums, counts = np.zeros(targets.shape), np.zeros((len(x), 1))
    for seed in range(int(np.clip(SCORED // (len(table) * targets.shape[1]), TREES // 4, TREES))):
        checkpoint()
        bag = rng.choice(len(x), max(int(BAGGED * len(x)), 1))
        tried = min(-(-x.shape[1] // 3), MOST_TRIED)
        tree = DecisionTreeRegressor(min_samples_leaf=LEAF, max_features=tried, random_state=seed)
        trees.append(tree.fit(x[bag], targets[bag]))
        left_out = np.bincount(bag, minlength=len(x))[:, None] == 0
        sums, counts = sums + left_out * tree.predict(x).reshape(targets.shape), counts + left_out
    held_out = (sums + targets.mean(axis=0)) / (counts + 1)
    parts = map(features, _parts(table))
    scores = [
        np.mean([tree.predict(x, check_input=False) for tree in trees], axis=0).reshape(len(x), -1) for x in parts
    ]
    return _as_arrays(features, [tree.tree_ for tree in trees]), held_out, scores


def _as_arrays(features: Features, trees: list[Any]) -> Trees:
    def joined(name: str) -> np.ndarray:
        return np.concatenate([getattr(tree, name) for tree in trees])

    sizes = [tree.node_count for tree in trees]
    roots = np.cumsum(sizes) - sizes
    children = np.column_stack([joined("children_left"), joined("children_right")])
    children = np.where(children < 0, np.arange(len(children))[:, None], children + np.repeat(roots, sizes)[:, None])
    values = joined("value")[:, :, 0].astype(np.float32)
    return Trees(features, roots, joined("feature").clip(0), joined("threshold"), children, values)
