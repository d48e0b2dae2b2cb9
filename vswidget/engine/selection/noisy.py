"""What an answer teaches a noisy Gaussian process. Its correlations are too weak to see in a hundred draws.

The targets are the first points, one for each weight. Both measures are to first order in the scores' covariance.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr, ndtri

from ..arrays import Floats
from ..spaces.additive.space import AdditiveSpace
from ..spaces.protocol import JointScores, VersionSpace
from ..spaces.union import MIN_SCORED, shares_of

Rivals = dict[int, tuple[float, AdditiveSpace]]
"""By question, the additive family and its share, where it trails."""


def noisy_leader(space: VersionSpace) -> AdditiveSpace | None:
    family = shares_of(space)[0][1]
    return family if isinstance(family, AdditiveSpace) and family.posterior is not None else None


def noisy_rivals(spaces: Sequence[VersionSpace]) -> Rivals:
    return {
        question: (share, family)
        for question, space in enumerate(spaces)
        if not space.fuzzy
        for share, family in shares_of(space)
        if share >= MIN_SCORED and isinstance(family, AdditiveSpace) and family.posterior is not None
    }


def variance_explained(scores: JointScores, weights: Floats) -> Floats:
    """For each point, Σⱼ wⱼ cov(its answer, targetⱼ)² / var(its answer)."""
    targets = slice(len(weights))
    return np.asarray((weights * _slopes(scores)[targets] ** 2) @ scores.covariances(targets) ** 2 * _heard(scores))


def expected_gain(scores: JointScores, weights: Floats, threshold: float) -> Floats:
    """For each point, the rise in Σⱼ wⱼ max(pⱼ - threshold, 0) that its answer would bring, but for a constant factor.

    At the best threshold the expected F rises in proportion. Only a target that crosses the threshold adds to it.
    """
    targets = slice(len(weights))
    deviations = scores.deviations[targets]
    moves = np.abs(scores.covariances(targets)) * np.sqrt(_heard(scores)) + 1e-9
    gaps = np.abs(scores.means[targets] - ndtri(threshold) * deviations)[:, None] / moves
    return np.asarray((weights / deviations) @ (moves * (_density(gaps) - gaps * ndtr(-gaps))))


def unlike_last(scores: JointScores, count: int) -> Floats | float:
    """How little each point moves with the last `count`, which the user could not judge."""
    if not count:
        return 1.0
    last, variances = slice(-count, None), scores.variances + 1e-9
    return np.asarray(1 - (scores.covariances(last) ** 2 / np.outer(variances[last], variances)).max(axis=0))


def _slopes(scores: JointScores) -> Floats:
    """Of the probability in the score."""
    return _density(scores.means / scores.deviations) / scores.deviations


def _heard(scores: JointScores) -> Floats:
    """A point's answer moves another's mean with a variance of this times their squared covariance."""
    chances = ndtr(scores.means / scores.deviations)
    return np.asarray(_slopes(scores) ** 2 / (chances * (1 - chances) + 1e-3))


def _density(z: Floats) -> Floats:
    return np.asarray(np.exp(-np.minimum(z * z, 160) / 2) / np.sqrt(2 * np.pi))
