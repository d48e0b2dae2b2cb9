"""Logistic regression with a normal prior on each weight."""

import numpy as np
from scipy.special import expit, log_expit

from .arrays import Floats

STEPS = 50
SETTLED = 1e-5  # of the log posterior


def fit_logistic(
    x: Floats, y: Floats, means: Floats, deviations: Floats, counts: Floats | float = 1.0
) -> tuple[Floats, Floats]:
    """The likeliest weights, by Newton's method, and the precision matrix of their posterior there.

    `y` may be a probability, and each row stands for `counts` rows.
    """

    def log_posterior(weights: Floats) -> float:
        logits = x @ weights
        return float(
            np.sum(counts * (log_expit(logits) - (1 - y) * logits)) - np.sum(((weights - means) / deviations) ** 2) / 2
        )

    weights = means.astype(float)
    best = log_posterior(weights)
    for _ in range(STEPS):
        chances = expit(x @ weights)
        precision = (x.T * (counts * chances * (1 - chances))) @ x + np.diag(deviations**-2.0)
        slope = x.T @ (counts * (y - chances)) - (weights - means) / deviations**2
        step = np.linalg.solve(precision, slope)
        if step @ slope < SETTLED:
            break
        while (reached := log_posterior(weights + step)) < best:
            step /= 2
        weights, best = weights + step, reached
    return weights, precision
