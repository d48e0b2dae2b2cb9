"""GEN (Du et al., 2017): the row that is both uncertain and brings the labeled rows nearest to the others."""

import numpy as np
from scipy.special import softmax
from sklearn.metrics.pairwise import euclidean_distances, rbf_kernel
from sklearn.svm import SVC

from vswidget.engine.arrays import Bools, Floats, Ints


def discrepancies(similarity: Floats, labeled: Bools) -> Floats:
    """For each unlabeled row, the squared distance between the two sets' mean embeddings if it changed sides.

    That is up to a constant and a positive factor. The terms are its likeness to itself, to the labeled rows, and
    to the unlabeled ones.
    """
    share, rows = (labeled.sum() + 1) / len(labeled), similarity[~labeled]
    return np.asarray(similarity.diagonal()[~labeled] / 2 + rows @ np.where(labeled, 1 - share, -share))


def uncertainties(chances: Floats, support: Ints) -> Floats:
    """The lead of the best class over the second, stretched for rows far from every support vector. Low is unsure."""
    second, best = np.sort(chances, axis=1)[:, -2:].T
    return np.asarray(
        (best - second) * np.exp(euclidean_distances(chances, chances[support], squared=True).min(axis=1))
    )


class Gen:
    """Rows are alike if their class probabilities are. `beta` weighs uncertainty against the discrepancy."""

    def __init__(self, x: Floats, beta: float) -> None:
        self.x, self.beta, self.labels = x, beta, np.full(len(x), -1)

    def ask(self) -> int:
        labeled = self.labels >= 0
        machine = SVC(C=10).fit(self.x[labeled], self.labels[labeled])
        # Platt's scaling needs several rows of each class, and a run starts with one.
        margins = machine.decision_function(self.x)
        chances = softmax(margins if margins.ndim == 2 else np.column_stack([-margins, margins]), axis=1)
        unsure = uncertainties(chances, np.flatnonzero(labeled)[machine.support_])[~labeled]
        costs = discrepancies(rbf_kernel(chances, gamma=1), labeled) + self.beta * unsure
        return int(np.flatnonzero(~labeled)[costs.argmin()])

    def tell(self, row: int, label: int) -> None:
        self.labels[row] = label
