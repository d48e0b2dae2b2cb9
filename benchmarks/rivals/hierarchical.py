"""Hierarchical sampling (Dasgupta and Hsu, 2008): ask within the clusters of a tree, and split the mixed ones."""

import numpy as np
from scipy.cluster.hierarchy import ward

from vswidget.engine.arrays import Floats, Ints, Rng

BETA = 2  # a label is admissible if it surely errs less than this many times as often as any other


class HierarchicalSampling:
    """Nodes are numbered as in scipy: first the rows, then each merge, so that children come before their parent."""

    def __init__(self, x: Floats, classes: int, rng: Rng) -> None:
        self.rng, self.asked = rng, np.zeros(len(x), bool)
        self.children = dict(enumerate(ward(x)[:, :2].astype(int).tolist(), len(x)))
        self.parents = {child: node for node, pair in self.children.items() for child in pair}
        self.rows = [np.array([row]) for row in range(len(x))]
        for left, right in self.children.values():
            self.rows.append(np.concatenate([self.rows[left], self.rows[right]]))
        self.counts = np.zeros((len(self.rows), classes))
        self.admissible = np.zeros(self.counts.shape, bool)
        self.errors = np.array([len(rows) for rows in self.rows], float)
        """For each node, the rows that the best pruning below it is thought to mislabel."""
        self.pruning = {len(self.rows) - 1: 0}
        """The clusters, each with its label."""

    def ask(self) -> int:
        """A random row of a cluster, which is drawn in proportion to the rows that it may mislabel."""
        nodes = [node for node in self.pruning if not self.asked[self.rows[node]].all()]
        doubts = np.array([len(self.rows[node]) * (1 - self.bounds(node)[0][self.pruning[node]]) for node in nodes])
        rows = self.rows[self.rng.choice(nodes, p=doubts / doubts.sum())]
        return int(self.rng.choice(rows[~self.asked[rows]]))

    def tell(self, row: int, label: int) -> None:
        """The row is a random sample of the nodes up to its cluster, and of none above."""
        self.asked[row], node = True, row
        while True:
            self.counts[node, label] += 1
            low, high = self.bounds(node)
            rivals = np.where(np.eye(len(high), dtype=bool), 0, high).max(axis=1)
            self.admissible[node] |= 1 - low < BETA * (1 - rivals)
            self.errors[node] = min(self.error_whole(node), self._error_split(node))
            if node in self.pruning:
                return self._prune(node, self.pruning.pop(node))
            node = self.parents[node]

    def predict(self) -> Ints:
        labels = np.empty(len(self.asked), int)
        for node, label in self.pruning.items():
            labels[self.rows[node]] = label
        return labels

    def bounds(self, node: int) -> tuple[Floats, Floats]:
        """On the share of each label, from a sample without replacement."""
        counts, size = self.counts[node], len(self.rows[node])
        if not (seen := counts.sum()):
            return np.zeros(len(counts)), np.ones(len(counts))
        shares, unseen = counts / seen, 1 - seen / size
        margin = unseen / seen + np.sqrt(unseen * shares * (1 - shares) / seen)
        return np.maximum(shares - margin, 0), np.minimum(shares + margin, 1)

    def error_whole(self, node: int) -> float:
        """With its best admissible label; without one, every row counts as wrong."""
        right = (self.counts[node] * self.admissible[node]).max() / max(self.counts[node].sum(), 1)
        return float(len(self.rows[node]) * (1 - right))

    def _error_split(self, node: int) -> float:
        splits = node in self.children and self.admissible[node].any()
        return float(self.errors[self.children[node]].sum()) if splits else np.inf

    def _prune(self, node: int, inherited: int) -> None:
        counts = self.counts[node] * (self.admissible[node] if self.admissible[node].any() else 1)
        label = int(counts.argmax()) if counts.any() else inherited
        if self._error_split(node) < self.error_whole(node):
            for child in self.children[node]:
                self._prune(child, label)
        else:
            self.pruning[node] = label
