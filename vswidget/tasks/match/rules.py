"""From a fitted model to one condition, question by question, and its sampled hypotheses as rules."""

import numpy as np

from ...engine.arrays import Bools, Floats
from ...engine.factvs import hinges
from ...engine.scores import precision_recall_f
from ...engine.spaces.union import noisy_share
from ...handover.rules.conditions import NEVER, Condition, join, selected
from ...handover.rules.fitting import PRICE, best_condition
from ...handover.rules.rule import Rule
from ...handover.rules.simplifying import simplified
from ...handover.rules.writing import in_words
from ...table.combine import Tree
from .snapshot import Snapshot

BYSTANDERS = 4.0
"""The weight, in comparisons, of the rows that other questions decide. It keeps a question from being dropped."""
ANSWERED = 0.3
"""The least weight of an answered row: enough that rounding does not carry a bound past it."""
ROWS = 1_000  # on which a hypothesis is put into words
TRIED = 8  # hypotheses, among which the shortest are shown
LIKENESS = 0.95  # the F-score against a hypothesis from which a rule stands for it
MOSTLY_NOISE = 0.8  # the weight of the noisy families past which no rule is shown
ANSWER_GAIN = 2.0  # the gain of an answered row: more than a comparison costs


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


def sampled_rules(snapshot: Snapshot, question: int, count: int = 3) -> list[str]:
    """Different rules that each fit the answers, shortest first. None while the best fit is a curve or a noisy sum."""
    table, space, answered = snapshot.table, snapshot.model.spaces[question], snapshot.answered
    if not len(answered) or noisy_share(space) > MOSTLY_NOISE:
        return []
    columns, rows = snapshot.questions.items[question].columns, np.union1d(answered, table.sample(ROWS))
    is_answered, frame, texts = np.isin(rows, answered), table.frame.take(rows), []
    told = snapshot.fit.answers.informative[question]  # a noisy family's draw may go against these
    places, believed = np.searchsorted(rows, answered[told]), snapshot.fit.beliefs[question, told] > 0.5
    for says_yes in space.draw(snapshot.rows[question].take(rows), TRIED, np.random.default_rng(0)) > 0:
        weights = np.where(is_answered, ANSWER_GAIN, 1 / (PRICE * max(says_yes.sum(), 1)))
        rule = best_condition(table, columns, rows, np.where(says_yes, weights, -weights), plain=True)
        held = selected(rule, frame)
        if (held[places] == believed).all() and precision_recall_f(held, says_yes)[2] >= LIKENESS:
            texts.append(in_words(simplified(rule)))
    return sorted(dict.fromkeys(texts), key=len)[:count]
