"""How wrong a model's probabilities may be, judged by the answers that it foresaw."""

import numpy as np
from scipy.special import expit, log_expit, logit

from .arrays import Bools, Floats, Ints, Rng, resample

Range = tuple[float, float]

DRAWS = 600  # leaves thirty beyond each end of a 90% range
SHIFT, SLOPE = 0.98, 0.53
"""The prior deviations of a and of log b. Answers lie near the boundary, and say little of the rows far from it."""
STEEPER = 0.15  # the prior mean of log b: a model that has seen few answers hedges
HEEDED = 0.214  # the weight of an answer, which was foreseen by an earlier and weaker model than today's
SUREST = 0.01  # no one answer, which may be a slip, counts for more against the model than this chance
LATEST = 500  # answers
LOGITS = np.arange(-6, 6.1, 0.25)  # rows are counted by these; the ends are as sure as a row is taken to be


def levels_of(chances: Floats) -> Ints:
    """The nearest of `LOGITS`."""
    return np.asarray(np.searchsorted(expit((LOGITS[1:] + LOGITS[:-1]) / 2), chances))


def draw_corrections(foreseen: Floats, happened: Bools, rng: Rng, steeper: float = STEEPER) -> tuple[Floats, Floats]:
    """Columns of a and b from their posterior, if what is given the chance p truly has σ(a + b·logit p)."""
    noise = rng.standard_normal((2, DRAWS, 1))
    shifts, slopes = SHIFT * noise[0], np.exp(steeper + SLOPE * noise[1])
    logits, signs = logit(foreseen[-LATEST:].clip(SUREST, 1 - SUREST)), 2 * happened[-LATEST:] - 1
    logs = HEEDED * log_expit(signs * (shifts + slopes * logits)).sum(axis=1)
    kept = rng.permutation(resample(np.exp(logs - logs.max()), DRAWS, rng))
    return shifts[kept], slopes[kept]


def with_odds(part: Floats, whole: Floats | float, factors: Floats) -> Floats:
    """The part of a whole whose odds are so many times as high."""
    return np.asarray(whole * expit(logit(np.clip(part / np.maximum(whole, 1e-9), 0, 1)) + np.log(factors)))


def share_range(draws: Floats) -> Range:
    """The middle 90%, widened to whole hundredths."""
    low, high = np.quantile(draws, [0.05, 0.95])
    return float(np.floor(100 * low + 1e-6) / 100), float(np.ceil(100 * high - 1e-6) / 100)


def count_range(draws: Floats) -> tuple[int, int]:
    low, high = np.quantile(draws, [0.05, 0.95])
    return round(low), round(high)
