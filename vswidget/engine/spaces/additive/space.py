"""A noisy Gaussian process on the additive kernel, which learns the columns' weights as answers come."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...arrays import Floats
from ...data.kernels import squared_columns
from ...data.points import Points
from ...interruption import checkpoint
from ..protocol import Evidence
from ..smooth.bases import Landmarks
from ..smooth.space import SmoothSpace
from .kernel import AdditiveKernel

OFFSET = -0.5  # matches are the minority
FUZZ = 0.15  # less is as accurate on real labels, but overconfident
WEIGHT_SPREAD = 1.8  # the prior deviation of a log weight: a few columns matter far more than the rest
RATE = 0.7  # about one over the curvature of the evidence in a log weight
LONGEST_STEP = 0.7  # a weight at most doubles
MAX_STEPS = 3  # for many answers at once
WEIGHED_ANSWERS = 256  # a step is cubic in them, so more are thinned to this


@dataclass(frozen=True, eq=False)
class AdditiveBasis(Landmarks):
    """Landmarks that embed each point once."""

    kernel: AdditiveKernel

    def features(self, points: Points) -> tuple[Floats, Floats]:
        embedded = self.kernel.embed(points)
        features = self.inverse @ self.kernel.between(self._landmarks, embedded) if self.points else embedded.T[:0]
        return features, np.maximum(self.kernel.variances(embedded) - squared_columns(features), 0)

    @cached_property
    def _landmarks(self) -> Floats:
        assert self.points is not None
        return self.kernel.embed(self.points)


@dataclass(frozen=True, eq=False)
class AdditiveSpace(SmoothSpace):
    """The weights climb their posterior a step for each answer. The volume pays for how far they have gone."""

    basis: AdditiveBasis

    def narrow(self, evidence: Evidence) -> "AdditiveSpace":
        space = SmoothSpace.narrow(self, evidence)
        if space.posterior is None:
            return self
        points = evidence.merged[0].points
        weighed = np.unique(np.linspace(0, len(points) - 1, WEIGHED_ANSWERS).astype(int))
        embedded = self.basis.kernel.embed(points.take(weighed))
        # One answer among thousands moves no weight, so steps grow scarce.
        stride = 1 + len(evidence) // WEIGHED_ANSWERS
        for _ in range(min(len(evidence) // stride - len(self.beliefs) // stride, MAX_STEPS)):
            checkpoint()
            assert space.posterior is not None
            kernel = space.basis.kernel
            slopes = kernel.slopes(embedded, space.posterior.sites[:, weighed]) - kernel.log_weights / WEIGHT_SPREAD**2
            basis = AdditiveBasis(kernel.moved((RATE * slopes).clip(-LONGEST_STEP, LONGEST_STEP)))
            space = SmoothSpace.narrow(replace(space, basis=basis), evidence)
        price = np.sum((space.basis.kernel.log_weights / WEIGHT_SPREAD) ** 2) / 2
        return replace(space, log_volume=space.log_volume - float(price))


def additive_space(table: Points) -> AdditiveSpace:
    return AdditiveSpace("a noisy sum over the columns", AdditiveBasis(AdditiveKernel.measure(table)), OFFSET, FUZZ)
