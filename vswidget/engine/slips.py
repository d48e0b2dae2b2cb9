"""Which answers the others contradict, and when to ask about one again."""

import numpy as np

from .arrays import Bools, Floats
from .learning import Fit

SECOND_LOOK = 0.3  # the chance of being wrong from which an answer is worth one more question
RATE_IF_FUZZY = 0.1  # above every estimated rate, so that slips hidden in the fuzz are still looked at
FIRST_LOOK, FIRST_LOOK_IF_FUZZY = 5, 20  # answers; one more look is allowed each time that they double


def chances(fit: Fit) -> Floats:
    """The chance of each answer given all the others: questions by rows, and a last line for bare labels.

    It is 1 for an answer that is absent or confirmed.
    """
    answers = fit.answers
    left_out = 1 - np.abs(answers.values - fit.left_out)
    stacked = np.vstack([np.nan_to_num(left_out, nan=1), fit.verdict_chances])
    return np.where(np.vstack([answers.confirmed, answers.confirmed.all(axis=0)]), 1, stacked)


def wrong_chances(fit: Fit, chance: Floats, least_rate: float = 0.0) -> Floats:
    """The probability that each answer is a slip, from its `chance` given the others."""
    # A fuzzy boundary absorbs slips, which would then never raise the estimated rate.
    fuzzy = [space.fuzzy for space in fit.model.spaces]
    rate = np.where([*fuzzy, any(fuzzy)], RATE_IF_FUZZY, max(fit.slip_rate, least_rate))[:, None]
    return np.asarray(rate * (1 - chance) / (rate * (1 - chance) + (1 - rate) * chance + 1e-300))


def likely_slips(fit: Fit, settled: Bools) -> Floats:
    """For each answered row, the probability that it holds a wrong answer, or 0 if that is not worth a look."""
    wrong = wrong_chances(fit, np.where(settled, 1, chances(fit))).max(axis=0)
    return np.where(wrong > SECOND_LOOK, wrong, 0)


def may_look_again(looks: int, answers: int, corrections: int, first: int = FIRST_LOOK_IF_FUZZY) -> bool:
    """Looks that find nothing make the next one wait longer, and each correction earns three more."""
    return bool(looks < 3 * corrections + np.log2(answers / first + 1e-9))


def worth_a_second_look(fit: Fit, settled: Bools, looks: int, asked: int) -> int | None:
    """Which answered row to show again, if any.

    The looks never outnumber by more than one the new rows `asked`, so that after an import the two take turns.
    """
    # Under noise most surprises are no slips. A few looks tell the two apart.
    first = FIRST_LOOK_IF_FUZZY if all(space.fuzzy for space in fit.model.spaces) else FIRST_LOOK
    if fit.presumed and asked < first:  # so far, little but the presumed noes speaks against an example
        return None
    if looks > asked or not may_look_again(looks, len(fit.answers), fit.answers.corrections, first):
        return None
    wrong = likely_slips(fit, settled)
    return int(wrong.argmax()) if wrong.any() else None
