"""How many matches are among the rejected rows, from a few of each band and what the model expects of it.

The share of matches in band k has the logit μₖ + g + εₖ. μ is what is expected, g is how wrong that is throughout, and
εₖ has a heavy tail, so that a match found where none was expected overrules the model.
"""

import numpy as np
from scipy.special import expit, log_expit, logit, softmax

from .arrays import Floats, Ints, Rng

SHARED = 1.2  # the deviation of g
OWN, FREEDOM = 1.0, 3  # the scale and the degrees of freedom of ε
SHIFTS = np.linspace(-3, 3, 13)  # of g, in deviations
LOGITS = np.linspace(-22, 7, 175)  # from far less than one row in millions to nearly all


def draw_shares(expected: Floats, yes: Ints, no: Ints, count: int, rng: Rng) -> Floats:
    """Draws by bands, from the posterior of each band's share of matches."""
    centres = logit(expected.clip(1e-9, 0.5))[:, None] + SHARED * SHIFTS[:, None, None]
    prior = softmax(-(FREEDOM + 1) / 2 * np.log1p(((LOGITS - centres) / OWN) ** 2 / FREEDOM), axis=2)
    likelihood = softmax(np.outer(yes, log_expit(LOGITS)) + np.outer(no, log_expit(-LOGITS)), axis=1)
    totals = np.cumsum(prior * likelihood, axis=2)
    shifts = rng.choice(len(SHIFTS), count, p=softmax(np.log(totals[..., -1]).sum(axis=1) - SHIFTS**2 / 2))
    places = (totals / totals[..., -1:])[shifts] < rng.random((count, len(expected), 1))
    step = LOGITS[1] - LOGITS[0]
    return np.asarray(expit(LOGITS[places.sum(axis=2)] + step * rng.uniform(-0.5, 0.5, places.shape[:2])))
