"""From a fitted model to one condition, question by question."""

import numpy as np

from ...engine.arrays import Bools, Floats
from ...engine.factvs import hinges
from ...handover.rules.conditions import NEVER, Condition, join
from ...handover.rules.fitting import PRICE, best_condition
from ...handover.rules.rule import Rule
from ...table.combine import Tree
from .snapshot import Snapshot

BYSTANDERS = 4.0
"""The weight, in comparisons, of the rows that other questions decide. It keeps a question from being dropped."""
ANSWERED = 0.3
"""The least weight of an answered row: enough that rounding does not carry a bound past it."""


def match_rule(snapshot: Snapshot) -> Rule:
    condition = _fit_condition(snapshot) if len(snapshot.table) else NEVER
    return Rule(snapshot.table, condition, snapshot.predictions, snapshot.questions.columns[0])


def _fit_condition(snapshot: Snapshot) -> Condition:
    table, chances = snapshot.table, snapshot.chances()
    decisive = hinges(snapshot.model.logic, (chances > 0.5).astype(np.float32)) != 0
    price = PRICE * max(int(snapshot.predictions.sum()), 1)

    def build(tree: Tree, negated: bool) -> Condition:
        if isinstance(tree, int):
            margins = (2 * chances[tree] - 1) * (-1 if negated else 1)
            gains = _gains(snapshot, margins, decisive[tree], price)[table.inside]
            return best_condition(table, snapshot.questions.items[tree].columns, table.inside, gains)
        word, operands = tree
        parts = [build(operand, negated != (word == "not")) for operand in operands]
        return join("and" if (word == "all") != negated else "or", parts)

    return build(snapshot.questions.combine.tree, False)


def _gains(snapshot: Snapshot, margins: Floats, decisive: Bools, price: float) -> Floats:
    """A row counts for less where the model is unsure, which is where a rounder number may be the true one."""
    gains = np.where(margins > 0, 1, -1) * (np.abs(margins) + 1e-3)
    minority = int(np.bincount(margins[snapshot.table.inside] > 0, minlength=2).min())
    gains *= np.where(decisive, 1 / price, 0) + min(BYSTANDERS / max(minority, 1), 1 / price)
    sure = snapshot.answered[np.abs(margins[snapshot.answered]) == 1]
    gains[sure] = np.sign(gains[sure]) * np.maximum(np.abs(gains[sure]), min(ANSWERED, 30 / max(len(sure), 1)))
    return gains
