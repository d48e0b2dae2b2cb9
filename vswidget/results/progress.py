"""How far the labeling has come, and whether it can stop."""

from dataclasses import dataclass

import numpy as np

from ..engine.slips import likely_slips
from ..methods.snapshot import Snapshot
from .outlook import Outlook
from .suspects import contradictions

SETTLED_F = 0.97
"""Nine in ten sampled hypotheses must give the predictions this F. The model is overconfident, so it is above 0.95."""
EXPLORED = 0.015  # hidden matches, as a share of the known; see the stopping benchmark
LEAST_ANSWERS = 10  # before this, confidence comes from the prior
PATIENCE = 40  # answers needed to tell a trend from a bad patch


@dataclass(frozen=True, kw_only=True)
class Progress:
    """Past 120,000 rows the counts are estimates from a sample. `Session.progress` makes these."""

    answers: int
    matches: int
    matches_range: tuple[int, int]
    """Where nine in ten sampled hypotheses put the number of matches. Only an audit can check it."""
    in_doubt: int
    """Unlabeled rows whose probability is between 0.1 and 0.9."""
    most_doubt: str | None
    """The question that holds most of the doubt."""
    log2_volume: float
    done: bool
    advice: str


def assess(snapshot: Snapshot) -> Progress:
    if len(snapshot.labeled) == len(snapshot.table):
        matches = int(np.sum(snapshot.labels == 1))
        doubt, span, question = 0, (matches, matches), None
        done, advice = True, "Every row is labeled." if len(snapshot.table) else "The table has no rows."
    else:
        outlook = Outlook.of(snapshot)
        matches, doubt, doubts = outlook.matches, outlook.in_doubt, outlook.doubt_by_question
        low, high = np.quantile(outlook.drawn_matches, [0.05, 0.95])
        span = min(round(low), matches), min(max(round(high), matches), len(snapshot.table))
        question = snapshot.questions.wordings[int(doubts.argmax())] if doubts.any() else None
        done, advice = _advise(snapshot, outlook, question)
    return Progress(
        answers=len(snapshot.answered),
        matches=matches,
        matches_range=span,
        in_doubt=doubt,
        most_doubt=question,
        log2_volume=min(sum(snapshot.bits), 0.0),
        done=done,
        advice=advice,
    )


def _advise(snapshot: Snapshot, outlook: Outlook, question: str | None) -> tuple[bool, str]:
    if not snapshot.has_match:
        return False, "Still looking for a first match: say which questions each row passes, or give an example."
    cautious_f = float(np.quantile(outlook.drawn_f, 0.1))
    unexplained = _unexplained(snapshot, outlook)
    if len(snapshot.answered) >= PATIENCE and _stalled(snapshot, unexplained is not None, cautious_f):
        about = f' to "{name}"' if (name := unexplained or question) and len(snapshot.rows) > 1 else ""
        return False, f"More answers have stopped helping: the columns do not explain your answers{about}."
    if cautious_f < SETTLED_F or unexplained:
        if question and len(snapshot.rows) > 1:
            return False, f'Keep going: "{question}" accounts for most of the doubt.'
        return False, "Keep going: the boundary is not yet pinned down."
    if likely_slips(snapshot.fit, snapshot.settled).any():
        return False, "Nearly there: one of your answers looks like a slip, so take a second look at it."
    if outlook.unexplored > EXPLORED or len(snapshot.answered) < LEAST_ANSWERS:
        return False, "Nearly there: a few more rows will check for matches in places not yet seen."
    return True, "You can stop: more answers are unlikely to change much, and an audit can confirm it."


def _unexplained(snapshot: Snapshot, outlook: Outlook) -> str | None:
    """A question whose answers are not a function of its columns."""
    twins, doubts = contradictions(snapshot), outlook.doubt_by_question
    for number, (wording, space) in enumerate(zip(snapshot.questions.wordings, snapshot.model.spaces, strict=True)):
        fuzzy = space.fuzzy and doubts[number] > 0.01 * outlook.matches
        insisted = snapshot.fit.answers.confirmed[number, twins[number]].sum()
        if fuzzy or insisted >= 2 or len(twins[number]) > 4 + 0.15 * len(snapshot.answered):
            return wording
    return None


def _stalled(snapshot: Snapshot, unexplained: bool, cautious_f: float) -> bool:
    """The rows in doubt have not fallen over the later half of the answers."""
    answers = len(snapshot.answered)
    if unexplained and (cautious_f >= 0.9 or answers >= 3 * PATIENCE):
        return True
    if not unexplained and (answers < 3 * PATIENCE or cautious_f >= 0.9):
        return False
    doubts = [point.doubt for point in snapshot.recorded_curve() if point.answers > answers / 2 and point.doubt]
    third = len(doubts) // 3
    return third >= 5 and bool(np.median(doubts[-third:]) > 0.8 * np.median(doubts[:third]))
