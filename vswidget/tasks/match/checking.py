"""How far the model has proved itself on rows that it was sure about."""

import numpy as np

from ...core.situation import Situation
from ...engine.factvs import Factored, Rows
from ...engine.learning import Fit
from ...engine.selection.checks import checks_passed

MOST_CHECKS = 11  # more would outlast the answers that most formulas take to learn
NARROW = 2  # columns; a few dozen answers cannot cover the ground in more
WIDE_CHECKS = 16  # among many columns other boundaries fit as well; the `reasons` benchmark counts the false claims


def makes_checks(model: Factored) -> bool:
    """The published methods make none, and under noise a failed one would refute nothing."""
    return not model.by_vote and not any(space.fuzzy for space in model.spaces)


def is_wide(rows: Rows, fit: Fit) -> bool:
    """Some question of many columns rules rows out."""
    return any(len(p.axes) > NARROW and (beliefs < 0.5).any() for p, beliefs in zip(rows, fit.beliefs, strict=True))


def record(situation: Situation, fit: Fit) -> float:
    """The checks passed. A row that the model never showed is judged by what the other answers say of it."""
    left_out = fit.model.logic.probability(np.where(fit.answers.informative, fit.left_out, 0.5))
    foreseen = np.where(np.isnan(situation.foreseen), left_out, situation.foreseen)
    steered = ~np.isnan(situation.foreseen) & makes_checks(fit.model)
    labeled, chances = ~np.isnan(situation.labels), 1 - np.abs(situation.labels - foreseen)
    return checks_passed(chances[labeled], situation.checked[labeled], steered[labeled])
