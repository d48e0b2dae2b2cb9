"""A linear Gaussian process, fitted by expectation propagation on a bounded working set of answers."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import ndtr

from ...arrays import Floats, Ints, Rng, largest
from ...caching import cached_property
from ...data.points import Points
from ...data.vectors import Vectors
from ...interruption import checkpoint
from ..protocol import Evidence, JointScores
from ..smooth.propagation import propagate
from .design import Design, Weights
from .keywords import Keywords

WORKING = 128  # answers that are fitted together; the cost is the cube of this
JITTER = 1e-4  # single precision leaves a kernel this far from positive
SHARPNESS = 0.1, 0.25
"""The share of the posterior variance that a prediction keeps: at first, and once the working set is full.

Most of it lies in words that no answer has had yet. The prior lets each of them sway a row, but few really do.
It grows because answers near the boundary push the far rows down, and the matches among those must still be expected.
"""


@dataclass(frozen=True, eq=False)
class LinearSpace:
    """A row is a yes if prior(x) + Σ αᵢ k(x, xᵢ) + N(0, fuzz) > 0, summed over the answers.

    Up to `WORKING` answers this is plain expectation propagation. With more, each step refits the new answers and
    those that the model now fits worst, and holds the other α fixed, as an SVM's decomposition does. So a step costs
    about the same however many answers there are.
    """

    shape: str
    design: Design
    weights: Weights
    """Of the posterior mean, so scoring a row is one inner product."""
    fuzz: float
    variance: float = 1.0
    """The posterior variance at a new row. Among so many directions it is much the same for every row."""
    sharpness: float = SHARPNESS[0]
    log_volume: float = 0.0
    log_factor: float = 0.0
    """The part of `log_volume` that merging equal points took out of the likelihoods."""
    beliefs: Floats = field(default_factory=lambda: np.zeros(0))
    state: Floats = field(default_factory=lambda: np.zeros((4, 0)))
    """For each distinct answered point: α, its site's τ and ν, and its variance given the other answers."""
    answered: Points | None = None
    keywords: dict[int, Keywords] = field(default_factory=dict)
    """By block. They set the design's stress for as long as all the answers are fitted together."""
    fuzzy = True

    def narrow(self, evidence: Evidence) -> "LinearSpace":
        if not len(evidence):
            return self
        distinct, log_factor = evidence.merged
        blocks, known = self.design.blocks(distinct.points), self.state.shape[1]
        space = replace(self, state=np.pad(self.state, ((0, 0), (0, len(distinct) - known))), answered=distinct.points)
        if len(distinct) <= WORKING:
            space = space._stressed(distinct, blocks) if self.keywords else space
            space, log_volume = space._refitted(distinct, blocks, np.arange(len(distinct)))
            log_volume += log_factor
        else:
            space, log_volume = space._caught_up(distinct, blocks, known)
            log_volume += self.log_volume + log_factor - self.log_factor
        yes, no = space._agreement(distinct, blocks)
        beliefs = (yes / (yes + no))[evidence.points.groups[1]]
        sharpness = float(np.interp(len(distinct), (0, WORKING), SHARPNESS))
        return replace(space, log_volume=log_volume, log_factor=log_factor, beliefs=beliefs, sharpness=sharpness)

    def margin(self, points: Points) -> Floats:
        """The posterior mean in deviations."""
        return self.weights.at(self.design.blocks(points)) / np.sqrt(self.sharpness * self.variance + self.fuzz)

    def probability(self, points: Points) -> Floats:
        probability: Floats = ndtr(self.margin(points))
        return probability

    def scores(self, points: Points) -> JointScores:
        blocks = self.design.blocks(points)
        covariance = self.design.kernel(blocks, blocks)
        if self.answered is not None:
            held, factor = self._holding
            cross = self.design.kernel(held, blocks)
            covariance -= cross.T @ cho_solve(factor, cross, check_finite=False)
        return JointScores(self.weights.at(blocks), covariance.diagonal().clip(0), covariance.__getitem__, self.fuzz)

    def draw(self, points: Points, count: int, rng: Rng) -> Floats:
        covariance = self.scores(points).covariances(slice(None))
        covariance += 10 * JITTER * max(1, covariance.diagonal().max(initial=0)) * np.eye(len(points))
        root = np.linalg.cholesky(covariance)
        root /= np.linalg.norm(root, axis=1, keepdims=True)  # so that the draws agree with `probability`
        return self.margin(points) + rng.standard_normal((count, len(points)), np.float32) @ root.T.astype(np.float32)

    @cached_property
    def _holding(self) -> tuple[list[Vectors], tuple[Floats, bool]]:
        """The answers that constrain the boundary most, and the factor of their covariance as noisy readings."""
        assert self.answered is not None
        rows = largest(self.state[1], WORKING)
        blocks = self.design.blocks(self.answered.take(rows))
        noise = 1 / np.maximum(self.state[1, rows], 1e-6) + JITTER
        return blocks, cho_factor(self.design.kernel(blocks, blocks) + np.diag(noise))

    def _stressed(self, evidence: Evidence, blocks: list[Vectors]) -> "LinearSpace":
        """Back at the prior mean, with the stress that these answers give. The sites stay, as a warm start."""
        matches = np.maximum(evidence.if_yes - evidence.if_no, 0)
        stress = {number: words.stress(blocks[number], matches) for number, words in self.keywords.items()}
        weights, state = self.weights + self.design.weights(blocks, -self.state[0]), self.state.copy()
        state[0] = 0
        return replace(self, design=replace(self.design, stress=stress), weights=weights, state=state)

    def _caught_up(self, evidence: Evidence, blocks: list[Vectors], known: int) -> tuple["LinearSpace", float]:
        """Takes in new answers half a working set at a time. Also gives the log of the chance that it gave them."""
        space, log_chance = self, 0.0
        for start in range(known, max(len(evidence), known + 1), WORKING // 2):
            new = np.arange(start, min(start + WORKING // 2, len(evidence)))
            chance = ndtr(space.weights.at([block[new] for block in blocks]) / np.sqrt(space.variance + space.fuzz))
            log_chance += float(
                np.log(evidence.if_yes[new] * chance + evidence.if_no[new] * (1 - chance) + 1e-300).sum()
            )
            for added in (new, new[:0])[: 1 + (len(new) > 8)]:
                checkpoint()
                old = largest(space._misfit(evidence, blocks)[: start + len(new) - len(added)], WORKING - len(added))
                space = space._refitted(evidence, blocks, np.concatenate([np.sort(old), added]))[0]
        return space, log_chance

    def _refitted(self, evidence: Evidence, blocks: list[Vectors], rows: Ints) -> tuple["LinearSpace", float]:
        """With these answers fitted afresh, given the rest; and the log of their likelihood."""
        blocks = [block[rows] for block in blocks]
        kernel, before = self.design.kernel(blocks, blocks), self.state[0, rows]
        offset = self.weights.at(blocks) - kernel @ before
        kernel += JITTER * np.diag(np.maximum(kernel.diagonal(), 1))
        features, part = np.linalg.cholesky(kernel).T, evidence.take(rows)
        tau, nu = self.state[1:3, rows]
        # A site is kept as a reading of the whole function, whose other part moves between steps.
        posterior = propagate(features, np.full(len(rows), self.fuzz), offset, part, np.array([tau, nu - tau * offset]))
        tau, nu = posterior.sites
        variance = np.square(posterior.root @ features).sum(axis=0)
        state = self.state.copy()
        alpha = nu - tau * (posterior.mean @ features)
        state[:, rows] = alpha, tau, nu + tau * offset, variance / np.maximum(1 - tau * variance, 1e-9)
        weights = self.weights + self.design.weights(blocks, alpha - before)
        return replace(self, weights=weights, state=state, variance=float(state[3, rows].mean())), posterior.log_volume

    def _left_out(self, blocks: list[Vectors]) -> tuple[Floats, Floats]:
        """Each answer's margin given the others, and its deviation."""
        alpha, _, _, variance = self.state
        deviation = np.sqrt(variance + self.fuzz)
        return (self.weights.at(blocks) - variance * alpha) / deviation, deviation

    def _agreement(self, evidence: Evidence, blocks: list[Vectors]) -> tuple[Floats, Floats]:
        margin = self._left_out(blocks)[0]
        return evidence.if_yes * ndtr(margin), evidence.if_no * ndtr(-margin) + 1e-300

    def _misfit(self, evidence: Evidence, blocks: list[Vectors]) -> Floats:
        """How far each α is from the value that its answer now asks for."""
        margin, deviation = self._left_out(blocks)
        agreeing = evidence.if_yes * ndtr(margin) + evidence.if_no * ndtr(-margin) + 1e-300
        density = np.exp(-margin * margin / 2) / np.sqrt(2 * np.pi)
        return np.abs((evidence.if_yes - evidence.if_no) * density / (agreeing * deviation) - self.state[0])
