"""A noisy Gaussian process on the additive kernel, which learns the columns' weights and its own noise."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr

from ...arrays import Floats
from ...caching import cached_property
from ...data.kernels import squared_columns
from ...data.points import Points
from ...interruption import checkpoint
from ..protocol import INSISTENT, Evidence, JointScores
from ..smooth.bases import Landmarks
from ..smooth.space import SmoothSpace
from .kernel import AdditiveKernel

OFFSET = -0.5  # matches are the minority
FUZZ = 0.2  # before any answer, about a fifteenth of the score's variance is noise
SHARPEST = 0.01  # below this the sharp families take over
SPREAD = 1.5  # the prior deviation of the log of a weight or of the noise: a few columns matter far more than the rest
WEIGHT_RATE, NOISE_RATE = 0.7, 0.4  # about one over the curvature of the evidence in those logs
LONGEST_STEP = 0.7  # a weight at most doubles
MAX_STEPS = 5  # for many answers at once
STRIDE = 48  # answers; after each so many, one more passes between steps
WEIGHED_ANSWERS = 256  # a step is cubic in them, so more are thinned to this


@dataclass(frozen=True, eq=False)
class AdditiveBasis(Landmarks):
    """Landmarks that embed each point once."""

    kernel: AdditiveKernel
    tolerance = 1e-3  # far below the noise, and far above rounding in single precision

    def features(self, points: Points) -> tuple[Floats, Floats]:
        embedded = self.kernel.embed(points)
        features = self.inverse @ self.kernel.between(self.embedded, embedded) if self.points else embedded.T[:0]
        return features, np.maximum(self.kernel.variances(embedded) - squared_columns(features), 0)

    @cached_property
    def embedded(self) -> Floats:
        assert self.points is not None
        return self.kernel.embed(self.points)


@dataclass(frozen=True, eq=False)
class AdditiveSpace(SmoothSpace):
    """The weights and the noise climb their posterior a step for each answer. The volume pays for the distance."""

    basis: AdditiveBasis
    insisted: Floats | None = None
    """For each landmark, the answer if it was given twice, or NaN. It holds there, whatever the noise."""

    def narrow(self, evidence: Evidence) -> "AdditiveSpace":
        space = SmoothSpace.narrow(self, evidence)
        # One answer among thousands moves no weight, so steps grow scarce.
        stride = 1 + len(evidence) // STRIDE
        for _ in range(min(len(evidence) // stride - len(self.beliefs) // stride, MAX_STEPS)):
            checkpoint()
            space = SmoothSpace.narrow(space._climbed(evidence.merged[0].points), evidence)
        logs = np.append(space.basis.kernel.log_weights, np.log(space.fuzz / FUZZ))
        log_volume = space.log_volume - float(logs @ logs) / (2 * SPREAD**2)
        return replace(space, log_volume=log_volume, insisted=space._insisted(evidence))

    def scores(self, points: Points) -> JointScores:
        embedded = self.basis.kernel.embed(points)
        return self._scores(embedded, self.basis.kernel.between(self.basis.embedded, embedded))

    def _scores(self, embedded: Floats, cross: Floats) -> JointScores:
        kernel, (weights, shrinkage) = self.basis.kernel, self._dual
        shrunk = shrinkage @ cross
        return JointScores(
            self.offset + weights @ cross,
            np.maximum(kernel.variances(embedded) - np.einsum("ij,ij->j", cross, shrunk), 0),
            lambda part: kernel.between(embedded[part], embedded) - cross[:, part].T @ shrunk,
            self.fuzz,
        )

    def _from_landmarks(self, points: Points) -> Floats:
        kernel, landmarks = self.basis.kernel, self.basis.embedded
        cross = kernel.between(landmarks, embedded := kernel.embed(points))
        scores = self._scores(embedded, cross)
        probability: Floats = ndtr(scores.means / scores.deviations)
        if self.insisted is not None:
            firm = np.flatnonzero(~np.isnan(self.insisted))
            own, rows = np.nonzero(np.abs(cross[firm] - kernel.variances(landmarks[firm])[:, None]) < 1e-4)
            same = (landmarks[firm[own]] == embedded[rows]).all(axis=1)
            probability[rows[same]] = self.insisted[firm[own[same]]]
        return probability

    @cached_property
    def _dual(self) -> tuple[Floats, Floats]:
        """α and M, such that a point whose kernel with the landmarks is k has mean α·k and loses variance kᵀMk."""
        assert self.posterior is not None
        inverse, spread = self.basis.inverse, self.posterior.root @ self.basis.inverse
        return self.posterior.mean @ inverse, inverse.T @ inverse - spread.T @ spread

    def _insisted(self, evidence: Evidence) -> Floats | None:
        firm = np.flatnonzero(np.abs(evidence.log_odds) > INSISTENT)
        if not len(firm) or self.basis.points is None:
            return None
        said = {evidence.points.keys[answer]: evidence.log_odds[answer] > 0 for answer in firm}
        return np.array([said.get(key, np.nan) for key in self.basis.points.keys], float)

    def _climbed(self, points: Points) -> "AdditiveSpace":
        assert self.posterior is not None
        kernel, weighed = self.basis.kernel, np.unique(np.linspace(0, len(points) - 1, WEIGHED_ANSWERS).astype(int))
        in_weights, in_noise = kernel.slopes(kernel.embed(points.take(weighed)), self.posterior.sites[:, weighed])
        weight_steps = WEIGHT_RATE * (in_weights - kernel.log_weights / SPREAD**2)
        noise_step = NOISE_RATE * (self.fuzz * in_noise - np.log(self.fuzz / FUZZ) / SPREAD**2)
        basis = AdditiveBasis(kernel.moved(weight_steps.clip(-LONGEST_STEP, LONGEST_STEP)))
        fuzz = self.fuzz * np.exp(np.clip(noise_step, -LONGEST_STEP, LONGEST_STEP))
        return replace(self, basis=basis, fuzz=max(float(fuzz), SHARPEST))


def additive_space(table: Points) -> AdditiveSpace:
    return AdditiveSpace("a noisy sum over the columns", AdditiveBasis(AdditiveKernel.measure(table)), OFFSET, FUZZ)
