"""The hypothesis that the truth is the user's rough rule with its cuts moved, by sequential Monte Carlo."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, islice

import numpy as np

from ...engine.arrays import Bools, Floats, Ints, Rng, log_sum_exp, resample
from ...engine.data.axes import NumberAxis
from ...engine.data.points import Points
from ...engine.interruption import checkpoint
from ...engine.spaces.protocol import Evidence
from ...engine.spaces.rules.prior import Cuts
from ...engine.spaces.rules.space import CHAINS, largest_step
from ...handover.rules.conditions import (
    Among,
    Compare,
    Condition,
    Junction,
    Test,
    Values,
    tests_in,
)
from ...handover.stored.forms import form
from ...table.encoders.encoder import Encoder

CUTS = 400  # places for each cut, equally likely before the hint
REACH = 0.12  # the deviation of a cut from the user's, as a share of the rows
KEPT, NEAR, ANYWHERE, DROPPED = 0.15, 0.7, 0.1, 0.05  # the chances of what becomes of a cut
FORGOTTEN = 0.25  # the chance that the rule lacks a condition
FORGOTTEN_COLUMNS, FORGOTTEN_CUTS, FORGOTTEN_VALUES = 64, 60, 8
SWEEPS = 2


@dataclass(frozen=True, eq=False)
class Variants:
    """What one of the rule's tests may really be. The last two always pass and always fail, which drops the test."""

    tests: Sequence[Test]
    which: Ints
    """For each variant but those two, its test, and next the bound that it has there if it is a cut."""
    bounds: Floats
    log_prior: Floats

    @classmethod
    def near(cls, test: Test, sample: Values) -> "Variants":
        if not isinstance(test, Compare) or test.sign == "==":
            return cls([test], np.zeros(1, int), np.full(1, np.nan), np.log([1 - DROPPED, DROPPED / 2, DROPPED / 2]))
        values = test.measure.of(sample)
        known, bounds = np.sort(values[np.isfinite(values)]), np.append(test.bound, _cuts(test, values, CUTS))
        ranks = np.searchsorted(known, bounds, "right" if test.sign in ("<=", ">") else "left") / max(len(known), 1)
        near = np.exp(-((ranks[1:] - ranks[0]) ** 2) / (2 * REACH**2)) + 1e-9
        prior = [KEPT, *(NEAR * near / near.sum() + ANYWHERE / CUTS), DROPPED / 2, DROPPED / 2]
        return cls([test], np.zeros(len(bounds), int), bounds, np.log(prior))

    @classmethod
    def forgotten(cls, sample: Values) -> "Variants":
        """A further condition on any column, which most likely there is not."""
        tests, bounds, weights = list[Test](), list[Floats](), list[float]()
        for column, values in islice(sample.items(), FORGOTTEN_COLUMNS):
            own = _tests_of(column, values)
            tests += own
            for test in own:
                bounds.append(_cuts(test, values, FORGOTTEN_CUTS) if isinstance(test, Compare) else np.full(1, np.nan))
                weights += [1 / (len(own) * len(bounds[-1]))] * len(bounds[-1])
        which = np.repeat(np.arange(len(tests)), list(map(len, bounds)))
        prior = np.append(FORGOTTEN * np.array(weights) / (sum(weights) or 1), [1 - FORGOTTEN * bool(tests), 1e-300])
        return cls(tests, which, np.concatenate([[], *bounds]), np.log(prior))

    def passes(self, chosen: Ints, values: Values) -> Bools:
        """These variants by rows."""
        passes = np.repeat((chosen == len(self.which))[:, None], len(next(iter(values.values()))), axis=1)
        which = np.append(self.which, [-1, -1])[chosen]
        for number in np.unique(which[which >= 0]).tolist():
            test, bounds = self.tests[number], self.bounds[chosen[which == number], None]
            moved = test if np.isnan(bounds).all() else replace(test, bound=bounds)
            passes[which == number] = moved.holds(values)
        return passes


