"""How good the links probably are, and whether the labeling can stop."""

from dataclasses import dataclass

import numpy as np

from ...core.advice import LEAST_ANSWERS, State, final_advice, has_stalled, is_nearly_exact
from ...engine.calibration import Range, count_range, share_range
from ...engine.selection.pool import in_doubt
from ...table.display import plural
from .candidates.search import WIDEST
from .outlook import PairOutlook
from .snapshot import PairSnapshot
from .suspects import slips_by_row

LEAST_RANGED = 5  # answers, before which the ranges would be the prior's alone
REPEATED = 0.02  # of the matches; with fewer that share a record, the link is one-to-one


@dataclass(frozen=True, kw_only=True)
class PairProgress:
    """Ranges are at 90%, count the matches that the search has missed, and are None before five answers."""

    answers: int
    """How many rows have been answered."""
    matches: int
    """The predicted pairs."""
    matches_range: tuple[int, int] | None
    """A 90% range for the true number of matches."""
    in_doubt: int
    """Pairs whose probability is between 0.1 and 0.9."""
    beyond: int
    """The matches that are expected outside the candidates."""
    one_to_one: bool | None
    """Whether hardly any row has two matches. None in one table."""
    expected_f: float | None
    """The likeliest F-score, from 0 to 1."""
    f_range: Range | None
    """A 90% range for the F-score."""
    precision_range: Range | None
    """A 90% range for the share of the predicted matches that are right."""
    recall_range: Range | None
    """A 90% range for the share of the true matches that are predicted."""
    state: State
    """It is "learning", "exact", or "limited" when more answers help little."""
    done: bool
    """Whether you can stop."""
    advice: str
    """What to do next, in a sentence."""


def assess_pairs(snapshot: PairSnapshot, threshold: float | None = None) -> PairProgress:
    draws = PairOutlook.of(snapshot, threshold)
    is_ranged = len(snapshot.labeled) >= LEAST_RANGED
    state, advice = _advise(snapshot, draws)
    matched = [ends[snapshot.links(threshold).predictions] for ends in snapshot.pairs.records]
    repeated = max(len(ends) - len(np.unique(ends)) for ends in matched)
    return PairProgress(
        answers=len(snapshot.training.said),
        matches=int(draws.predicted),
        matches_range=count_range(draws.rows) if is_ranged else None,
        in_doubt=int(in_doubt(snapshot.probabilities).sum()),
        beyond=round(draws.beyond),
        one_to_one=None if snapshot.pairs.compared.is_one_table else bool(repeated <= REPEATED * draws.predicted),
        expected_f=float(np.median(draws.f)) if is_ranged else None,
        f_range=share_range(draws.f) if is_ranged else None,
        precision_range=share_range(draws.precision) if is_ranged else None,
        recall_range=share_range(draws.recall) if is_ranged else None,
        state=state,
        done=state == "exact",
        advice=advice,
    )


def _advise(snapshot: PairSnapshot, draws: PairOutlook) -> tuple[State, str]:
    fit = snapshot.fit
    training = snapshot.training
    same, different = snapshot.fit.implied
    if (same | different)[snapshot.table.admits].all():
        return "exact", "Every pair is labeled." if len(snapshot.table) else "No two rows have anything in common."
    if not len(fit.positions):
        return "learning", "Say whether the two rows are the same thing."
    if not is_nearly_exact(draws.f):
        if draws.beyond > np.median(draws.missed) / 2 and snapshot.pairs.beyond.max() > WIDEST:
            return "limited", "Many matches are too unlike each other to be found. Check the columns, under Set-up."
        if has_stalled(snapshot.past.curve(), len(training.said)):
            return "limited", "More answers help little now: the columns hardly tell the close calls apart."
        if doubtful := int(in_doubt(snapshot.probabilities).sum()):
            return "learning", f"Keep going: {plural(doubtful, 'pair')} in doubt."
        return "learning", "Keep going: a few more will check the close calls."
    unchecked = "the close calls, and what the search left out" if len(fit.positions) < LEAST_ANSWERS else ""
    return final_advice(training, slips_by_row(fit, training), unchecked)
