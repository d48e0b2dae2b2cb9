"""How far the labeling has come, and whether it can stop."""

from dataclasses import dataclass
from itertools import pairwise

from ...core.advice import EXACT_SCORE, PATIENCE, SECOND_LOOK_ADVICE, State, budget_advice, disputes_advice
from ...engine.calibration import Range
from ...engine.slips import likely_slips
from ...engine.spaces.union import noisy_share
from ...table.display import shorten
from ...table.notices import CONSTANT, LEFTOVER
from .outlook import Outlook, pace, ranges_at
from .snapshot import Snapshot
from .suspects import changed_mind

LEAST_GAIN = 0.0004  # of expected F for each answer, which is a point for 25 answers
PATIENCE_IF_NOISY = 40  # answers; a sharp boundary may still be found after many more
NOISE_RULED_OUT = 0.05  # the weight of the noisy families below which the answers follow a formula after all


@dataclass(frozen=True, kw_only=True)
class Progress:
    """Past 120,000 rows the counts are estimates from a sample. `Session.progress` makes these."""

    answers: int
    """How many rows have been answered."""
    matches: int
    """Predicted."""
    matches_range: tuple[int, int]
    """A 90% range for the true number of matches. With too little evidence, it is all that the labels leave open."""
    in_doubt: int
    """Unlabeled rows whose probability is between 0.1 and 0.9."""
    most_doubt: str | None
    """The question that holds most of the doubt."""
    log2_volume: float
    """The share of the hypotheses that still fit the answers, as a power of two."""
    done: bool
    """The state is "exact"."""
    advice: str
    """What to do next, in a sentence."""
    state: State = "learning"
    """Or "limited", as good as these columns allow; or "exact"."""
    expected_f: float | None = None
    """The likeliest F-score, from 0 to 1. This and the three ranges are None while there is too little evidence."""
    f_range: Range | None = None
    """A 90% range for the F-score."""
    precision_range: Range | None = None
    """A 90% range for the share of the predicted matches that are right."""
    recall_range: Range | None = None
    """A 90% range for the share of the true matches that are predicted."""


def assess(snapshot: Snapshot) -> Progress:
    outlook, ranges, question = Outlook.of(snapshot), ranges_at(snapshot), None
    state: State = "exact"
    if len(snapshot.labeled) == len(snapshot.table.inside) and not len(snapshot.training.review):
        advice = "Every row is labeled." if len(snapshot.table) else "The table has no rows."
    else:
        doubts = outlook.doubt_by_question
        question = snapshot.questions.wordings[int(doubts.argmax())] if doubts.any() else None
        state, advice = _advise(snapshot, question if len(snapshot.rows) > 1 else None)
    return Progress(
        answers=len(snapshot.answered),
        matches=ranges.predicted,
        matches_range=ranges.matches,
        in_doubt=outlook.in_doubt,
        most_doubt=question,
        log2_volume=min(sum(snapshot.bits), 0.0),
        done=state == "exact",
        advice=advice,
        state=state,
        expected_f=outlook.likeliest_f if ranges.f else None,
        f_range=ranges.f,
        precision_range=ranges.precision,
        recall_range=ranges.recall,
    )


def is_exact(snapshot: Snapshot) -> bool:
    """The boundary has passed its checks, the hypotheses agree, and no answer is in question."""
    training = snapshot.training
    return Outlook.of(snapshot).is_vouched_for and not (
        len(training.review) or training.disputed or _has_slips(snapshot)
    )


def _advise(snapshot: Snapshot, question: str | None) -> tuple[State, str]:
    training, outlook = snapshot.training, Outlook.of(snapshot)
    if len(training.review):
        return "learning", "Keep going: some earlier answers need another look since your change."
    if snapshot.has_budget:
        return "learning", budget_advice(training, len(snapshot.table.inside))
    if not snapshot.has_match:
        return "learning", "Still looking for a first match: say what rules each row out, or open one under Find."
    if is_exact(snapshot):
        return "exact", "You can stop: one boundary fits your answers, and it has passed its spot checks."
    if changed := changed_mind(snapshot):
        return "learning", _change_of_mind(snapshot, *changed)
    if training.disputed and outlook.likeliest_f >= EXACT_SCORE:
        return "learning", disputes_advice(training)
    if not outlook.is_settled:
        if _has_stalled(snapshot):
            return "limited", _limited(snapshot, question)
        if not outlook.in_doubt:
            return "learning", "Keep going: one boundary fits so far, and a few more answers will test it."
        if question:
            return "learning", f'Keep going: "{shorten(question, 60)}" accounts for most of the doubt.'
        return "learning", "Keep going: your answers are still improving the predictions."
    if _has_slips(snapshot):
        return "learning", SECOND_LOOK_ADVICE
    if snapshot.record.lacks_only_skill:
        return "learning", f"Too few matches so far to trust a pattern: find or give another.{_unread(snapshot)}"
    if snapshot.record.is_proven:
        return (
            "limited",
            "One rule fits, but matches this rare can hide. Point at what rules a row out, or add an example.",
        )
    return "learning", "Nearly there: some spot checks will test the model where it feels sure."


def _change_of_mind(snapshot: Snapshot, question: int, says_yes: bool) -> str:
    now, before = ("yes", "no") if says_yes else ("no", "yes")
    about = f' to "{shorten(snapshot.questions.wordings[question], 30)}"' * (len(snapshot.rows) > 1)
    return (
        f"You now say {now}{about} where you used to say {before}. If you have changed your mind, revisit the "
        "question, which asks its old answers again."
    )


def _limited(snapshot: Snapshot, question: str | None) -> str:
    about = f' for "{shorten(question, 30)}"' if question else ""
    return f"More answers now help little; another column{about} may. An audit narrows the range.{_unread(snapshot)}"


def _unread(snapshot: Snapshot) -> str:
    names = [name for name, why in snapshot.table.left_out.items() if why not in (CONSTANT, LEFTOVER)]
    return f" Not read: {shorten(', '.join(names), 40)}." if names else ""


def _has_slips(snapshot: Snapshot) -> bool:
    return bool(likely_slips(snapshot.fit, snapshot.settled).any())


def _has_stalled(snapshot: Snapshot) -> bool:
    """The pace was slow at two milestones running. Past milestones do not change, so neither does the advice."""
    may_be_noisy = max(map(noisy_share, snapshot.model.spaces)) > NOISE_RULED_OUT
    slow = (
        (answers >= PATIENCE or (answers >= PATIENCE_IF_NOISY and may_be_noisy and fit.model.is_noisy))
        and pace(snapshot, fit) < LEAST_GAIN
        for fit in reversed(snapshot.past.milestones)
        for answers in [len(fit.answers)]
    )
    return any(first and second for first, second in pairwise(slow))
