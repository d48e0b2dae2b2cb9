"""How far the labeling has come, and whether it can stop."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...core.situation import Situation
from ...engine.slips import likely_slips
from ...table.display import plural, shorten
from ...table.notices import CONSTANT, LEFTOVER
from .checking import MOST_CHECKS, WIDE_CHECKS, is_wide, record
from .outlook import Outlook, pace
from .snapshot import Snapshot
from .suspects import contradictions

State = Literal["learning", "limited", "exact"]

SETTLED_F = 0.96
"""Nine in ten sampled hypotheses must give the predictions this F. The model is overconfident, so it is above 0.95."""
LEAST_CHECKS = 6  # passed in a row, where no ground is left that could hide many matches
HIDDEN_PER_CHECK = 0.005  # one more is needed for each such share of the known matches that it could hide
LEAST_YESES = 3  # a boundary around fewer can be drawn through any columns
WIDE_YESES = 8  # among many columns, a tight box fits a handful of chance yeses
LEAST_GAIN = 0.0004  # of expected F for each answer, which is a point for 25 answers
HELD, RECOVERY = 3, 3.0  # milestones for which a slow pace holds, unless it picks up to so many times that gain
PATIENCE = 30  # answers needed to tell a trend from a bad patch
GIVING_UP = 120  # answers after which a sharp boundary that has not been found is not expected


@dataclass(frozen=True, kw_only=True)
class Progress:
    """Past 120,000 rows the counts are estimates from a sample. `Session.progress` makes these."""

    answers: int
    matches: int
    """Predicted."""
    matches_range: tuple[int, int]
    """A 90% range for the true number of matches. Only an audit can check it."""
    in_doubt: int
    """Unlabeled rows whose probability is between 0.1 and 0.9, or the width of that range if it is more."""
    most_doubt: str | None
    """The question that holds most of the doubt."""
    log2_volume: float
    done: bool
    """The state is "exact"."""
    advice: str
    state: State = "learning"
    """Or "limited", as good as these columns allow; or "exact"."""
    expected_f: float | None = None
    """The F-score from 0 to 1, if the probabilities are right. None until there is a match."""


def assess(snapshot: Snapshot) -> Progress:
    outlook, question = Outlook(snapshot), None
    state: State = "exact"
    if len(snapshot.labeled) == len(snapshot.table.inside) and not len(snapshot.situation.review):
        advice = "Every row is labeled." if len(snapshot.table) else "The table has no rows."
    else:
        doubts = outlook.doubt_by_question
        question = snapshot.questions.wordings[int(doubts.argmax())] if doubts.any() else None
        state, advice = _advise(snapshot, outlook, question if len(snapshot.rows) > 1 else None)
    return Progress(
        answers=len(snapshot.answered),
        matches=outlook.matches,
        matches_range=outlook.matches_range,
        in_doubt=outlook.in_doubt,
        most_doubt=question,
        log2_volume=min(sum(snapshot.bits), 0.0),
        done=state == "exact",
        advice=advice,
        state=state,
        expected_f=snapshot.expected().f if snapshot.has_match else None,
    )


def _advise(snapshot: Snapshot, outlook: Outlook, question: str | None) -> tuple[State, str]:
    if len(snapshot.situation.review):
        return "learning", "Keep going: some earlier answers need another look since your change."
    if not snapshot.has_match:
        return "learning", "Still looking for a first match: say what rules each row out, or open one under Find."
    unexplained = _unexplained(snapshot, outlook)
    if unexplained or outlook.cautious_f < SETTLED_F:
        if _stalled(snapshot, unexplained is not None):
            return "limited", _limited(snapshot, (unexplained or question) if len(snapshot.rows) > 1 else None)
        if question:
            return "learning", f'Keep going: "{shorten(question, 60)}" accounts for most of the doubt.'
        return "learning", "Keep going: your answers are still improving the predictions."
    if _too_few_yeses(snapshot):
        return "learning", f"Too few matches so far to trust a pattern: find or give another.{_unread(snapshot)}"
    if snapshot.situation.disputed:
        return "learning", disputes_advice(snapshot.situation)
    if likely_slips(snapshot.fit, snapshot.settled).any():
        return "learning", "Nearly there: one of your answers looks like a slip, so take a second look at it."
    if not _checked_enough(snapshot, outlook):
        return "learning", "Nearly there: some spot checks will test the model where it feels sure."
    passed = "You can stop: one boundary fits your answers, and it has passed its spot checks."
    if is_wide(snapshot.rows, snapshot.fit):
        return "exact", f"{passed} Among this many columns, matches unlike yours can still hide."
    return "exact", passed


def _checked_enough(snapshot: Snapshot, outlook: Outlook) -> bool:
    passed = record(snapshot.situation, snapshot.fit)
    if is_wide(snapshot.rows, snapshot.fit):
        return passed >= WIDE_CHECKS
    if outlook.matches > len(snapshot.table.inside) / 2:  # then it is non-matches that may hide, in any of the ground
        return passed >= MOST_CHECKS
    return passed >= LEAST_CHECKS and passed >= min(LEAST_CHECKS + outlook.unexplored / HIDDEN_PER_CHECK, MOST_CHECKS)


def disputes_advice(situation: Situation) -> str:
    return f"Nearly there: settle the {plural(len(situation.disputed), 'row')} that people disagree on, under History."


def _limited(snapshot: Snapshot, question: str | None) -> str:
    about = f' for "{shorten(question, 30)}"' if question else ""
    estimate = min(round(100 * snapshot.expected().f), 99)
    return (
        f"More answers now help little; another column{about} may. The model puts F at about {estimate}%, "
        f"but can be 20 points off: an audit measures it.{_unread(snapshot)}"
    )


def _unread(snapshot: Snapshot) -> str:
    names = [name for name, why in snapshot.table.left_out.items() if why not in (CONSTANT, LEFTOVER)]
    return f" Not read: {shorten(', '.join(names), 40)}." if names else ""


def _too_few_yeses(snapshot: Snapshot) -> bool:
    least = WIDE_YESES if is_wide(snapshot.rows, snapshot.fit) else LEAST_YESES
    if np.sum(snapshot.labels == 1) >= least:
        return False
    needed, said = snapshot.model.logic.required, snapshot.fit.answers.values
    return not needed or any(np.sum(said[question] == answer) < least for question, answer in needed)


def _unexplained(snapshot: Snapshot, outlook: Outlook) -> str | None:
    """A question whose answers are not a function of its columns."""
    twins, doubts = contradictions(snapshot), outlook.doubt_by_question
    for number, (wording, space) in enumerate(zip(snapshot.questions.wordings, snapshot.model.spaces, strict=True)):
        fuzzy = space.fuzzy and (doubts[number] > 0.002 * outlook.matches or len(doubts) == 1)
        insisted = snapshot.fit.answers.confirmed[number, twins[number]].sum()
        if fuzzy or insisted >= 2 or len(twins[number]) > 4 + 0.15 * len(snapshot.answered):
            return wording
    return None


def _stalled(snapshot: Snapshot, unexplained: bool) -> bool:
    """A pace near the limit would flicker, so it is judged only at milestones, and a slow one holds for a few."""
    patience = PATIENCE if unexplained else GIVING_UP
    fits = [fit for fit in snapshot.milestones[:HELD] if len(fit.answers) >= patience]
    if not fits or (latest := pace(snapshot, fits[0])) > RECOVERY * LEAST_GAIN:
        return False
    return latest < LEAST_GAIN or any(pace(snapshot, fit) < LEAST_GAIN for fit in fits[1:])
