"""The posterior over whole rules, by sequential Monte Carlo."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.special import expit

from ...arrays import Floats, Ints, Rng, largest, log_sum_exp, resample
from ...caching import cached_property
from ...data.points import Points
from ...interruption import checkpoint
from ..protocol import INSISTENT, Evidence
from .conditions import Conditions
from .gibbs import Chains, sweep
from .prior import RulePrior, Sets
from .rules import EMPTY, Rules

CHAINS = 128
SURVIVORS = 0.3  # the effective share of the chains that a step of tempering must leave
FIRM = np.log(9)  # the log odds from which an answer is a yes or a no, and not a mere leaning
HASTY, LOG_HASTE = 0.05, np.log(0.05)
"""The slip rate of a hasty user, and the odds of one. A noisy family would otherwise take the slips for its noise."""
LOG_HELD = -7.0
"""Nearly all rules of the prior fail the first yes. Scaled down by this, they stand for a slip at about its own rate.

Otherwise a few noes would make "no row matches" the likeliest rule.
"""
HEARD = 128  # answers that propose conditions; any others only accept or reject them
SCREENED = 64  # numeric columns that are weighed at once
BLOCK = 4_096  # rows scored at once, which then stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Sample:
    """Chains, and what they are a sample of."""

    chains: Chains
    conditions: Conditions
    hasty: Ints
    logs: Floats
    """By haste, truth (no or yes) and answer: the log likelihood."""


@dataclass(frozen=True, eq=False)
class RuleSpace:
    """The volume is counted from the first yes, which by Laplace's rule has the same chance whatever the rule.

    Until then the hypotheses are "no row" and "every row".
    """

    prior: RulePrior
    seed: int
    shape = "a rule of ranges and sets"
    fuzzy = False
    sample: Sample | None = None
    log_gain: float = 0.0
    """The log of the chance of the answers after the first yes."""
    log_volume: float = 0.0
    beliefs: Floats = field(default_factory=lambda: np.zeros(0))
    noes: int = 0
    """Before the first yes."""

    def narrow(self, evidence: Evidence) -> "RuleSpace":
        odds, rng = evidence.log_odds, np.random.default_rng([self.seed, len(evidence)])
        anchor = int(np.argmax(np.append(odds > FIRM, True)))
        noes = int(np.sum(odds[:anchor] < -FIRM))
        log_start = float(evidence.logs[1][:anchor].sum() - np.log1p(noes))
        if anchor == len(odds):
            return RuleSpace(self.prior, self.seed, log_volume=log_start, beliefs=np.zeros(len(odds)), noes=noes)
        logs, sample, log_gain = _likelihoods(evidence), self.sample, self.log_gain
        logs[:, 0, anchor] += LOG_HELD
        if sample is None or sample.conditions.anchor != anchor:
            sample, log_gain = self._started(evidence.points, anchor, logs, rng), 0.0
        else:
            sample = self._continued(sample, evidence, rng)
        sample, log_chance = _tempered(sample, logs, rng)
        log_gain += log_chance
        log_volume = log_start + float(evidence.logs[0][anchor]) - np.log(2) + log_gain
        return RuleSpace(self.prior, self.seed, sample, log_gain, log_volume, sample.chains.hold().mean(axis=0), noes)

    def probability(self, points: Points) -> Floats:
        if self.rules is None:
            return np.full(len(points), 1 / (2 + self.noes))
        counts = np.zeros(len(points))
        for start in range(0, len(points), BLOCK):
            held = self.rules.hold(points.take(slice(start, start + BLOCK)))
            counts[start : start + BLOCK] = held.view(np.uint8).sum(axis=0, dtype=np.uint16)
        return counts / len(self.rules)

    def draw(self, points: Points, count: int, rng: Rng) -> Floats:
        if self.rules is None:
            held = np.repeat(rng.random((count, 1)) < 1 / (2 + self.noes), len(points), axis=1)
        else:
            held = self.rules.hold(points)[np.resize(rng.permutation(len(self.rules)), count)]
        return np.asarray(held.astype(np.float32) * 2 - 1)

    @cached_property
    def rules(self) -> Rules | None:
        if self.sample is None:
            return None
        chains, conditions = self.sample.chains, self.sample.conditions
        bounds = np.zeros(chains.forms.shape)
        for form in np.unique(chains.forms[(chains.forms != EMPTY) & (chains.forms < conditions.cut_forms)]).tolist():
            cuts, at = self.prior.cuts(int(conditions.numbers[form // 2])), chains.forms == form
            bounds[at] = cuts.bound(form % 2, chains.levels[at])
        forms = _whole_forms(conditions)[chains.forms]
        return Rules(forms, chains.parts, bounds, chains.listed, [sets.values for sets in conditions.sets])

    def _started(self, points: Points, anchor: int, logs: Floats, rng: Rng) -> Sample:
        numbers = np.sort(rng.permutation(len(points.numbers))[:SCREENED])
        conditions = Conditions(self.prior, points, anchor, numbers, list[Sets]())
        chains, hasty = Chains.empty(CHAINS).meeting(conditions, rng), rng.random(CHAINS) < expit(LOG_HASTE)
        sample = Sample(chains, conditions, hasty.astype(int), logs * (np.arange(len(points)) <= anchor))
        return _swept(_swept(sample, rng), rng)

    def _continued(self, sample: Sample, evidence: Evidence, rng: Rng) -> Sample:
        old, chains = sample.conditions, sample.chains
        numbers = _screened(sample, evidence, rng)
        conditions = Conditions(self.prior, evidence.points, old.anchor, numbers, old.sets)
        if numbers is not old.numbers:
            renamed = np.full(_whole_forms(old).max() + 2 * len(evidence.points.numbers) + 2, EMPTY)
            renamed[_whole_forms(conditions)[:-1]] = np.arange(len(conditions.weights))
            chains = replace(chains, forms=renamed[_whole_forms(old)[chains.forms]])
        logs = np.pad(sample.logs, ((0, 0), (0, 0), (0, len(evidence) - sample.logs.shape[2])))
        return Sample(chains.meeting(conditions, rng), conditions, sample.hasty, logs)


def _likelihoods(evidence: Evidence) -> Floats:
    """An answer given twice is no slip of haste."""
    careful = np.exp(evidence.logs[::-1])
    hasty = careful + HASTY * (careful[::-1] - careful) * (np.abs(evidence.log_odds) < INSISTENT)
    return np.asarray(np.log([careful, hasty]))


def _whole_forms(conditions: Conditions) -> Ints:
    """Each form as it is numbered among all the columns, and last `EMPTY`."""
    columns = np.append(conditions.numbers, len(conditions.points.numbers) + np.arange(len(conditions.sets)))
    return np.append((2 * columns[:, None] + [0, 1]).ravel(), EMPTY)


def _screened(sample: Sample, evidence: Evidence, rng: Rng) -> Ints:
    """Of very many numeric columns, those that most chains cut, and those where a cut rules out most noes."""
    numbers, forms = sample.conditions.numbers, sample.chains.forms
    if len(evidence.points.numbers) <= SCREENED:
        return numbers
    latest = evidence.take(slice(-HEARD, None))
    values, is_yes = np.array([column for _, column in latest.points.numbers]), latest.log_odds > 0
    yeses = values[:, is_yes]
    lows, highs = yeses.min(axis=1, initial=np.inf), yeses.max(axis=1, initial=-np.inf)
    ruled_out = np.maximum((values < lows[:, None]).sum(axis=1), (values > highs[:, None]).sum(axis=1))
    promise = ruled_out + rng.gumbel(size=len(values))
    uses = np.bincount(forms[(forms != EMPTY) & (forms < 2 * len(numbers))] // 2, minlength=len(numbers))
    promise[numbers[largest(uses.astype(float), SCREENED // 2)]] = np.inf
    return np.sort(largest(promise, SCREENED))


def _tempered(sample: Sample, logs: Floats, rng: Rng) -> tuple[Sample, float]:
    """Move to new likelihoods in steps that each keep enough chains alive. Also gives the log of their mean ratio."""
    change, remaining, log_chance = logs - sample.logs, 1.0, 0.0
    while remaining > 0:
        scores = _log_likelihoods(sample.chains, change)[sample.hasty, np.arange(CHAINS)]
        step = largest_step(scores, remaining)
        remaining -= step
        log_total = log_sum_exp(step * scores)
        log_chance += log_total - np.log(CHAINS)
        kept = resample(np.exp(step * scores - log_total), CHAINS, rng)
        sample = Sample(sample.chains.take(kept), sample.conditions, sample.hasty[kept], logs - remaining * change)
        sample = _swept(sample, rng)
    return sample, log_chance


def _swept(sample: Sample, rng: Rng) -> Sample:
    checkpoint()
    odds = (sample.logs[:, 1] - sample.logs[:, 0]).astype(np.float32)[sample.hasty]
    sweep(sample.chains, sample.conditions, odds, _heard(sample.chains, odds, rng), rng)
    careful, hasty = _log_likelihoods(sample.chains, sample.logs)
    return replace(sample, hasty=(rng.random(CHAINS) < expit(LOG_HASTE + hasty - careful)).astype(int))


def _heard(chains: Chains, odds: Floats, rng: Rng) -> Ints:
    """Of many answers, a sample that has as many yeses as noes, and favours those which the chains get wrong."""
    if odds.shape[1] <= HEARD:
        return np.arange(odds.shape[1])
    is_yes = odds[0] > 0
    misfit = np.abs(chains.hold().mean(axis=0) - is_yes)
    weights = 1 / np.bincount(is_yes)[is_yes.astype(int)] + misfit / (2 * misfit.sum() + 1)
    return np.sort(largest(weights / rng.exponential(size=len(weights)), HEARD))


def _log_likelihoods(chains: Chains, logs: Floats) -> Floats:
    """By haste and chain."""
    return np.asarray(logs[:, 0].sum(axis=1, keepdims=True) + (logs[:, 1] - logs[:, 0]) @ chains.hold().T)


def largest_step(scores: Floats, step: float) -> float:
    while True:
        weights = np.exp(step * (scores - scores.max()))
        if weights.sum() ** 2 >= SURVIVORS * CHAINS * (weights @ weights):
            return step
        step *= 0.6
