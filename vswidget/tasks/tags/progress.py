"""What the model expects of its own predictions, tag by tag, and whether the tagging can stop."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from ...core.advice import (
    LEAST_ANSWERS,
    LEAST_EXAMPLES,
    PATIENCE,
    SETTLED_F,
    State,
    budget_advice,
    final_advice,
    has_stalled,
    is_nearly_exact,
)
from ...core.named.names import name_index
from ...engine.arrays import Floats
from ...engine.calibration import DRAWS, Range, share_range
from ...engine.outlook import Outlook
from ...engine.selection.pool import in_doubt
from ...plots.plot import in_words
from .snapshot import TagSnapshot, wanted_tags
from .suspects import slips

LEVELS = np.arange(-10, 10.1, 0.5)  # rows are counted by these log odds
SIDES = (0.15, 1.5)  # all tags' log odds deviate together by the first, plus the second over √yeses
OWN = (0.6, 1.4)  # and each tag's on its own
STEEPER = 0.1  # the mean of the log of a factor on them: a model of few answers hedges
SLOPE = (0.05, 0.5)  # and its deviation, as above


def tag_outlook(snapshot: TagSnapshot, thresholds: Floats) -> Outlook:
    """The probabilities were fitted to held-out answers. They may be off, and more so with few yeses."""
    positions, chances, weights = snapshot.sample
    said = snapshot.said(positions)
    yeses = snapshot.fit.yeses
    rng = np.random.default_rng(0)
    tags = len(yeses)
    levels = np.searchsorted((LEVELS[1:] + LEVELS[:-1]) / 2, logit(chances))
    slots = ((chances > thresholds) * tags + np.arange(tags)) * len(LEVELS) + levels
    open_weights = (np.isnan(said) * weights[:, None]).ravel()
    rows = np.bincount(slots.ravel(), open_weights, 2 * tags * len(LEVELS)).reshape(2, tags, len(LEVELS))

    def drawn(deviation: tuple[float, float], count: np.ndarray, *shape: int) -> Floats:
        return np.asarray((deviation[0] + deviation[1] / np.sqrt(1 + count)) * rng.standard_normal((DRAWS, *shape)))

    shifts = drawn(SIDES, yeses.sum(), 2, 1) + drawn(OWN, yeses, 2, tags)
    slopes = np.exp(STEEPER + drawn(SLOPE, yeses.sum(), 1, 1))
    having = np.einsum(
        "dstl,stl->dst", expit((shifts[..., None] + slopes[..., None] * LEVELS).astype(np.float32)), rows
    )
    known = (said == 1).sum(axis=0)
    return Outlook(known + rows[1].sum(axis=1), known + having[:, 1], having[:, 0])


@dataclass(frozen=True, kw_only=True, eq=False)
class TagProgress:
    """Ranges are at 90%. Past 20,000 rows the counts are estimates from a sample."""

    answers: int
    """How many rows have been answered."""
    expected_f: float | None
    """The F-score over all tags together (micro F). None until a row has a tag, and while a tag rests on examples."""
    f_range: Range | None
    """A 90% range for the F-score."""
    in_doubt: int
    """Rows with a tag whose probability is between 0.1 and 0.9."""
    by_tag: pd.DataFrame = field(repr=False)
    """For each tag: its "yes" and "no" answers, "threshold", predicted "rows", those "in_doubt", and "expected_f".

    The ranges of "f", "precision", "recall" and its true "rows" are in columns such as "f_low" and "f_high".
    They are NaN while the tag has no yes, or rests on yeses that you brought and under ten other answers.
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
    fit = snapshot.fit
    thresholds = snapshot.thresholds(threshold)
    focus = snapshot.training.focus
    outlook = tag_outlook(snapshot, thresholds)
    _, chances, weights = snapshot.sample
    columns = {
        "yes": fit.yeses,
        "no": (fit.values == 0).sum(axis=0),
        "threshold": thresholds,
        "rows": outlook.predicted.round().astype(int),
        "in_doubt": (weights @ in_doubt(chances)).round().astype(int),
        **outlook.by_label((fit.yeses > 0) & ~fit.presumes),
    }
    state, advice = _advise(snapshot, outlook)
    return TagProgress(
        answers=len(fit.positions),
        expected_f=float(np.median(outlook.overall.f)) if fit.is_ranged else None,
        f_range=share_range(outlook.overall.f) if fit.is_ranged else None,
        in_doubt=round(float(weights @ in_doubt(chances).any(axis=1))),
        by_tag=pd.DataFrame(columns, name_index(snapshot.names).rename("tag")),
        focus=None if focus is None else snapshot.names[focus],
        state=state,
        done=state == "exact",
        advice=advice,
    )


def _advise(snapshot: TagSnapshot, outlook: Outlook) -> tuple[State, str]:
    training = snapshot.training
    table = snapshot.table
    answers = len(snapshot.fit.positions)
    wanted = wanted_tags(training)
    yeses = snapshot.fit.yeses[wanted]
    scores = np.median(outlook.f[:, wanted], axis=0)

    def named(places: np.ndarray) -> str:
        return in_words([f'"{snapshot.names[tag]}"' for tag in wanted[places]], 2)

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
    if (presumes := snapshot.fit.presumes[wanted]).any():
        return "learning", f"Keep going: examples alone do not show how common a tag is, such as {named(presumes)}."
    weak = np.flatnonzero((yeses > 0) & (scores < SETTLED_F))
    together = outlook.overall.f if training.focus is None else outlook.f[:, wanted]
    if len(weak) or not is_nearly_exact(together):
        weakest = named(weak[np.argsort(scores[weak])] if len(weak) else np.where(yeses > 0, scores, 1).argsort()[:1])
        if has_stalled(snapshot.past.curve(), answers):
            return "limited", f"More answers help little now: the columns say too little about {weakest}."
        return "learning", f"Keep going: the model is least sure of {weakest}."
    is_thin = (yeses > 0) & (yeses < LEAST_EXAMPLES) & (outlook.predicted[wanted] > yeses)
    unchecked = "the rare tags" if answers < LEAST_ANSWERS or is_thin.any() else ""
    state, advice = final_advice(training, slips(snapshot.fit, training)[:, wanted].max(axis=1), unchecked)
    return state, advice if state != "exact" or yeses.all() else f"{advice} No row was found for {named(yeses == 0)}."
