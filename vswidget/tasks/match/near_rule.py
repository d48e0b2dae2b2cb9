"""The hypothesis that the truth is the user's rough rule with its cuts moved, by sequential Monte Carlo."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ...engine.arrays import Bools, Floats, Ints, Rng, log_sum_exp, resample
from ...engine.data.axes import NumberAxis
from ...engine.data.points import Points
from ...engine.interruption import checkpoint
from ...engine.spaces.protocol import Evidence
from ...engine.spaces.rules.prior import Cuts
from ...engine.spaces.rules.space import CHAINS, largest_step
from ...handover.rules.conditions import Compare, Condition, Junction, Test, join, tests_in
from ...handover.rules.measures import Values
from ...handover.stored.forms import form
from ...table.encoders.encoder import Encoder

CUTS = 400  # places for each cut, equally likely before the hint
REACH = 0.12  # the deviation of a cut from the user's, as a share of the rows
KEPT, NEAR, ANYWHERE, DROPPED = 0.15, 0.7, 0.1, 0.05
SWEEPS = 2


@dataclass(frozen=True, eq=False)
class Variants:
    """What one of the rule's tests may really be. The last two always pass and always fail, which drops the test."""

    test: Test
    bounds: Floats
    """Empty for a test that has no cut to move."""
    log_prior: Floats

    @classmethod
    def of(cls, test: Test, sample: Values) -> "Variants":
        if not isinstance(test, Compare) or test.sign == "==":
            return cls(test, np.zeros(0), np.log([1 - DROPPED, DROPPED / 2, DROPPED / 2]))
        values = test.measure.of(sample)
        known = np.sort(values[np.isfinite(values)])
        cuts = Cuts.measure(NumberAxis.measure(values), values)
        bounds = np.append(test.bound, cuts.bound(int("<" in test.sign), (np.arange(CUTS) + 0.5) / CUTS))
        ranks = np.searchsorted(known, bounds, "right" if test.sign in ("<=", ">") else "left") / max(len(known), 1)
        gaps = np.abs(ranks[1:] - ranks[0])
        near = np.exp(-(gaps**2) / (2 * REACH**2)) + 1e-9
        prior = [KEPT, *(NEAR * near / near.sum() + ANYWHERE / CUTS), DROPPED / 2, DROPPED / 2]
        return cls(test, bounds, np.log(prior))

    def passes(self, chosen: Ints, values: Values) -> Bools:
        """These variants by rows."""
        always = len(self.log_prior) - 2
        if isinstance(self.test, Compare) and len(self.bounds):
            bounds = self.bounds[np.minimum(chosen, always - 1), None]
            passes = replace(self.test, bound=bounds).holds(values)  # type: ignore[arg-type]
        else:
            passes = np.tile(self.test.holds(values), (len(chosen), 1))
        passes[chosen >= always] = (chosen[chosen >= always] == always)[:, None]
        return passes


@dataclass(frozen=True, eq=False)
class NearRule:
    rule: Condition
    columns: Sequence[Encoder]
    """Of the question, in the order of its points."""
    variants: Sequence[Variants]
    """For each test, in the rule's order."""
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
        variants = [Variants.of(test, values) for test in tests_in(rule)]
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

    def rules(self) -> Iterator[Condition]:
        """Each chain's."""
        for chain in self.chains.T.tolist():
            yield _rebuilt(self.rule, map(_as_condition, self.variants, chain))

    def _values(self, points: Points) -> Values:
        return dict(zip(self.columns, points.columns, strict=True))

    def _passes(self, values: Values) -> list[Bools]:
        return [variant.passes(chosen, values) for variant, chosen in zip(self.variants, self.chains, strict=True)]

    def _hold(self, values: Values) -> Bools:
        return _joined(self.rule, iter(self._passes(values)))

    def _swept(self, values: Values, odds: Floats, rng: Rng) -> "NearRule":
        """Redraws each test given the others, from the answers that it alone decides."""
        checkpoint()
        passes, chains = self._passes(values), self.chains.copy()
        for number, variant in enumerate(self.variants):
            if_passed, if_failed = (
                _joined(self.rule, iter([*passes[:number], np.full_like(passes[0], fixed), *passes[number + 1 :]]))
                for fixed in (True, False)
            )
            menu = variant.passes(np.arange(len(variant.log_prior)), values)
            chains[number] = _drawn(variant.log_prior + (odds * (if_passed & ~if_failed)) @ menu.T, rng)
            passes[number] = menu[chains[number]]
        return replace(self, chains=chains)


def _joined(condition: Condition, passes: Iterator[Bools]) -> Bools:
    if not isinstance(condition, Junction):
        return next(passes)
    logic = np.logical_and if condition.word == "and" else np.logical_or
    return np.asarray(logic.reduce([_joined(part, passes) for part in condition.parts]))


def _rebuilt(condition: Condition, tests: Iterator[Condition]) -> Condition:
    if not isinstance(condition, Junction):
        return next(tests)
    return join(condition.word, [_rebuilt(part, tests) for part in condition.parts])


def _as_condition(variants: Variants, chosen: int) -> Condition:
    if chosen >= (always := len(variants.log_prior) - 2):
        return Junction("and" if chosen == always else "or", ())
    test = variants.test
    return (
        replace(test, bound=float(variants.bounds[chosen]))
        if isinstance(test, Compare) and len(variants.bounds)
        else test
    )


def _drawn(logs: Floats, rng: Rng) -> Ints:
    return np.asarray((logs + rng.gumbel(size=logs.shape)).argmax(axis=1))


form("near rule", NearRule, "rule columns variants chains")
form("variants of a test", Variants, "test bounds log_prior")
