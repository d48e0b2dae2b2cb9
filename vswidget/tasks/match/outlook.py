"""How good the predictions are likely to be: the model's own doubt, and the doubt about the model."""

from dataclasses import dataclass, replace
from typing import NamedTuple
from weakref import WeakKeyDictionary, proxy

import numpy as np
from scipy.special import expit, logit

from ...core.advice import EXACT_SCORE, RISK
from ...engine.arrays import Bools, Floats, Ints
from ...engine.brought import draw_overstatement
from ...engine.caching import cached_property
from ...engine.calibration import DRAWS, LOGITS, Range, count_range, draw_corrections, levels_of, share_range, with_odds
from ...engine.factvs import Rows, hinges, take
from ...engine.learning import Fit
from ...engine.scores import Tradeoff
from ...engine.selection.pool import Pool, in_doubt, rarer_side
from ...engine.spaces.families import FEW_COLUMNS
from .snapshot import Snapshot

DRAWN_ROWS = 800  # joint draws grow faster than the rows
HYPOTHESES, VOTES = 128, 16  # drawn; a published method has only its votes
FEW_MATCHES, RARE = 100, 0.005  # as a count and as a share of the rows
LEAST_ANSWERS = 5  # with fewer, a range would be the prior's
STRAY = 0.005  # for each match, the matches expected among the rows that are ruled out
JOINT = 0.75  # the part of the hypotheses' spread, in logs, that the corrections do not already cover
OWN_ERROR = 0.3  # the deviation of the log odds of a false match, beyond both of those
LOG_CHANCE_ALONE = -2.0  # the prior log odds that the columns say nothing about the labels

_OUTLOOKS = WeakKeyDictionary[Snapshot, "Outlook"]()
_PACES = WeakKeyDictionary[Fit, float]()  # each scores the table, and is asked for after many answers


class Ranges(NamedTuple):
    """At 90%. While there is too little evidence the shares are None, and any number of rows may match."""

    predicted: int
    matches: tuple[int, int]
    precision: Range | None
    recall: Range | None
    f: Range | None


def ranges_at(snapshot: Snapshot, threshold: float | None = None) -> Ranges:
    """For the predictions at this threshold. The range of the true matches is the same at all."""
    outlook = Outlook.of(snapshot)
    count = outlook.above(threshold)
    predicted = round(outlook.labeled + snapshot.prospects.weight * count)
    all_labeled = len(snapshot.labeled) == len(snapshot.table.inside)
    if not all_labeled and not (snapshot.has_match and outlook.counted.sum() >= LEAST_ANSWERS):
        return Ranges(predicted, (outlook.labeled, outlook.most), None, None, None)
    return Ranges(predicted, outlook.matches_range, *map(share_range, outlook.scores(count)))


