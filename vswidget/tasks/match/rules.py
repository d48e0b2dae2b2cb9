"""From a fitted model to one condition, question by question."""

import numpy as np

from ...engine.arrays import Bools, Floats
from ...engine.data.axes import NumberAxis
from ...engine.factvs import hinges
from ...handover.rules.cases import PER_STRATUM, PRICE, Cases
from ...handover.rules.conditions import Condition, Junction, join
from ...handover.rules.covering import as_condition, cover
from ...handover.rules.rule import Rule
from ...handover.rules.tidying import tidy
from ...handover.rules.words import rule_values
from ...table.combine import Tree
from .snapshot import Snapshot

BYSTANDERS = 4.0
"""The weight, in comparisons, of the rows that other questions decide. It keeps a question from being dropped."""
ANSWERED = 0.3
"""The least weight of an answered row: enough that rounding does not carry a bound past it."""


def match_rule(snapshot: Snapshot) -> Rule:
    condition = _fit_condition(snapshot) if len(snapshot.table) else Junction("or", ())
    return Rule(snapshot.table, condition, snapshot.predictions, snapshot.questions.columns[0])


def _fit_condition(snapshot: Snapshot) -> Condition:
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
    minority = int(np.bincount(margins[snapshot.table.inside] > 0, minlength=2).min())
    gains *= np.where(decisive, 1 / price, 0) + min(BYSTANDERS / max(minority, 1), 1 / price)
    sure = snapshot.answered[np.abs(margins[snapshot.answered]) == 1]
    gains[sure] = np.sign(gains[sure]) * np.maximum(np.abs(gains[sure]), min(ANSWERED, 30 / max(len(sure), 1)))
    return snapshot.table.masked(gains)


def _fit_question(snapshot: Snapshot, question: int, gains: Floats, decisive: Bools) -> Condition:
    """Fit to a sample, in which the rows that a first attempt gets wrong or nearly wrong are then favoured."""
    table = snapshot.table
    columns = snapshot.questions.items[question].columns
    everything = Cases(rule_values(table, columns, gains), gains).take(table.admits)
    gains, decisive = gains[table.admits], decisive[table.admits]
    if not everything.values:
        return as_condition(cover(everything))
    strata = ((gains > 0) + 2 * decisive + 4 * _among_wanted(everything, decisive)).astype(np.int8)
    strata[np.isin(table.inside, snapshot.answered)] = 16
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
    near = np.ones(len(decisive), bool)
    wanted = decisive & (cases.gains > 0)
    for column, values in cases.values.items():
        if isinstance(column.axis, NumberAxis) and len(known := values[wanted & np.isfinite(values)]):
            margin = 0.1 * (known.max() - known.min())
            near &= ~((values < known.min() - margin) | (values > known.max() + margin))
    return near
