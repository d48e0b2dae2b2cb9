"""How far the model has proved itself on rows that it was sure about."""

import numpy as np

from ..engine.learning import Fit
from ..engine.selection.checks import checks_passed
from .situation import Situation

MOST_CHECKS = 11  # more would outlast the answers that most formulas take to learn


def record(situation: Situation, fit: Fit) -> float:
    """The checks passed. A row that the model never showed is judged by what the other answers say of it."""
    left_out = fit.model.logic.probability(np.where(fit.answers.informative, fit.left_out, 0.5))
    foreseen = np.where(np.isnan(situation.foreseen), left_out, situation.foreseen)
    steered = ~np.isnan(situation.foreseen) & (not fit.model.by_vote)  # the published methods make no checks
    labeled, chances = ~np.isnan(situation.labels), 1 - np.abs(situation.labels - foreseen)
    return checks_passed(chances[labeled], situation.checked[labeled], steered[labeled])
