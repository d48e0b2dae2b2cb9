"""How good the links probably are, counting the matches that the search has missed."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ...core.advice import LEAST_ANSWERS, State, final_advice, has_stalled, is_nearly_exact
from ...engine.calibration import Range, count_range, share_range
from ...engine.outlook import Outlook
from ...engine.selection.pool import in_doubt
from ...table.display import plural
from .compared import WIDEST
from .snapshot import PairSnapshot
from .suspects import slips_by_row

DRAWS = 300
DRAWN_PAIRS = 3_000  # that stand for all, the doubtful ones most
TEMPER = 0.15  # of the weights' deviations: those of a wide prior would put clear pairs in doubt
SHIFT = 0.5  # the deviation of an error that all log odds share
STEEPER, SLOPE = 0.15, 0.25  # the mean and deviation of the log of a factor on them
GROUPED = 0.4  # log odds that a pair gains from being in one group, or loses from not
UNSEEN = (
    0.001,
    1.2,
)  # the matches that no search finds, for each that one does: the median, and the deviation of its log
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


@dataclass(frozen=True, eq=False)
class Draws(Outlook):
    beyond: float

    @classmethod
    def of(cls, snapshot: PairSnapshot, threshold: float | None) -> "Draws":
        """From the posterior of the weights, on a sample in which a pair's chance grows with the doubt about it."""
        fit, pairs, linked, rng = snapshot.fit, snapshot.pairs, snapshot.linked(threshold), np.random.default_rng(0)
        predicted, (same, different) = linked.predictions, fit.implied
        rows = np.flatnonzero(snapshot.table.admits & ~same & ~different)
        doubt = expit(-np.abs(fit.logits[rows]) / 2) * pairs.stands_for[rows] + 1e-9
        chosen = (
            np.minimum(DRAWN_PAIRS * doubt / max(doubt.sum(), 1e-9), 1)
            if len(rows) > DRAWN_PAIRS
            else np.ones(len(rows))
        )
        taken = rng.random(len(rows)) < chosen
        rows, counts = rows[taken], 1 / chosen[taken]

        weights = rng.multivariate_normal(
            fit.weights, TEMPER**2 * np.linalg.inv(fit.precision), DRAWS, method="cholesky"
        )
        scales, shifts = (
            np.exp(STEEPER + SLOPE * rng.standard_normal((DRAWS, 1))),
            SHIFT * rng.standard_normal((DRAWS, 1)),
        )
        logits = fit.steepness * weights @ fit.rows(rows).T
        if pairs.compared.is_one_table:  # the other pairs of a group speak too
            logits = logits + GROUPED * np.where(predicted[rows], 1, -1)
        chances = expit(scales * logits + shifts)
        listed = int(predicted.sum())
        wrong = np.minimum((1 - chances) @ (counts * predicted[rows]), listed) + np.sum(predicted & different)
        stand_ins = counts * np.where(predicted[rows], 0, pairs.stands_for[rows])
        if not pairs.compared.is_one_table:  # there a group takes in what the search has missed
            stand_ins += counts * predicted[rows] * (pairs.stands_for[rows] - 1)
        total = listed + linked.unlisted
        found, missed = (
            total * (1 - wrong / max(listed, 1)),
            chances @ stand_ins + np.sum(same & ~predicted & snapshot.table.admits),
        )
        unseen = found * UNSEEN[0] * np.exp(UNSEEN[1] * rng.standard_normal(DRAWS))
        beyond = np.median(chances @ (stand_ins * (pairs.beyond[rows] > 0)) + unseen)
        return cls(np.array(total), found, missed + unseen, float(beyond))


def assess_pairs(snapshot: PairSnapshot, threshold: float | None = None) -> PairProgress:
    draws, is_ranged = Draws.of(snapshot, threshold), len(snapshot.labeled) >= LEAST_RANGED
    state, advice = _advise(snapshot, draws)
    matched = [ends[snapshot.linked(threshold).predictions] for ends in snapshot.pairs.found]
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


def _advise(snapshot: PairSnapshot, draws: Draws) -> tuple[State, str]:
    fit, training, (same, different) = snapshot.fit, snapshot.training, snapshot.fit.implied
    if (same | different)[snapshot.table.admits].all():
        return "exact", "Every pair is labeled." if len(snapshot.table) else "No two rows have anything in common."
    if not len(fit.positions):
        return "learning", "Say whether the two rows are the same thing."
    if not is_nearly_exact(draws.f):
        if draws.beyond > np.median(draws.missed) / 2 and snapshot.pairs.beyond.max() > WIDEST:
            return "limited", "Many matches are too unlike each other to be found. Check the columns, under Set-up."
        if has_stalled(snapshot.past.curve(), len(training.said)):
            return "limited", "More answers help little now: the columns hardly tell the close calls apart."
        doubtful = int(in_doubt(snapshot.probabilities).sum())
        return (
            "learning",
            f"Keep going: {plural(doubtful, 'pair')} in doubt."
            if doubtful
            else "Keep going: a few more will check the close calls.",
        )
    unchecked = "the close calls, and what the search left out" if len(fit.positions) < LEAST_ANSWERS else ""
    return final_advice(training, slips_by_row(fit, training), unchecked)