@dataclass(frozen=True, eq=False)
class NearRule:
    rule: Condition
    columns: Sequence[Encoder]
    """Of the question, in the order of its points."""
    variants: Sequence[Variants]
    """For each test in the rule's order, and last for a condition that it lacks."""
    chains: Ints
    """Tests by chains: the variant that each has."""
    seed: int = 0
    logs: Floats = field(default_factory=lambda: np.zeros((2, 0)))
    """For a yes and for a no, the log likelihood of each answer that the chains have heard."""
    log_volume: float = 0.0
    beliefs: Floats = field(default_factory=lambda: np.zeros(0))
    shape = "your rule, with its cuts moved"
    fuzzy = False

    @classmethod
    def of(cls, rule: Condition, columns: Sequence[Encoder], sample: Points, seed: int) -> "NearRule":
        values, rng = dict(zip(columns, sample.columns, strict=True)), np.random.default_rng(seed)
        variants = [*(Variants.near(test, values) for test in tests_in(rule)), Variants.forgotten(values)]
        chains = [_drawn(np.tile(variant.log_prior, (CHAINS, 1)), rng) for variant in variants]
        return cls(rule, columns, variants, np.array(chains), seed)

    def narrow(self, evidence: Evidence) -> "NearRule":
        rng, values = np.random.default_rng([self.seed, len(evidence)]), self._values(evidence.points)
        logs, space, remaining = np.array(evidence.logs), self, 1.0
        change = logs - np.pad(self.logs, ((0, 0), (0, len(evidence) - self.logs.shape[1])))
        while remaining > 0:
            scores = change[1].sum() + space._hold(values) @ (change[0] - change[1])
            remaining -= (step := largest_step(scores, remaining))
            total = log_sum_exp(step * scores)
            chains = space.chains[:, resample(np.exp(step * scores - total), CHAINS, rng)]
            space = replace(space, chains=chains, log_volume=space.log_volume + total - np.log(CHAINS))
            for _ in range(SWEEPS):
                space = space._swept(values, np.subtract(*(logs - remaining * change)), rng)
        return replace(space, logs=logs, beliefs=space._hold(values).mean(axis=0))

    def probability(self, points: Points) -> Floats:
        return np.asarray(self._hold(self._values(points)).mean(axis=0))

    def draw(self, points: Points, count: int, rng: Rng) -> Floats:
        held = self._hold(self._values(points))[np.resize(rng.permutation(CHAINS), count)]
        return np.asarray(held.astype(np.float32) * 2 - 1)

    def _values(self, points: Points) -> Values:
        return dict(zip(self.columns, points.columns, strict=True))

    def _passes(self, values: Values) -> list[Bools]:
        return [variant.passes(chosen, values) for variant, chosen in zip(self.variants, self.chains, strict=True)]

    def _hold(self, values: Values) -> Bools:
        return self._whole(self._passes(values))

    def _whole(self, passes: Sequence[Bools]) -> Bools:
        return np.asarray(_joined(self.rule, iter(passes)) & passes[-1])

    def _swept(self, values: Values, odds: Floats, rng: Rng) -> "NearRule":
        """Redraws each test given the others, from the answers that it alone decides."""
        checkpoint()
        passes, chains = self._passes(values), self.chains.copy()
        for number, variant in enumerate(self.variants):
            if_passed, if_failed = (
                self._whole([*passes[:number], np.full_like(passes[0], fixed), *passes[number + 1 :]])
                for fixed in (True, False)
            )
            menu = variant.passes(np.arange(len(variant.log_prior)), values)
            stakes = (odds * (if_passed & ~if_failed)).astype(np.float32)
            chains[number] = _drawn(variant.log_prior + stakes @ menu.T.astype(np.float32), rng)
            passes[number] = menu[chains[number]]
        return replace(self, chains=chains)


def _joined(condition: Condition, passes: Iterator[Bools]) -> Bools:
    if not isinstance(condition, Junction):
        return next(passes)
    logic = np.logical_and if condition.word == "and" else np.logical_or
    return np.asarray(logic.reduce([_joined(part, passes) for part in condition.parts]))


def _cuts(test: Compare, values: Floats, count: int) -> Floats:
    """Each as likely as the next, for someone who knows nothing of the rule."""
    cuts = Cuts.measure(NumberAxis.measure(values), values)
    return cuts.bound(int("<" in test.sign), (np.arange(count) + 0.5) / count)


def _tests_of(column: Encoder, values: Floats) -> list[Test]:
    """A cut from either side, or in or not in one or two of the commonest values."""
    if column.quantity:
        return [Compare.on(column.quantity, sign, 0) for sign in ("<", ">")]
    if not column.categorical:
        return []
    codes, counts = np.unique(values[values >= 0].astype(int), return_counts=True)
    common = codes[np.argsort(-counts, kind="stable")[:FORGOTTEN_VALUES]].tolist()
    sets = [*combinations(common, 1), *combinations(common, 2)]
    return [Among(column.categorical, listed, negated) for listed in sets for negated in (False, True)]


def _drawn(logs: Floats, rng: Rng) -> Ints:
    edges = np.cumsum(np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), -60)), axis=1)
    return np.asarray((edges > rng.random((len(edges), 1)) * edges[:, -1:]).argmax(axis=1))


form("near rule", NearRule, "rule columns variants chains")
form("variants of a test", Variants, "tests which bounds log_prior")
