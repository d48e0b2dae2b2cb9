"""What the model believes about its own predictions, from joint draws on a sample of the table."""

from dataclasses import dataclass

import numpy as np

from ..engine.arrays import Floats, Ints, Rng
from ..engine.factvs import Factored, hinges, take
from ..engine.selection.doubt import unexplored_share
from ..engine.selection.pool import SURE, Pool, Survey, in_doubt
from ..methods.snapshot import Snapshot
from ..table.combine import Combine

EXACT_ROWS = 120_000  # past this, scoring every row would delay the header
SAMPLES = (20_000, 300_000)  # the larger only if the smaller holds too few matches
ENOUGH_MATCHES = 100  # counts them to about a tenth
DRAWN_ROWS = 800  # joint draws grow faster than the rows
DRAWS = 128  # leaves six draws beyond each end of a 90% range


@dataclass(frozen=True, eq=False)
class Outlook:
    matches: int
    in_doubt: int
    doubt_by_question: Floats
    drawn_matches: Floats
    drawn_f: Floats
    """For each sampled hypothesis, the F-score that the predictions would have if it were the truth."""
    unexplored: float
    """The matches that one more row could be expected to reveal in a new region, as a share of the known ones."""

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Outlook":
        model, rng = snapshot.model, np.random.default_rng(0)
        positions, match, weight = _possible_matches(snapshot)
        rows = take(snapshot.rows, positions)
        predicted = model.predict(rows) if model.by_vote else match > 0.5
        labeled = int(np.sum(snapshot.labels == 1))

        everyone = Pool(np.arange(len(match)), np.full(len(match), weight))
        members, weights = everyone.thinned(match * (1 - match) + 0.03 * match, DRAWN_ROWS, rng)
        rows, count = take(rows, members), 16 if model.by_vote else DRAWS
        chances = model.chances(rows)
        truths: Floats = np.zeros((count, 0))
        if len(members):
            draws = [space.draw(points, count, rng) > 0 for space, points in zip(model.spaces, rows, strict=True)]
            truths = model.logic.probability(np.array(draws, np.float32))
        matches = labeled + weight * predicted.sum()
        missed, spurious = truths @ (weights * ~predicted[members]), (1 - truths) @ (weights * predicted[members])
        found = np.maximum(matches - spurious, labeled)

        return cls(
            matches=round(matches),
            in_doubt=round(weight * in_doubt(match).sum()),
            doubt_by_question=(chances * (1 - chances) * np.abs(hinges(model.logic, chances))) @ weights,
            drawn_matches=found + missed,
            drawn_f=2 * found / np.maximum(matches + found + missed, 1),
            unexplored=max(_unexplored(snapshot, question, rng) for question in range(len(snapshot.rows))),
        )


def _unexplored(snapshot: Snapshot, question: int, rng: Rng) -> float:
    """Each question alone, because a small sample may hold no row that passes all the others."""
    model, points = snapshot.model, snapshot.rows[question]
    logic = Combine(("not", (0,)) if (question, False) in model.logic.required else 0, 1)
    alone = Factored((model.spaces[question],), logic, model.by_vote)
    survey = Survey.of(alone, [points], None, "product", rng, glance=True)
    return unexplored_share(survey, [points.take(snapshot.answered)], rng)


def _possible_matches(snapshot: Snapshot) -> tuple[Ints, Floats, float]:
    """Unlabeled rows that may match, their probabilities, and how many rows of the table each stands for."""
    total = len(snapshot.table)
    for size in SAMPLES if total > EXACT_ROWS else [total]:
        positions = snapshot.table.sample(size)
        match = snapshot.model.probability(take(snapshot.rows, positions), SURE)
        if np.count_nonzero(match > 0.1) >= ENOUGH_MATCHES:
            break
    kept = (match > SURE) & ~np.isin(positions, snapshot.labeled)
    return positions[kept], match[kept], total / len(positions)
