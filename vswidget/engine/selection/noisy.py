"""What an answer teaches a noisy Gaussian process. Its correlations are too weak to see in a hundred draws."""

import numpy as np
from scipy.special import ndtr

from ..arrays import Floats, Rng
from ..spaces.additive.space import AdditiveSpace
from ..spaces.protocol import JointScores, VersionSpace
from ..spaces.union import UnionSpace


def noisy_family(space: VersionSpace, rng: Rng) -> AdditiveSpace | None:
    """The additive family, as often as its share of the union."""
    for share, family in space.shares if isinstance(space, UnionSpace) else [(1.0, space)]:
        if isinstance(family, AdditiveSpace) and family.posterior is not None and rng.random() < share:
            return family
    return None


def variance_explained(scores: JointScores, fuzz: float, weights: Floats, avoided: int) -> Floats:
    """Σⱼ wⱼ cov(answer, targetⱼ)² / var(answer), to first order in the covariance of the scores.

    The targets are the first points. The last `avoided` are those that the user could not judge: a point that moves
    with one of them is worth less.
    """
    variances, covariances = scores.variances + 1e-9, scores.covariances
    deviations = np.sqrt(variances + fuzz)
    z = scores.means / deviations
    slopes = np.exp(-z * z) / (2 * np.pi * deviations**2)  # of the probability in the score, squared
    targets = slice(len(weights))
    worth = (weights * slopes[targets]) @ covariances(targets) ** 2 * slopes / (ndtr(z) * ndtr(-z) + 1e-3)
    if avoided:
        last = slice(-avoided, None)
        worth *= 1 - (covariances(last) ** 2 / np.outer(variances[last], variances)).max(axis=0)
    return np.asarray(worth)
