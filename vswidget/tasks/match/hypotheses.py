"""A question's sampled hypotheses, as rules that people can read."""

import numpy as np

from ...engine.scores import precision_recall_f
from ...engine.spaces.union import noisy_share
from ...handover.rules.conditions import selected
from ...handover.rules.fitting import PRICE, best_condition
from ...handover.rules.simplifying import simplified
from ...handover.rules.writing import in_words
from .snapshot import Snapshot

ROWS = 1_000  # on which a hypothesis is put into words
TRIED = 8  # hypotheses, among which the shortest are shown
LIKENESS = 0.95  # the F-score against a hypothesis from which a rule stands for it
MOSTLY_NOISE = 0.8  # the weight of the noisy families past which no rule is shown
ANSWERED = 2.0  # the gain of an answered row: more than a comparison costs


def sampled_rules(snapshot: Snapshot, question: int, count: int = 3) -> list[str]:
    """Different rules that each fit the answers, shortest first. None while the best fit is a curve or a noisy sum."""
    table, space, answered = snapshot.table, snapshot.model.spaces[question], snapshot.answered
    if not len(answered) or noisy_share(space) > MOSTLY_NOISE:
        return []
    columns, rows = snapshot.questions.items[question].columns, np.union1d(answered, table.sample(ROWS))
    is_answered, frame, texts = np.isin(rows, answered), table.frame.take(rows), []
    for says_yes in space.draw(snapshot.rows[question].take(rows), TRIED, np.random.default_rng(0)) > 0:
        weights = np.where(is_answered, ANSWERED, 1 / (PRICE * max(says_yes.sum(), 1)))
        rule = best_condition(table, columns, rows, np.where(says_yes, weights, -weights), plain=True)
        held = selected(rule, frame)
        if (held == says_yes)[is_answered].all() and precision_recall_f(held, says_yes)[2] >= LIKENESS:
            texts.append(in_words(simplified(rule)))
    return sorted(dict.fromkeys(texts), key=len)[:count]
