"""How far the tagging has come, and whether it can stop."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ...core.advice import PATIENCE, SECOND_LOOK_ADVICE, State, budget_advice, disputes_advice, has_stalled
from ...core.names import name_index
from ...engine.calibration import Range, count_range, share_range
from ...engine.selection.pool import in_doubt
from ...plots.plot import in_words
from .outlook import Outlook
from .snapshot import TagSnapshot
from .suspects import SECOND_LOOK, slips

EXACT_F, RISK = 0.95, 0.02  # "exact" claims this score over all tags, with at most this chance of less
SETTLED_F = 0.9  # of the weakest tag, which the common score would hide
LEAST_EXAMPLES = 3  # of a tag; with fewer, no yes has been checked against two others
LEAST_ANSWERS = 30  # before this, confidence comes from the prior


@dataclass(frozen=True, kw_only=True, eq=False)
class TagProgress:
    """Ranges are at 90%. Past 10,000 rows the counts are estimates from a sample."""

    answers: int
    """How many rows have been answered."""
    expected_f: float | None
    """The F-score over all tags together (micro F). None until some row has a tag."""
    f_range: Range | None
    """A 90% range for the F-score."""
    in_doubt: int
    """Rows with a tag whose probability is between 0.1 and 0.9."""
    by_tag: pd.DataFrame = field(repr=False)
    """For each tag: its "yes" and "no" answers, "threshold", predicted "rows", those "in_doubt", and "expected_f".

    The ranges of "f", "precision", "recall" and its true "rows" are in columns such as "f_low" and "f_high".
    They are NaN while the tag has no yes.
    """
    focus: Any
    """The tag that rows are chosen for and that the advice is about, or None for all."""
    state: State
    """It is "learning", "exact", or "limited" when more answers help little."""
    done: bool
    """Whether you can stop."""
    advice: str
    """What to do next, in a sentence."""


def assess_tags(snapshot: TagSnapshot, threshold: Any = None) -> TagProgress:
    fit, thresholds, focus = snapshot.fit, snapshot.thresholds(threshold), snapshot.training.focus
    outlook, (_, chances, weights) = Outlook.of(snapshot, thresholds), snapshot.sample
    columns = {
        "yes": fit.yeses,
        "no": (fit.values == 0).sum(axis=0),
        "threshold": thresholds,
        "rows": outlook.predicted.round().astype(int),
        "in_doubt": (weights @ in_doubt(chances)).round().astype(int),
        "expected_f": np.where(fit.yeses > 0, np.median(outlook.f, axis=0), np.nan),
    }
    for name in ("f", "precision", "recall", "rows"):
        ends = [(count_range if name == "rows" else share_range)(line) for line in getattr(outlook, name).T]
        columns[f"{name}_low"], columns[f"{name}_high"] = np.where(fit.yeses > 0, np.reshape(ends, (-1, 2)).T, np.nan)
    state, advice = _advise(snapshot, outlook)
    return TagProgress(
        answers=len(fit.positions),
        expected_f=float(np.median(outlook.overall.f)) if fit.yeses.any() else None,
        f_range=share_range(outlook.overall.f) if fit.yeses.any() else None,
        in_doubt=round(float(weights @ in_doubt(chances).any(axis=1))),
        by_tag=pd.DataFrame(columns, name_index(snapshot.tags).rename("tag")),
        focus=None if focus is None else snapshot.tags[focus],
        state=state,
        done=state == "exact",
        advice=advice,
    )


def _advise(snapshot: TagSnapshot, outlook: Outlook) -> tuple[State, str]:
    training, table, answers = snapshot.training, snapshot.table, len(snapshot.fit.positions)
    wanted = np.arange(len(snapshot.tags)) if training.focus is None else np.array([training.focus])
    yeses, scores = snapshot.fit.yeses[wanted], np.median(outlook.f[:, wanted], axis=0)

    def named(places: np.ndarray) -> str:
        return in_words([f'"{snapshot.tags[tag]}"' for tag in wanted[places]], 2)

    if not len(table):
        return "exact", "The table has no rows."
    if not len(wanted):
        return "learning", "Name the tags that each row has. Add a tag whenever one is missing."
    if len(snapshot.labeled) == len(table.inside) and not np.isnan(snapshot.said(table.inside)[:, wanted]).any():
        return "exact", "Every row is labeled."
    if snapshot.has_budget:
        return "learning", budget_advice(training, len(table.inside))
    if not answers:
        return "learning", "Mark every tag that the row has, and then submit."
    if not yeses.any() or (not yeses.all() and answers < PATIENCE):
        return "learning", f"Still looking for {named(yeses == 0)}. If you know such a row, open it under Find."
    weak = np.flatnonzero((yeses > 0) & (scores < SETTLED_F))
    together = outlook.overall.f if training.focus is None else outlook.f[:, wanted]
    if len(weak) or np.mean(together < EXACT_F) > RISK:
        weakest = named(weak[np.argsort(scores[weak])] if len(weak) else np.where(yeses > 0, scores, 1).argsort()[:1])
        if has_stalled(snapshot.recorded_curve(), answers):
            return "limited", f"More answers help little now: the columns say too little about {weakest}."
        return "learning", f"Keep going: the model is least sure of {weakest}."
    if training.disputed:
        return "learning", disputes_advice(training)
    if slips(snapshot.fit, training)[~training.settled][:, wanted].max(initial=0) > SECOND_LOOK:
        return "learning", SECOND_LOOK_ADVICE
    if answers < LEAST_ANSWERS or ((yeses > 0) & (yeses < LEAST_EXAMPLES) & (outlook.predicted[wanted] > yeses)).any():
        return "learning", "Nearly there: a few more rows will check the rare tags."
    unmet = f" No row was found for {named(yeses == 0)}." * (not yeses.all())
    return "exact", f"You can stop: more answers are unlikely to change much, and an audit can confirm it.{unmet}"
