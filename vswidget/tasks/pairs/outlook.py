"""What the model expects of its own links, counting the matches that the search has missed."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ...engine.arrays import Bools, Floats, Ints, Rng
from ...engine.outlook import Outlook
from .snapshot import PairSnapshot

DRAWS = 300
DRAWN_PAIRS = 3_000  # that stand for all, the doubtful ones most
TEMPER = 0.15  # of the weights' deviations: those of a wide prior would put clear pairs in doubt
SHIFT = 0.5  # the deviation of an error that all log odds share
STEEPER, SLOPE = 0.15, 0.25  # the mean and deviation of the log of a factor on them
GROUPED = 0.4  # log odds that a pair gains from being in one group, or loses from not
UNSEEN = 0.001  # the median of the matches that no search finds, for each that one does
UNSEEN_DOUBT = 1.2  # the deviation of its log


@dataclass(frozen=True, eq=False)
class PairOutlook(Outlook):
    beyond: float
    """The matches that are expected outside the candidates."""

    @classmethod
    def of(cls, snapshot: PairSnapshot, threshold: float | None) -> "PairOutlook":
        pairs = snapshot.pairs
        links = snapshot.links(threshold)
        predicted, implied = links.predictions, snapshot.fit.implied
        rng = np.random.default_rng(0)
        rows, counts = _sample(snapshot, rng)
        chances = _drawn_chances(snapshot, rows, predicted[rows], rng)

        listed = int(predicted.sum())
        total = listed + links.unlisted
        wrong = np.minimum((1 - chances) @ (counts * predicted[rows]), listed) + np.sum(predicted & implied.different)
        found = total * (1 - wrong / max(listed, 1))

        # For each sampled pair, how many it stands for that are not predicted.
        left_out = counts * np.where(predicted[rows], 0, pairs.stands_for[rows])
        if not pairs.compared.is_one_table:  # there a group takes in what the search has missed
            left_out += counts * predicted[rows] * (pairs.stands_for[rows] - 1)
        missed = chances @ left_out + np.sum(implied.same & ~predicted & snapshot.table.admits)
        unseen = found * UNSEEN * np.exp(UNSEEN_DOUBT * rng.standard_normal(DRAWS))
        beyond = np.median(chances @ (left_out * (pairs.beyond[rows] > 0)) + unseen)
        return cls(np.array(total), found, missed + unseen, float(beyond))


def _sample(snapshot: PairSnapshot, rng: Rng) -> tuple[Ints, Floats]:
    """Pairs that the answers leave open, the doubtful ones most, and how many each stands for."""
    fit = snapshot.fit
    rows = np.flatnonzero(snapshot.table.admits & ~fit.implied.same & ~fit.implied.different)
    chances = np.ones(len(rows))
    if len(rows) > DRAWN_PAIRS:
        doubt = expit(-np.abs(fit.logits[rows]) / 2) * snapshot.pairs.stands_for[rows] + 1e-9
        chances = np.minimum(DRAWN_PAIRS * doubt / doubt.sum(), 1)
    taken = rng.random(len(rows)) < chances
    return rows[taken], 1 / chances[taken]


def _drawn_chances(snapshot: PairSnapshot, rows: Ints, predicted: Bools, rng: Rng) -> Floats:
    """Draws by these pairs: from the posterior of the weights, with errors that all pairs share."""
    fit = snapshot.fit
    weights = rng.multivariate_normal(fit.weights, TEMPER**2 * np.linalg.inv(fit.precision), DRAWS, method="cholesky")
    scales = np.exp(STEEPER + SLOPE * rng.standard_normal((DRAWS, 1)))
    shifts = SHIFT * rng.standard_normal((DRAWS, 1))
    logits = fit.steepness * weights @ fit.rows(rows).T
    if snapshot.pairs.compared.is_one_table:  # the other pairs of a group speak too
        logits = logits + GROUPED * np.where(predicted, 1, -1)
    return np.asarray(expit(scales * logits + shifts))
