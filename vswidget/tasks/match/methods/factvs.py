"""FactVS as published: a kernel version space for each question, bisected together."""

from collections.abc import Sequence

import numpy as np

from ....core.method import Pick
from ....core.training import TrainingSet
from ....engine.data.axes import CategoryAxis
from ....engine.data.kernels import Kernel, Polynomial, Radial
from ....engine.data.points import VECTOR_LENGTH, Points
from ....engine.factvs import split_scores, take
from ....engine.optvs.cone import KernelSpace, Sampler
from ....engine.spaces.categories import CategorySpace
from ....engine.spaces.protocol import VersionSpace
from ....table import capacity
from ..strategy import Part, Round, check, hunt, leftover, opening
from .method import Method


class FactVS(Method):
    slip_rate = 0.0
    by_vote = has_options = True
    max_answers = capacity.MAX_PUBLISHED_ANSWERS

    def space(self, points: Points, seed: int) -> VersionSpace:
        return self.kernel_space(points, seed) if points.numbers or points.vectors else CategorySpace()

    def kernel_space(self, points: Points, seed: int) -> KernelSpace:
        options = self.settings.options
        width = sum(axis.count if isinstance(axis, CategoryAxis) else 1 for axis in points.plain.axes)
        width += round(VECTOR_LENGTH**2) * len(points.vectors)
        kernels: dict[str, Kernel] = {
            "rbf": Radial(options.gamma or 1 / width, "standard"),
            "linear": Polynomial(options.gamma or 1, "standard"),
            "polynomial": Polynomial(options.gamma or 1 / width, "standard", bias=1, degree=options.degree),
        }
        sampler = Sampler(options.hypotheses, options.burn_in, options.thinning, options.jitter)
        return KernelSpace(kernels[options.kernel], sampler, seed)

    def glances(self, training: TrainingSet) -> bool:
        return training.has_match

    def parts(self) -> Sequence[Part]:
        """The paper starts from a match and has no stop, so the hunt before it and the checks after it are ours."""
        return leftover, opening, hunt, check, self._bisection

    def _bisection(self, round: Round) -> Pick:
        candidates = round.unseen(self.settings.options.candidates)
        model, scores = round.fit.model, np.zeros(len(candidates))
        left = np.arange(len(candidates))
        # A row that some question surely rules out has no product loss, however the others vote.
        for question, needed in model.logic.required if self.settings.loss == "product" else ():
            if isinstance(space := model.spaces[question], KernelSpace):
                left = left[space.settled_votes(self.rows[question].take(candidates[left])) != 1 - needed]
        scores[left] = split_scores(model, take(self.rows, candidates[left]), self.settings.loss)
        return round.rng.choice(candidates[scores == scores.max()]), "informative"