@dataclass(frozen=True, eq=False)
class Outlook:
    """The prospects are ranked by probability, so that any prediction is so many of the first."""

    snapshot: Snapshot

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Outlook":
        """The page asks one snapshot about many thresholds."""
        if snapshot not in _OUTLOOKS:
            _OUTLOOKS[snapshot] = cls(proxy(snapshot))
        return _OUTLOOKS[snapshot]

    @cached_property
    def labeled(self) -> int:
        """The matches."""
        return int(np.sum(self.snapshot.labeled_as == 1))

    @cached_property
    def most(self) -> int:
        """The matches that there could be."""
        return len(self.snapshot.table.inside) - int(np.sum(self.snapshot.labeled_as == 0))

    @cached_property
    def counted(self) -> Bools:
        """The rows of the record that are evidence for a range."""
        snapshot, training = self.snapshot, self.snapshot.training
        worth = training.worth_of_brought(snapshot.table.points(snapshot.questions), snapshot.table)
        return training.counted(worth)[snapshot.record.numbers]

    @property
    def in_doubt(self) -> int:
        return round(self.snapshot.prospects.weight * in_doubt(self._chances).sum())

    @cached_property
    def doubt_by_question(self) -> Floats:
        model = self.snapshot.model
        chances = model.chances(self._rows)
        return np.asarray((chances * (1 - chances) * np.abs(hinges(model.logic, chances))) @ self._sample[1])

    @cached_property
    def matches_range(self) -> tuple[int, int]:
        count, weight = self.above(None), self.snapshot.prospects.weight
        missed, spurious = self._errors(count)
        predicted = self.labeled + weight * count
        sampling = np.sqrt(weight * (weight - 1) * self._chances.sum()) * self._noise[1]
        low, high = count_range((predicted + missed - spurious + sampling).clip(self.labeled, self.most))
        return min(low, round(predicted)), max(high, round(predicted))

    @property
    def likeliest_f(self) -> float:
        return float(np.median(self.scores(self.above(None))[2]))

    def above(self, threshold: float | None) -> int:
        """How many prospects are predicted to match."""
        model = self.snapshot.model_at(threshold)
        return int(np.sum(self._votes if model.by_vote else self._chances > model.threshold))

    def scores(self, count: int) -> tuple[Floats, Floats, Floats]:
        """Draws of the precision, recall and F of the first prospects. A ratio of nothing to nothing is 1."""
        missed, spurious = self._errors(count)
        found = self.labeled + self.snapshot.prospects.weight * count - spurious + 1e-12
        return found / (found + spurious), found / (found + missed), 2 * found / (2 * found + missed + spurious)

    @cached_property
    def is_settled(self) -> bool:
        """The boundary is sharp, and nearly all sampled hypotheses give the predictions a high F, on the rarer side."""
        if self.snapshot.model.is_noisy:
            return False
        count = self.above(None)
        missed, spurious = self._drawn_errors(count)
        predicted = self.labeled + self.snapshot.prospects.weight * count
        rarer = rarer_side(predicted, len(self.snapshot.table.inside))
        found = np.maximum(rarer - (spurious if rarer == predicted else missed), 0)
        return bool(np.mean(2 * found < EXACT_SCORE * (2 * found + missed + spurious)) <= RISK)

    @property
    def is_vouched_for(self) -> bool:
        return self.snapshot.record.is_proven and self.is_settled and not self.is_too_rare_to_check

    @cached_property
    def is_too_rare_to_check(self) -> bool:
        """A rule among many columns holds so few rows that one or two more would spoil it, and no check finds those."""
        snapshot = self.snapshot
        if self.labeled + snapshot.prospects.weight * self.above(None) >= FEW_MATCHES:
            return False
        rows = take(snapshot.rows, snapshot.table.sample(DRAWN_ROWS * 10))
        pairs = zip(snapshot.model.spaces, rows, strict=True)
        return any(len(p.axes) > FEW_COLUMNS and np.mean(space.probability(p) > 0.5) < RARE for space, p in pairs)

    def gain_over(self, earlier: Fit) -> float:
        """The expected F that the answers since have added, both models judged by the present one."""
        ranks, weights = self._sample
        if not len(ranks):
            return 0.0
        now, then = self._chances[ranks], earlier.model.probability(self._rows)
        return self._best_f(now, now, weights) - self._best_f(then, now, weights)

    def _best_f(self, scores: Floats, truth: Floats, weights: Floats) -> float:
        kept = weights * (scores > Tradeoff.of(scores, weights, self.labeled).best)
        return float(2 * (self.labeled + kept @ truth) / max(2 * self.labeled + kept.sum() + weights @ truth, 1))

    def _errors(self, count: int) -> tuple[Floats, Floats]:
        missed, spurious = self._corrected_errors(count)
        return missed[self._kept], spurious[self._kept]

    @cached_property
    def _kept(self) -> Ints:
        """The draws that count. Passed checks are evidence against those in which "exact" would be false."""
        if not self.is_vouched_for:
            return np.arange(DRAWS)
        missed, spurious = self._corrected_errors(count := self.above(None))
        found = self.labeled + self.snapshot.prospects.weight * count - spurious
        f = 2 * found / np.maximum(2 * found + missed + spurious, 1e-12)
        return np.resize(np.flatnonzero(f >= min(EXACT_SCORE, f.max())), DRAWS)

    def _corrected_errors(self, count: int) -> tuple[Floats, Floats]:
        """Draws of the missed and the spurious matches: by the corrected chances, and spread as hypotheses are."""
        weight, levels = self.snapshot.prospects.weight, self._levels
        accepted, rejected = (weight * np.bincount(part, minlength=len(LOGITS)) for part in np.split(levels, [count]))
        missed = self._corrected @ np.append(rejected, self._ruled_out)
        spurious = (1 - self._corrected[:, :-1]) @ accepted
        least = 0.01 * (self.labeled + weight * self._chances.sum()) + 0.5
        more_missed, more_spurious = (
            np.resize(((drawn + least) / (drawn.mean() + least)) ** JOINT, DRAWS) for drawn in self._drawn_errors(count)
        )
        more_spurious *= np.exp(OWN_ERROR * self._noise[0])
        missed = np.minimum(missed * more_missed, rejected.sum() + self._ruled_out)
        return missed, with_odds(spurious, accepted.sum(), more_spurious)

    def _drawn_errors(self, count: int) -> tuple[Floats, Floats]:
        """The missed and the spurious matches, if each sampled hypothesis were the truth."""
        ranks, weights = self._sample
        return self._truths @ (weights * (ranks >= count)), (1 - self._truths) @ (weights * (ranks < count))

    @cached_property
    def _corrected(self) -> Floats:
        """Draws of the true chance at each of `LOGITS`, and last among the rows that are ruled out.

        In some the columns say nothing, and every row has the same chance. The model's skill decides in how many.
        """
        record, rng = self.snapshot.record, np.random.default_rng(0)
        shifts, slopes = draw_corrections(record.foreseen[self.counted], record.matched[self.counted], rng)
        expected = self.labeled + self.snapshot.prospects.weight * self._chances.sum()
        stray = STRAY * min(max(expected, 1) / max(self.most, 1), 1)
        chances = expit(shifts + slopes * np.append(LOGITS, logit(stray)))
        by_coin = rng.random(DRAWS) < expit(LOG_CHANCE_ALONE - record.skill)
        chances[by_coin] = rng.beta(record.matched.sum() + 1, (~record.matched).sum() + 1, (by_coin.sum(), 1))
        return with_odds(chances, 1.0, np.exp(-self._overstatement[:, None]))

    @cached_property
    def _overstatement(self) -> Floats:
        """Of the model's log odds, by the rows that the user brought. A first match and non-match do not mislead it."""
        record = self.snapshot.record
        brought = self.snapshot.training.brought[record.numbers]
        sway = (brought.sum() - 2) / max(len(brought), 1)
        if sway <= 0 or not len(self._levels):
            return np.zeros(DRAWS)
        table = self.snapshot.prospects.weight * np.bincount(self._levels, minlength=len(LOGITS))
        table[0] += self._ruled_out
        matched, chances = record.matched[brought], record.foreseen[brought]
        return np.asarray(sway * draw_overstatement(matched, chances, table, np.random.default_rng(2)))

    @property
    def _ruled_out(self) -> float:
        """The unlabeled rows that are no prospects."""
        return max(self.most - self.labeled - self.snapshot.prospects.weight * len(self._levels), 0)

    @cached_property
    def _noise(self) -> Floats:
        return np.random.default_rng(1).standard_normal((2, DRAWS))

    @cached_property
    def _votes(self) -> Floats:
        """A published method predicts by vote, which may differ from its probabilities."""
        snapshot, prospects = self.snapshot, self.snapshot.prospects
        if not snapshot.model.by_vote:
            return np.zeros(len(prospects.positions))
        return snapshot.model.predict(take(snapshot.rows, prospects.positions)).astype(float)

    @cached_property
    def _ranking(self) -> Ints:
        return np.argsort(-self.snapshot.prospects.probabilities - self._votes, kind="stable")

    @cached_property
    def _chances(self) -> Floats:
        return self.snapshot.prospects.probabilities[self._ranking]

    @cached_property
    def _levels(self) -> Ints:
        return levels_of(self._chances)

    @cached_property
    def _sample(self) -> tuple[Ints, Floats]:
        """The ranks of some prospects, with the rows that each stands for."""
        match = self._chances
        everyone = Pool(np.arange(len(match)), np.full(len(match), self.snapshot.prospects.weight))
        return everyone.thinned(match * (1 - match) + 0.03 * match, DRAWN_ROWS, np.random.default_rng(0))

    @cached_property
    def _rows(self) -> Rows:
        return take(self.snapshot.rows, self.snapshot.prospects.positions[self._ranking[self._sample[0]]])

    @cached_property
    def _truths(self) -> Floats:
        """Hypotheses by sampled rows."""
        model, rng = self.snapshot.model, np.random.default_rng(0)
        count = VOTES if model.by_vote else HYPOTHESES
        if not len(self._sample[0]):
            return np.zeros((count, 0))
        draws = [space.draw(rows, count, rng) > 0 for space, rows in zip(model.spaces, self._rows, strict=True)]
        return model.logic.probability(np.array(draws, np.float32))


def pace(snapshot: Snapshot, milestone: Fit) -> float:
    """The expected F that each of the last third of a milestone's answers added, as it seemed then."""
    answers = len(milestone.answers)
    earlier = next((fit for fit in snapshot.past.milestones if 3 * len(fit.answers) <= 2 * answers), None)
    if earlier is None:
        return np.inf
    if milestone not in _PACES:
        then = Outlook(replace(snapshot, fit=milestone, training=snapshot.training.first(answers)))
        _PACES[milestone] = then.gain_over(earlier) / (answers - len(earlier.answers))
    return _PACES[milestone]
