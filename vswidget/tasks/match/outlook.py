"""What the model believes about its own predictions, from joint draws on a sample of the table."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from ...engine.arrays import Bools, Floats, Ints, Rng
from ...engine.caching import cached_property
from ...engine.factvs import Factored, Rows, hinges, take
from ...engine.learning import Fit
from ...engine.selection.checks import rarer_side
from ...engine.selection.doubt import unexplored_share
from ...engine.selection.pool import Pool, Survey, in_doubt
from ...engine.threshold import Tradeoff
from ...table.combine import Combine
from .snapshot import Snapshot

DRAWN_ROWS = 800  # joint draws grow faster than the rows
DRAWS = 128  # leaves six draws beyond each end of a 90% range
VOTES = 16  # all that a published method has
STRETCH = 1.5  # the truth is seldom in any family; with this the range covers as often as it says
SAMPLING = 1.645  # deviations on each side of a 90% range
NOISY_STRETCH = 1.9  # answers near the boundary say little about the noise far from it

_PACES = WeakKeyDictionary[Fit, float]()  # each scores the table, and is asked for after many answers


@dataclass(frozen=True, eq=False)
class Outlook:
    snapshot: Snapshot

    @cached_property
    def matches(self) -> int:
        return round(self._labeled + self.snapshot.prospects.weight * self._predicted.sum())

    @cached_property
    def matches_range(self) -> tuple[int, int]:
        """The draws leave out the noise, so they give the spread, and the probabilities the centre."""
        prospects, (missed, spurious) = self.snapshot.prospects, self._errors
        expected, drawn = self._labeled + prospects.weight * prospects.probabilities.sum(), missed - spurious
        ends = np.maximum(expected + np.quantile(drawn - drawn.mean(), [0.05, 0.95]), max(self._labeled, 0.5))
        stretch = NOISY_STRETCH if any(space.fuzzy for space in self.snapshot.model.spaces) else STRETCH
        low, high = expected * (ends / max(expected, 0.5)) ** stretch
        if prospects.weight > 1:  # the sample's own error
            slack = SAMPLING * np.sqrt(
                prospects.weight * (prospects.weight - 1) * prospects.probabilities @ prospects.probabilities
            )
            low, high = expected - np.hypot(expected - low, slack), expected + np.hypot(high - expected, slack)
        most = len(self.snapshot.table.inside) - int(np.sum(self.snapshot.labeled_as == 0))
        return min(max(round(low), self._labeled), self.matches), max(min(round(high), most), self.matches)

    @property
    def in_doubt(self) -> int:
        """Rows that are each nearly sure may still be wrong together, so there are at least as many as that takes."""
        prospects, (low, high) = self.snapshot.prospects, self.matches_range
        return max(round(prospects.weight * in_doubt(prospects.probabilities).sum()), high - low)

    @cached_property
    def doubt_by_question(self) -> Floats:
        model = self.snapshot.model
        chances = model.chances(self._rows)
        return np.asarray((chances * (1 - chances) * np.abs(hinges(model.logic, chances))) @ self._sample[1])

    @cached_property
    def cautious_f(self) -> float:
        """The F that the predictions reach against nine in ten sampled hypotheses.

        Where most rows match, it is that of the others: many errors would hardly show in the matches' F.
        """
        (missed, spurious), rarer = self._errors, rarer_side(self.matches, len(self.snapshot.table.inside))
        if rarer < self.matches:
            missed, spurious = spurious, missed
        found = np.maximum(rarer - spurious, self._labeled if rarer == self.matches else 0)
        return float(np.quantile(2 * found / np.maximum(rarer + found + missed, 1), 0.1))

    def gain_over(self, earlier: Fit) -> float:
        """The expected F that the answers since have added, both models judged by the present one."""
        members, weights = self._sample
        if not len(members):
            return 0.0
        now, then = self.snapshot.prospects.probabilities[members], earlier.model.probability(self._rows)
        return self._best_f(now, now, weights) - self._best_f(then, now, weights)

    @cached_property
    def unexplored(self) -> float:
        """The matches that one more row could be expected to reveal in a new region, as a share of the known ones."""
        rng = np.random.default_rng(0)
        return max(_unexplored(self.snapshot, question, rng) for question in range(len(self.snapshot.rows)))

    def _best_f(self, scores: Floats, truth: Floats, weights: Floats) -> float:
        kept = weights * (scores > Tradeoff.of(scores, weights, self._labeled).best)
        return float(2 * (self._labeled + kept @ truth) / max(2 * self._labeled + kept.sum() + weights @ truth, 1))

    @property
    def _labeled(self) -> int:
        return int(np.sum(self.snapshot.labeled_as == 1))

    @cached_property
    def _predicted(self) -> Bools:
        snapshot, prospects = self.snapshot, self.snapshot.prospects
        if snapshot.model.by_vote:
            return snapshot.model.predict(take(snapshot.rows, prospects.positions))
        return prospects.probabilities > snapshot.threshold

    @cached_property
    def _sample(self) -> tuple[Ints, Floats]:
        """Of the prospects, with the rows that each stands for."""
        _, match, weight = self.snapshot.prospects
        everyone = Pool(np.arange(len(match)), np.full(len(match), weight))
        return everyone.thinned(match * (1 - match) + 0.03 * match, DRAWN_ROWS, np.random.default_rng(0))

    @cached_property
    def _rows(self) -> Rows:
        return take(self.snapshot.rows, self.snapshot.prospects.positions[self._sample[0]])

    @cached_property
    def _errors(self) -> tuple[Floats, Floats]:
        """The missed and the spurious matches, if each sampled hypothesis were the truth."""
        model, (members, weights), rng = self.snapshot.model, self._sample, np.random.default_rng(0)
        count, predicted = VOTES if model.by_vote else DRAWS, self._predicted[members]
        truths: Floats = np.zeros((count, 0))
        if len(members):
            draws = [space.draw(rows, count, rng) > 0 for space, rows in zip(model.spaces, self._rows, strict=True)]
            truths = model.logic.probability(np.array(draws, np.float32))
        return truths @ (weights * ~predicted), (1 - truths) @ (weights * predicted)


def pace(snapshot: Snapshot, milestone: Fit) -> float:
    """The expected F that each of the last third of a milestone's answers added, as it seemed then."""
    answers = len(milestone.answers)
    earlier = next((fit for fit in snapshot.milestones if 3 * len(fit.answers) <= 2 * answers), None)
    if earlier is None:
        return np.inf
    if milestone not in _PACES:
        then = Outlook(replace(snapshot, fit=milestone, situation=snapshot.situation.first(answers)))
        _PACES[milestone] = then.gain_over(earlier) / (answers - len(earlier.answers))
    return _PACES[milestone]


def _unexplored(snapshot: Snapshot, question: int, rng: Rng) -> float:
    """Each question alone, because a small sample may hold no row that passes all the others."""
    model, points = snapshot.model, snapshot.rows[question]
    logic = Combine(("not", (0,)) if (question, False) in model.logic.required else 0, 1)
    alone = Factored((model.spaces[question],), logic, model.by_vote)
    survey = Survey.of(alone, [points], snapshot.table.inside, None, "product", rng, glance=True)
    return unexplored_share(survey, [points.take(snapshot.answered)], rng)
