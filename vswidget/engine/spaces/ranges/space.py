"""Boxes in a few columns, by sequential Monte Carlo."""

from dataclasses import dataclass, field, replace

import numpy as np

from ...arrays import Bools, Floats, Rng, log_sum_exp, resample
from ...data.points import Points
from ...interruption import checkpoint
from ..protocol import INSISTENT, Evidence
from .boxes import PARTICLES, Boxes, Offsets
from .gibbs import sweep

FIRM = np.log(9)
"""The log odds from which an answer can anchor a box."""
MAX_REGIONS = 4  # each has a population of its own to sweep
HASTY, LOG_HASTE_PRICE = 0.05, np.log(0.1)  # the slip rate of a hasty user, and the odds of one
HASTE_SHOWS = 110  # answers; among fewer, slips cannot be told from noise
LAST_REGION = 256  # answers; a new box starts all afresh, which later would take seconds
LOG_REGION_PRICE = np.log(0.003)  # about the price of one slip, its rival explanation
RESTING = 0.1  # nats; an answer that parts the particles by less leaves them as good a sample as they were
SETTLING = 30  # answers, until which the particles are swept all the same, and after which each fourth time
MIN_SURVIVORS = 0.2  # the effective share of particles that a tempering step must leave


@dataclass(frozen=True, eq=False)
class RangeSpace:
    """A box around the first yes or, with `inverted`, everything outside a box around the first no.

    Anchoring keeps small boxes likely: under a fixed prior a box is as unlikely to hold the first yes as it is
    small. With `several`, a yes that the boxes cannot reach anchors one more box, at a price. Until there is an
    anchor, the hypotheses are "no row" and "every row", weighted by Laplace's rule.
    """

    seed: int
    inverted: bool = False
    several: bool = False
    fuzzy = False
    regions: tuple[Boxes, ...] = ()
    anchors: tuple[int, ...] = ()
    log_odds: Floats = field(default_factory=lambda: np.zeros(0))
    log_gain: float = 0.0
    """The log of the mean likelihood, relative to the hypothesis that no point is inside."""
    log_volume: float = 0.0
    beliefs: Floats = field(default_factory=lambda: np.zeros(0))

    @property
    def shape(self) -> str:
        if len(self.regions) > 1:
            return "several separate ranges"
        return "everything outside some ranges" if self.inverted else "ranges or sets of values"

    def narrow(self, evidence: Evidence) -> "RangeSpace":
        softer = _with_slips(evidence) if self._sees_slips else evidence
        space = self._narrowed(softer)
        return space if softer is evidence else replace(space, log_volume=space.log_volume + LOG_HASTE_PRICE)

    @property
    def _sees_slips(self) -> bool:
        """A noisy family would absorb a hasty user's slips, so that their rate is never raised and it always wins."""
        misfits = (self.beliefs > 0.5) != ((self.log_odds > 0) != self.inverted)
        return len(misfits) > HASTE_SHOWS and np.mean(misfits & (np.abs(self.log_odds) > FIRM)) > HASTY / 3

    def _narrowed(self, evidence: Evidence) -> "RangeSpace":
        rng = np.random.default_rng([self.seed, len(evidence)])
        odds = -evidence.log_odds if self.inverted else evidence.log_odds
        log_all_outside = float(evidence.logs[0 if self.inverted else 1].sum())
        firm = np.flatnonzero(odds > FIRM)
        if not len(firm):
            empty = RangeSpace(self.seed, self.inverted, self.several, log_odds=odds)
            log_volume = log_all_outside - np.log1p(np.sum(odds < -FIRM))
            return replace(empty, log_volume=log_volume, beliefs=np.full(len(odds), float(self.inverted)))

        valid = self.anchors[:1] == (firm[0],) and all(odds[anchor] > FIRM for anchor in self.anchors)
        start = self if valid else self._anchored((int(firm[0]),), evidence, rng)
        space = start._tempered(evidence, odds, rng)
        if self.several and len(evidence) <= LAST_REGION:
            space = space._with_more_regions(evidence, len(self.log_odds) if valid else 0, rng)
        log_first = -np.log(2) - np.log1p(np.sum(odds[: firm[0]] < -FIRM))
        beliefs = 1 - space.beliefs if self.inverted else space.beliefs
        return replace(space, log_volume=log_all_outside + log_first + space.log_gain, beliefs=beliefs)

    def probability(self, points: Points) -> Floats:
        if self.regions:
            sure = np.any([boxes.must_contain(points) for boxes in self.regions], axis=0)
            near = np.flatnonzero(np.any([boxes.may_contain(points) for boxes in self.regions], axis=0) & ~sure)
            inside, points = sure.astype(float), points.take(near) if len(near) < len(points) else points
            bits = np.bitwise_or.reduce([boxes.contain_bits(Offsets(points, boxes.anchor)) for boxes in self.regions])
            inside[near] = sum(np.bitwise_count(word).astype(np.int16) for word in bits.T) / PARTICLES
        else:
            inside = np.full(len(points), self._chance_of_anchor)
        return np.asarray(1 - inside if self.inverted else inside)

    def draw(self, points: Points, count: int, rng: Rng) -> Floats:
        if self.regions:
            particles = np.resize(rng.permutation(PARTICLES), count)
            inside = np.any([b.take(particles).contain(Offsets(points, b.anchor), rng) for b in self.regions], axis=0)
        else:
            inside = np.repeat(rng.random((count, 1)) < self._chance_of_anchor, len(points), axis=1)
        signs: Floats = (inside != self.inverted).astype(np.float32) * 2 - 1
        return signs

    @property
    def _chance_of_anchor(self) -> float:
        return 1 / (2 + int(np.sum(self.log_odds < -FIRM)))

    def _anchored(self, anchors: tuple[int, ...], evidence: Evidence, rng: Rng) -> "RangeSpace":
        regions = tuple(Boxes.from_prior(evidence.points.take(np.array([a])), rng) for a in anchors)
        log_gain = LOG_REGION_PRICE * (len(anchors) - 1)
        return RangeSpace(self.seed, self.inverted, self.several, regions, anchors, log_gain=log_gain)

    def _with_more_regions(self, evidence: Evidence, judged: int, rng: Rng) -> "RangeSpace":
        """Try a box around the first yes left outside, if a new answer has added to those."""
        space = self
        while len(space.anchors) < MAX_REGIONS:
            outside = np.flatnonzero((space.log_odds > FIRM) & (space.beliefs < 0.5))
            if not len(outside) or outside[-1] < judged:
                break
            wider = self._anchored((*space.anchors, int(outside[-1])), evidence, rng)
            wider = wider._tempered(evidence, self.log_odds, rng)
            if wider.log_gain < space.log_gain - 1:
                break
            space = wider
        return space

    def _tempered(self, evidence: Evidence, odds: Floats, rng: Rng) -> "RangeSpace":
        """Move from the old log odds to the new in steps that each keep enough particles alive."""
        offsets = [Offsets(evidence.points, boxes.anchor) for boxes in self.regions]
        regions = [boxes.meeting(seen, rng) for boxes, seen in zip(self.regions, offsets, strict=True)]
        inside = [boxes.contain(seen, rng) for boxes, seen in zip(regions, offsets, strict=True)]
        change = odds - np.pad(self.log_odds, (0, len(odds) - len(self.log_odds)))
        log_gain, remaining = self.log_gain, 1.0
        while remaining > 0:
            checkpoint()
            scores = np.any(inside, axis=0) @ change
            step = _largest_step(scores, remaining)
            remaining -= step
            log_total = log_sum_exp(step * scores)
            log_gain += log_total - np.log(PARTICLES)
            survivors = resample(np.exp(step * scores - log_total), PARTICLES, rng)
            regions, inside = [boxes.take(survivors) for boxes in regions], [held[survivors] for held in inside]
            if scores.std() < RESTING and len(odds) > SETTLING and len(odds) % 4 and self.log_odds.size:
                break
            gains = (odds - remaining * change).astype(np.float32)[:, None]
            for number, (boxes, seen) in enumerate(zip(regions, offsets, strict=True)):
                inside[number] = sweep(boxes, seen, _uncovered(gains, inside[:number] + inside[number + 1 :]), rng)
        beliefs = np.any(inside, axis=0).mean(axis=0)
        return replace(self, regions=tuple(regions), log_odds=odds, log_gain=log_gain, beliefs=beliefs)


def _with_slips(evidence: Evidence) -> Evidence:
    """No answer is surer than a hasty user's, unless it was given twice."""
    sureness = np.abs(evidence.log_odds)
    doubted = (sureness > np.log(1 / HASTY)) & (sureness < INSISTENT)
    if not doubted.any():
        return evidence
    if_yes, if_no = (np.where(doubted, part.clip(HASTY, 1 - HASTY), part) for part in (evidence.if_yes, evidence.if_no))
    return Evidence(evidence.points, if_yes, if_no)


def _uncovered(gains: Floats, others: list[Bools]) -> Floats:
    """A box earns nothing from a point that another box of the same hypothesis holds."""
    return gains * ~np.any(others, axis=0).T if others else gains


def _largest_step(scores: Floats, step: float) -> float:
    while True:
        weights = np.exp(step * (scores - scores.max()))
        if weights.sum() ** 2 >= MIN_SURVIVORS * PARTICLES * (weights @ weights):
            return step
        step *= 0.6
