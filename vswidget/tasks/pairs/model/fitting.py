"""The log odds of a match: a weighted sum of the evidence, less the claims of the records' other pairs.

    logit p = w·x − λ₁ log(1 + Σ odds of the left record's other pairs) − λ₂ log(1 + Σ the same for the right)

With λ = 1 those are the messages of belief propagation on a matching, in which a record has at most one partner. With
λ = 0 it may have any number. Each λ is learned with the other weights.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from ....engine.arrays import Bools, Floats, Ints
from ....engine.caching import cached_property
from ....engine.interruption import checkpoint
from ....engine.logistic import fit_logistic
from ..candidates.compared import RecordPairs

RIVALRY, RIVALRY_DEVIATION = 0.6, 0.4  # the prior of each λ
ROUNDS, SWEEPS = 2, 3  # of fitting the weights, and of passing the messages before each fit
TOLD = 6.0  # the log odds that a yes adds to a pair's claim on its records
SUREST = 25.0
STEEPER = 1.25  # the power of the factor that restores the prior's steepness
OWN_STEEPNESS = 400  # answers at which half of that is given up
REASON = 0.5  # the weight of the made-up pair that a reason stands for


@dataclass(frozen=True, eq=False)
class Evidence:
    matrix: Floats
    """Pairs by terms."""
    means: Floats
    deviations: Floats
    typical: Floats
    """The row of a clear match."""
    records: RecordPairs
    record_count: int
    has_rivals: bool


class Implied(NamedTuple):
    """For every pair, whether the answers make it a match, and whether they make it none."""

    same: Bools
    different: Bools


@dataclass(frozen=True, eq=False)
class PairFit:
    evidence: Evidence
    positions: Ints
    labels: Bools
    """Of the answered pairs that have one."""
    weights: Floats
    """For the terms, and then the two λ."""
    precision: Floats
    claims: Floats
    """Pairs by their two records, or by none in one table."""

    @cached_property
    def logits(self) -> Floats:
        return self.steepness * logits_of(self.evidence.matrix, self.claims, self.weights)

    @cached_property
    def steepness(self) -> float:
        """Close calls tell where the border lies, not how fast the odds change across it. That stays as it was."""
        matrix, means = self.evidence.matrix, self.evidence.means
        rows = matrix[:: len(matrix) // 5_000 + 1]
        before, now = (
            np.std(rows @ weights) + 0.1 if len(rows) else 1 for weights in (means, self.weights[: len(means)])
        )
        return float((before / now) ** (STEEPER * OWN_STEEPNESS / (OWN_STEEPNESS + len(self.positions))))

    def rows(self, positions: Ints) -> Floats:
        return np.hstack([self.evidence.matrix[positions], -self.claims[positions]])

    def variances(self, positions: Ints) -> Floats:
        rows = self.rows(positions)
        return np.asarray(np.einsum("ij,ji->i", rows, np.linalg.solve(self.precision, rows.T)))

    @cached_property
    def held_out(self) -> Floats:
        """The chance that the other answers give each answered pair: one Newton step away from this fit."""
        logits = self.rows(self.positions) @ self.weights
        variances = self.variances(self.positions)
        chances = expit(logits)
        leverage = np.minimum(chances * (1 - chances) * variances, 0.9)
        return np.asarray(expit(logits - (self.labels - chances) * variances / (1 - leverage)))

    @cached_property
    def implied(self) -> Implied:
        return implied_by(self.evidence.records, self.evidence.record_count, self.positions, self.labels)


def fit_pairs(evidence: Evidence, positions: Ints, labels: Bools, reasons: Sequence[tuple[int, Bools]]) -> PairFit:
    """Each of `reasons` is the number of an answer, and the terms that decide it.

    A no for some fields says that a clear match with those fields would be none. A yes says that they alone suffice.
    """
    rivals = 2 if evidence.has_rivals else 0
    matrix = evidence.matrix
    means = np.append(evidence.means, [RIVALRY] * rivals)
    deviations = np.append(evidence.deviations, [RIVALRY_DEVIATION] * rivals)
    neutral = np.eye(matrix.shape[1])[0]
    made_up = [
        np.where(terms, matrix[positions[n]], neutral if labels[n] else evidence.typical) for n, terms in reasons
    ]
    extra = np.pad(np.reshape(made_up, (-1, matrix.shape[1])), ((0, 0), (0, rivals)))
    said = np.append(labels, [labels[n] for n, _ in reasons]).astype(float)
    counts = np.where(np.arange(len(said)) < len(labels), 1, REASON)
    weights = means
    for _ in range(ROUNDS if rivals else 1):
        checkpoint()
        claims = claims_on(evidence, weights, positions, labels)
        rows = np.vstack([np.hstack([matrix[positions], -claims[positions]]), extra])
        weights, precision = fit_logistic(rows, said, means, deviations, counts)
    return PairFit(evidence, positions, labels, weights, precision, claims)


def logits_of(matrix: Floats, claims: Floats, weights: Floats) -> Floats:
    own, rivalry = np.split(weights.astype(np.float32), [matrix.shape[1]])
    return matrix @ own - claims @ rivalry


def claims_on(evidence: Evidence, weights: Floats, positions: Ints, labels: Bools) -> Floats:
    """A pair's own answer is no part of the claims against it."""
    if not evidence.has_rivals:
        return np.zeros((len(evidence.matrix), 0), np.float32)
    logits = (evidence.matrix @ weights[:-2].astype(np.float32)).astype(float)
    rivalry = weights[-2:].clip(0, 1)
    logits[positions] = np.where(labels, np.maximum(logits[positions], 0) + TOLD, -SUREST)
    logits, claims = logits.clip(-SUREST, SUREST), np.zeros((2, len(logits)))
    for side in [0, 1] * SWEEPS:
        odds = np.exp(logits - rivalry[1 - side] * claims[1 - side])
        records = evidence.records[side]
        claims[side] = np.log1p(np.maximum(np.bincount(records, odds)[records] - odds, 0))
    return claims.T.astype(np.float32)


def groups_of(found: RecordPairs, records: int, yeses: Ints) -> Ints:
    """For each record, a number that it shares with those to which a chain of these pairs leads."""
    links = sparse.coo_array((np.ones(len(yeses)), (found.left[yeses], found.right[yeses])), (records, records))
    return np.asarray(sparse.csgraph.connected_components(links, directed=False)[1])


def implied_by(found: RecordPairs, records: int, positions: Ints, labels: Bools) -> Implied:
    """What is the same as the same is the same. Where the answers contradict that, only they themselves hold."""
    groups = groups_of(found, records, positions[labels])
    no = positions[~labels]
    touched = np.zeros(records, bool)
    touched[found.left[positions]] = touched[found.right[positions]] = True
    near = np.flatnonzero(touched[found.left] & touched[found.right])
    apart = RecordPairs(groups[found.left[no]], groups[found.right[no]])
    ends = RecordPairs(groups[found.left[near]], groups[found.right[near]])
    is_within = ends.left == ends.right
    is_parted = np.isin(ends.codes, apart.codes)
    same, different = np.zeros((2, len(found.left)), bool)
    same[near] = is_within & ~is_parted
    different[near] = ~is_within & is_parted
    same[positions], different[positions] = labels, ~labels
    return Implied(same, different)
