"""How far the model has proved itself on rows that it was sure about."""

import numpy as np

from ..engine.factvs import Factored
from ..engine.learning import Fit
from ..engine.selection.checks import checks_passed
from .situation import Situation

MOST_CHECKS = 11  # more would outlast the answers that most formulas take to learn


def makes_checks(model: Factored) -> bool:
    """The published methods make none, and under noise a failed one would prove nothing."""
    return not model.by_vote and not any(space.fuzzy for space in model.spaces)


def record(situation: Situation, fit: Fit) -> float:
    """The checks passed. A row that the model never showed is judged by what the other answers say of it."""
    left_out = fit.model.logic.probability(np.where(fit.answers.informative, fit.left_out, 0.5))
    foreseen = np.where(np.isnan(situation.foreseen), left_out, situation.foreseen)
    steered = ~np.isnan(situation.foreseen) & makes_checks(fit.model)
    labeled, chances = ~np.isnan(situation.labels), 1 - np.abs(situation.labels - foreseen)
    return checks_passed(chances[labeled], situation.checked[labeled], steered[labeled])
