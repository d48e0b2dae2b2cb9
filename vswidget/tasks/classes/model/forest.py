"""Extremely randomized trees (Geurts, Ernst and Wehenkel), all grown together, a level at a time.

A few hundred rows take milliseconds that way, where a library's loop over the trees takes longer than an answer may.
"""

from dataclasses import dataclass

import numpy as np

from ....engine.arrays import Bools, Floats, Ints, Rng

TREES = 32
TRIES = 8  # random cuts to choose from at a node: more find the one column that matters, fewer smooth the vote
FOLDS = 4  # a row is held out of one tree in so many: eight votes, from trees that saw most of the others
MAX_DEPTH = 32  # equal rows of different classes would be cut for ever


@dataclass(frozen=True, eq=False)
class Forest:
    """Arrays over the nodes, of which the first are the roots. A leaf is its own left child, with an infinite cut."""

    trees: int
    feature: Ints
    cut: Floats
    left: Ints
    """The right child is the next node."""
    label: Ints

    @classmethod
    def grow(cls, x: Floats, labels: Ints, chances: Floats, rng: Rng, seen: Bools | bool = True) -> "Forest":
        """`chances` says how often each feature is tried, and `seen` which trees learn from which rows."""
        labels_met, dense = np.unique(labels, return_inverse=True)
        nodes, rows = np.nonzero(np.broadcast_to(seen, (TREES, len(x))))
        levels: list[tuple[Ints, Floats, Ints, Ints]] = []
        first, label = 0, np.zeros(TREES, int)
        while count := len(label):
            # Shuffled, so that equal rows of different classes share the vote.
            order = np.argsort(nodes + rng.random(len(nodes)))
            rows, nodes = rows[order], nodes[order]
            label[nodes] = dense[rows]
            mixed = (np.bincount(nodes, dense[rows] != label[nodes], count) > 0) & (len(levels) < MAX_DEPTH)
            rows = rows[mixed[nodes]]
            nodes = (np.cumsum(mixed) - 1)[nodes[mixed[nodes]]]
            feature = np.zeros(count, int)
            cut = np.full(count, np.inf, np.float32)
            left = first + np.arange(count)
            if len(rows):
                feature[mixed], cut[mixed] = _best_cuts(x, dense, rows, nodes, chances, rng)
                left[mixed] = first + count + 2 * np.arange(mixed.sum())
                nodes = 2 * nodes + (x[rows, feature[mixed][nodes]] > cut[mixed][nodes])
            levels.append((feature, cut, left, labels_met[label]))
            first += count
            label = np.repeat(label[mixed], 2)
        return cls(TREES, *(np.concatenate(arrays) for arrays in zip(*levels, strict=True)))

    def votes(self, x: Floats, classes: int, voters: Ints | None = None) -> Floats:
        """Rows by classes: the share of the trees, or of those that `voters` lists for each row."""
        voters = np.tile(np.arange(self.trees), (len(x), 1)) if voters is None else voters
        rows = np.repeat(np.arange(len(x)), voters.shape[1])
        leaves = voters.flatten()
        flat = x.ravel()
        walking = np.arange(len(rows))
        nodes = leaves
        starts = rows * x.shape[1]
        while len(walking):
            for _ in range(3):  # weeding out the arrived costs about as much as a step
                nodes = self.left[nodes] + (flat[starts + self.feature[nodes]] > self.cut[nodes])
            leaves[walking] = nodes
            going = np.flatnonzero(self.cut[nodes] < np.inf)
            walking, nodes, starts = walking[going], nodes[going], starts[going]
        counts = np.bincount(rows * classes + self.label[leaves], minlength=len(x) * classes)
        return counts.reshape(len(x), classes) / voters.shape[1]


def held_out_votes(x: Floats, labels: Ints, classes: int, chances: Floats, rng: Rng) -> Floats:
    """For each row, the votes of trees grown without it. Each class is dealt evenly over the folds."""
    folds = np.argsort(np.argsort(labels, kind="stable")) % FOLDS
    forest = Forest.grow(x, labels, chances, rng, seen=np.arange(TREES)[:, None] % FOLDS != folds)
    return forest.votes(x, classes, voters=folds[:, None] + np.arange(0, TREES, FOLDS))


def _best_cuts(x: Floats, labels: Ints, rows: Ints, nodes: Ints, chances: Floats, rng: Rng) -> tuple[Ints, Floats]:
    """For each node, the random cut that leaves the least Gini impurity. `nodes` is sorted."""
    count = nodes[-1] + 1
    classes = labels.max() + 1
    features = np.searchsorted(np.cumsum(chances), rng.random((count, TRIES)) * chances.sum() * (1 - 1e-9))
    values = x[rows[:, None], features[nodes]]
    starts = np.searchsorted(nodes, np.arange(count))
    low, high = np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)
    cuts = low + (high - low) * rng.random(low.shape, np.float32)
    # Only the pairs of node and class that occur are counted, so that many classes cost no more than a few.
    pairs, pair, sizes = np.unique(nodes * classes + labels[rows], return_inverse=True, return_counts=True)
    slots = pair[:, None] * TRIES + np.arange(TRIES)
    right = np.bincount(slots.ravel(), (values > cuts[nodes]).ravel(), len(pairs) * TRIES).reshape(-1, TRIES)
    starts = np.searchsorted(pairs, np.arange(count) * classes)
    purity = sum(
        np.add.reduceat(side**2, starts) / np.maximum(np.add.reduceat(side, starts), 1)
        for side in (right, sizes[:, None] - right)
    )
    best = np.arange(count), np.argmax(purity, axis=1)
    return features[best], cuts[best]
