"""Which answers the others contradict, and when to ask about one again."""

import numpy as np

from .arrays import Bools, Floats
from .learning import Fit

SECOND_LOOK = 0.3  # the chance of being wrong from which an answer is worth one more question
RATE_IF_FUZZY = 0.1  # above every estimated rate, so that slips hidden in the fuzz are still looked at


def chances(fit: Fit) -> Floats:
    """The chance of each answer given all the others: questions by rows, and a last line for bare labels.

    It is 1 for an answer that is absent or confirmed.
    """
    answers = fit.answers
    left_out = 1 - np.abs(answers.values - fit.left_out)
    stacked = np.vstack([np.nan_to_num(left_out, nan=1), fit.verdict_chances])
    return np.where(np.vstack([answers.confirmed, answers.confirmed.all(axis=0)]), 1, stacked)


def likely_slips(fit: Fit, settled: Bools) -> Floats:
    """For each answered row, the probability that it holds a wrong answer, or 0 if that is not worth a look."""
    # A fuzzy boundary absorbs slips, which would then never raise the estimated rate. Asking tells the two apart.
    fuzzy = [space.fuzzy for space in fit.model.spaces]
    rate = np.where([*fuzzy, any(fuzzy)], RATE_IF_FUZZY, fit.slip_rate)[:, None]
    chance = np.where(settled, 1, chances(fit))
    wrong = (rate * (1 - chance) / (rate * (1 - chance) + chance + 1e-300)).max(axis=0)
    return np.where(wrong > SECOND_LOOK, wrong, 0)


def worth_a_second_look(fit: Fit, settled: Bools, looks: int) -> int | None:
    """Which answered row to show again, if any. Looks that find nothing make the next one wait longer."""
    if looks >= 3 * fit.answers.corrections + np.log2(len(fit.answers) / 5 + 1e-9):
        return None
    wrong = likely_slips(fit, settled)
    return int(wrong.argmax()) if wrong.any() else None
