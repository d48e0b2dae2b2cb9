"""From a fitted model to one condition, question by question."""

import numpy as np

from ..engine.arrays import Bools, Floats
from ..engine.data.axes import NumberAxis
from ..engine.factvs import hinges
from ..methods.snapshot import Snapshot
from ..table.combine import Tree
from .cases import PER_STRATUM, Cases
from .conditions import Condition, join
from .covering import as_condition, cover
from .tidying import tidy
from .words import rule_values

PRICE = 0.01
"""The share of the matches that a comparison must put right."""
BYSTANDERS = 4.0
"""The weight, in comparisons, of the rows that other questions decide. It keeps a question from being dropped."""
ANSWERED = 0.3
"""The least weight of an answered row: enough that rounding does not carry a bound past it."""


def fit_condition(snapshot: Snapshot) -> Condition:
    chances = snapshot.chances()
    decisive = hinges(snapshot.model.logic, (chances > 0.5).astype(np.float32)) != 0
    price = PRICE * max(int(snapshot.predictions.sum()), 1)

    def build(tree: Tree, negated: bool) -> Condition:
        if isinstance(tree, int):
            margins = (2 * chances[tree] - 1) * (-1 if negated else 1)
            return _fit_question(snapshot, tree, _gains(snapshot, margins, decisive[tree], price), decisive[tree])
        word, operands = tree
        parts = [build(operand, negated != (word == "not")) for operand in operands]
        return join("and" if (word == "all") != negated else "or", parts)

    return build(snapshot.questions.combine.tree, False)


def _gains(snapshot: Snapshot, margins: Floats, decisive: Bools, price: float) -> Floats:
    """A row counts for less where the model is unsure, which is where a rounder number may be the true one."""
    gains = np.where(margins > 0, 1, -1) * (np.abs(margins) + 1e-3)
    minority = min(int(np.sum(margins > 0)), int(np.sum(margins <= 0)))
    gains *= np.where(decisive, 1 / price, 0) + min(BYSTANDERS / max(minority, 1), 1 / price)
    sure = snapshot.answered[np.abs(margins[snapshot.answered]) == 1]
    gains[sure] = np.sign(gains[sure]) * np.maximum(np.abs(gains[sure]), min(ANSWERED, 30 / max(len(sure), 1)))
    return np.asarray(gains)


def _fit_question(snapshot: Snapshot, question: int, gains: Floats, decisive: Bools) -> Condition:
    """Fit to a sample, in which the rows that a first attempt gets wrong or nearly wrong are then favoured."""
    columns = snapshot.questions.items[question].columns
    everything = Cases(rule_values(snapshot.table, columns, gains), gains)
    if not everything.values:
        return as_condition(cover(everything))
    strata = ((gains > 0) + 2 * decisive + 4 * _among_wanted(everything, decisive)).astype(np.int8)
    strata[snapshot.answered] = 16
    for _ in range(2):
        terms = cover(everything.sampled(strata))
        condition = as_condition(tidy(terms, everything.take(np.abs(gains) > 0)))
        wrong = condition.holds(everything.values) != (gains > 0)
        if np.bincount(strata).max() <= PER_STRATUM or np.abs(gains[wrong]).sum() < 2:
            break
        strata[wrong] |= 8
    return condition


def _among_wanted(cases: Cases, decisive: Bools) -> Bools:
    """In or near the box around the wanted rows, which may be a speck in the table."""
    near, wanted = np.ones(len(decisive), bool), decisive & (cases.gains > 0)
    for column, values in cases.values.items():
        if isinstance(column.axis, NumberAxis) and len(known := values[wanted & np.isfinite(values)]):
            margin = 0.1 * (known.max() - known.min())
            near &= ~((values < known.min() - margin) | (values > known.max() + margin))
    return near
