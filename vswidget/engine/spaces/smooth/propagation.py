"""Expectation propagation for a Gaussian prior cut by yes/no answers."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack
from scipy.special import ndtr

from ...arrays import Floats
from ...data.kernels import invert_lower, squared_columns
from ..protocol import Evidence

DAMPING = 0.7  # all sites move at once, and undamped they overshoot
TOLERANCE = 0.05
"""Stop once no answer would move its own mean by more than this many deviations."""
MAX_ROUNDS = 30  # conflicting answers may never settle


@dataclass(frozen=True, eq=False)
class Posterior:
    """w ≈ N(mean, rootᵀ root), and the sites (τ, ν) that produce it."""

    mean: Floats
    root: Floats
    sites: Floats
    log_volume: float
    beliefs: Floats


def propagate(features: Floats, noise: Floats, offset: float | Floats, evidence: Evidence, sites: Floats) -> Posterior:
    """Fit w ~ N(0, I) where answer i is yes if offset + featuresᵢ·w + N(0, noiseᵢ) > 0.

    `features` has a column per answer. `sites` warm-starts the first answers. An answer that looks like a
    slip asks for a negative precision, which is clipped at zero.
    """
    tau, nu = np.zeros((2, len(evidence)))
    tau[: sites.shape[1]], nu[: sites.shape[1]] = sites
    identity = np.eye(len(features))
    for rounds_left in reversed(range(MAX_ROUNDS)):
        factor, failed = lapack.dpotrf(identity + (features * tau) @ features.T, lower=1)
        if failed:  # precisions too far apart for floating point: relax them and go on
            tau, nu = tau / 100, nu / 100
            factor = lapack.dpotrf(identity + (features * tau) @ features.T, lower=1)[0]
        root = invert_lower(factor)
        whitened = root @ features
        pull = whitened @ nu
        variance, mean = squared_columns(whitened), pull @ whitened

        kept = np.maximum(1 - tau * variance, 1e-9)
        cavity_variance, cavity_mean = variance / kept, (mean - variance * nu) / kept
        deviation = np.sqrt(cavity_variance + noise)
        z = (cavity_mean + offset) / deviation
        yes = evidence.if_yes * ndtr(z)
        agreeing = yes + evidence.if_no * ndtr(-z) + 1e-300
        slope = (evidence.if_yes - evidence.if_no) * np.exp(-z * z / 2) / (np.sqrt(2 * np.pi) * agreeing * deviation)
        moved = np.abs(cavity_mean + cavity_variance * slope - mean) / np.sqrt(variance + noise)
        if not rounds_left or moved.max(initial=0) < TOLERANCE:
            break
        curvature = np.maximum(slope * (slope + z / deviation), 0)
        left = np.maximum(1 - cavity_variance * curvature, 1e-3)
        tau += DAMPING * (curvature / left - tau)
        nu += DAMPING * ((slope + cavity_mean * curvature) / left - nu)

    gain = 1 + tau * cavity_variance
    site_mass = (nu * (2 * cavity_mean + cavity_variance * nu) - tau * cavity_mean**2) / gain - np.log(gain)
    log_volume = np.log(agreeing).sum() + (pull @ pull - site_mass.sum()) / 2 - np.log(factor.diagonal()).sum()
    return Posterior(pull @ root, root, np.array([tau, nu]), float(log_volume), yes / agreeing)
