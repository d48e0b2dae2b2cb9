"""Any set of categories, by counting."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Floats, Rng, log_sum_exp
from ..data.points import Points
from .protocol import Evidence


@dataclass(frozen=True, eq=False)
class CategorySpace:
    """Each distinct point is a yes by its own coin. All coins share one bias, drawn from `rates`.

    One rate of a half is the paper's categorical shortcut. Several rates learn "only a few" and "all but a few".
    """

    rates: tuple[float, ...] = (0.5,)
    shape: str = "a set of values"
    fuzzy = False
    log_volume: float = 0.0
    beliefs: Floats = field(default_factory=lambda: np.zeros(0))
    known: Points | None = None
    rate_weights: Floats | None = None
    known_chances: Floats | None = None
    """For each rate and known point, the probability of yes."""

    def narrow(self, evidence: Evidence) -> "CategorySpace":
        if not len(evidence):
            return self
        distinct, log_factor = evidence.merged
        rates = np.array(self.rates)[:, None]
        yes = rates * distinct.if_yes
        agreeing = yes + (1 - rates) * distinct.if_no
        log_volumes = np.log(agreeing).sum(axis=1) - np.log(len(rates))
        log_volume = log_sum_exp(log_volumes)
        weights, chances = np.exp(log_volumes - log_volume), yes / agreeing
        return replace(
            self,
            log_volume=log_volume + log_factor,
            beliefs=(weights @ chances)[evidence.points.groups[1]],
            known=distinct.points,
            rate_weights=weights,
            known_chances=chances,
        )

    def probability(self, points: Points) -> Floats:
        weights, chances, group = self._chances(points)
        probability: Floats = (weights @ chances)[group]
        return probability

    def draw(self, points: Points, count: int, rng: Rng) -> Floats:
        weights, chances, group = self._chances(points)
        chances = chances[rng.choice(len(weights), count, p=weights)]
        return np.where(rng.random(chances.shape) < chances, np.float32(1), np.float32(-1))[:, group]

    def _chances(self, points: Points) -> tuple[Floats, Floats, np.ndarray]:
        """The weight of each rate, the chance of yes by rate and distinct point, and each row's distinct point."""
        both = points if self.known is None else points.join(self.known)
        group = np.zeros(len(both), dtype=int)
        for column in both.columns:
            values, codes = np.unique(column, return_inverse=True)
            group = np.unique(group * len(values) + codes, return_inverse=True)[1] if group.any() else codes
        chances = np.repeat(np.array(self.rates)[:, None], group.max(initial=0) + 1, axis=1)
        if self.rate_weights is None:
            return np.full(len(self.rates), 1 / len(self.rates)), chances, group
        chances[:, group[len(points) :]] = self.known_chances
        return self.rate_weights, chances, group[: len(points)]
