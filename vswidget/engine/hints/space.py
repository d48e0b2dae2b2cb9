"""The hypothesis that the hints are about right. The answers scale each, and add what the hints have missed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import scipy
from scipy.special import expit, logit, ndtr

from ..arrays import Floats, Rng
from ..data.kernels import squared_columns
from ..data.points import Points
from ..process.kernel import Features
from ..spaces.protocol import Evidence
from ..spaces.smooth.propagation import Posterior, propagate
from .teachers import teach

CLEANEST = 0.2  # of the hinted rows, those taken to hold only one label, so that the others there are errors
FLIPS = 0.02, 0.45  # the least and the most of a hint's labels that are taken to be wrong
SUREST, RULE_ODDS = 5.0, 2.5  # log odds: the most that the columns give a hint, and what a rule says
PROBIT = 1.7  # Φ(z / this) is within a hundredth of the logistic function
DEVIATIONS = 0.35, 0.25
"""Of a hint's weight, about 1, and of the shift between what the columns explain of it and a row's own value."""
OFFSET, MISSED = 0.7, 0.7  # deviations in log odds: of a constant, and of a weighted sum of the columns
MOST_FEATURES = 200


@dataclass(frozen=True, eq=False)
class Opinion:
    """One hint's log odds of a yes, in two parts: what the columns explain, and what a row's own value adds."""

    teacher: Callable[[Points], Floats]
    line: tuple[float, float]
    """From the teacher's score to log odds."""
    known: Floats | None = None
    """The two parts for each row of the session's table."""

    @classmethod
    def of(cls, table: Points, says: Floats, is_rule: bool) -> "Opinion":
        """`says` is the chance of a yes, or NaN. Old labels are the truth, flipped at a rate that is estimated."""
        spoken = np.flatnonzero(~np.isnan(says))
        if is_rule or not np.ptp(says[spoken]):  # so the rows on which it is silent are what it is set against
            odds = RULE_ODDS * np.nan_to_num(2 * says - 1)
            return cls(teach(table, np.arange(len(table)), odds[:, None])[0], (0, 1), np.array([odds, 0 * odds]))
        teacher, scores = teach(table, spoken, says[:, None])
        ranked = says[spoken][np.argsort(scores[spoken, 0], kind="stable")]
        end = max(int(CLEANEST * len(ranked)), 1)
        flips = float(np.clip(min(ranked[:end].mean(), 1 - ranked[-end:].mean()), *FLIPS))
        line = _calibration(scores[spoken, 0], says[spoken], flips)
        own = np.nan_to_num(logit(flips + (1 - 2 * flips) * says))
        return cls(teacher, line, np.array([_explained(line, scores), own], np.float32))

    def __call__(self, points: Points) -> Floats:
        if self.known is not None and points.positions is not None:
            return self.known[:, points.positions]
        return np.array([_explained(self.line, self.teacher(points)), np.zeros(len(points))])


@dataclass(frozen=True, eq=False)
class HintedSpace:
    """A probit regression on the hints' log odds and on the columns, whose prior mean takes the hints at their word."""

    opinions: Sequence[Opinion]
    features: Features
    trust: float
    """The prior mean of each hint's weight."""
    posterior: Posterior | None = None
    log_volume: float = 0.0
    beliefs: Floats = field(default_factory=lambda: np.zeros(0))
    shape = "your hints, as far as your answers bear them out"
    fuzzy = True

    def narrow(self, evidence: Evidence) -> "HintedSpace":
        offsets, design = self._design(evidence.points)
        sites = np.zeros((2, 0)) if self.posterior is None else self.posterior.sites
        posterior = propagate(design, np.ones(len(evidence)), offsets, evidence, sites)
        return replace(self, posterior=posterior, log_volume=posterior.log_volume, beliefs=posterior.beliefs)

    def probability(self, points: Points) -> Floats:
        means, spreads = self._scores(points)
        return np.asarray(ndtr(means / np.sqrt(1 + squared_columns(spreads))))

    def draw(self, points: Points, count: int, rng: Rng) -> Floats:
        means, spreads = self._scores(points)
        return means + rng.standard_normal((count, len(spreads))) @ spreads

    def _scores(self, points: Points) -> tuple[Floats, Floats]:
        """Their means, and the factors of independent standard normals."""
        offsets, design = self._design(points)
        if self.posterior is None:
            return offsets, design
        return offsets + self.posterior.mean @ design, self.posterior.root @ design

    def _design(self, points: Points) -> tuple[Floats, Floats]:
        explained, own = np.array([opinion(points) for opinion in self.opinions]).transpose(1, 0, 2)
        columns = np.vstack([self.features(points).T, *(vectors.dense.T for _, vectors in points.vectors)])
        lines = [
            DEVIATIONS[0] * (explained + own),
            DEVIATIONS[1] * (explained - own),
            np.full((1, len(points)), OFFSET),
            MISSED / np.sqrt(len(points.axes)) * columns[:MOST_FEATURES],
        ]
        return self.trust * (explained + own).sum(axis=0) / PROBIT, np.vstack(lines) / PROBIT


def _explained(line: tuple[float, float], scores: Floats) -> Floats:
    return np.asarray(np.clip(line[0] + line[1] * scores[:, 0], -SUREST, SUREST))


def _calibration(scores: Floats, says: Floats, flips: float) -> tuple[float, float]:
    """The line under which flips + (1 - 2 flips) σ(line) is likeliest to have given these labels."""
    centre, spread = float(scores.mean()), float(scores.std()) or 1.0
    standard = (scores - centre) / spread

    def surprise(line: Floats) -> float:
        chances = flips + (1 - 2 * flips) * expit(line[0] + line[1] * standard)
        return float(line**2 @ [1 / 200, 1 / 50] - says @ np.log(chances) - (1 - says) @ np.log1p(-chances))

    offset, slope = scipy.optimize.minimize(surprise, np.array([0.0, 1.0]), method="L-BFGS-B").x.tolist()
    return offset - slope * centre / spread, slope / spread
