"""The forms of the engine's spaces: only what scoring needs."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from ...engine.arrays import Floats
from ...engine.data.axes import CategoryAxis, NumberAxis, VectorAxis
from ...engine.data.kernels import Polynomial, Radial
from ...engine.data.points import Points
from ...engine.data.vectors import Vectors
from ...engine.factvs import Factored
from ...engine.hints.space import HintedSpace, Opinion
from ...engine.hints.teachers import Smoother, Trees
from ...engine.optvs.cone import KernelSpace, Sampler
from ...engine.process.kernel import Features, RowKernel
from ...engine.spaces.additive.effects import Curve, Levels, Line
from ...engine.spaces.additive.kernel import AdditiveKernel
from ...engine.spaces.additive.space import AdditiveBasis, AdditiveSpace
from ...engine.spaces.categories import CategorySpace
from ...engine.spaces.derived import Arithmetic, DerivedSpace
from ...engine.spaces.linear.design import Design, Weights
from ...engine.spaces.linear.families import PlainColumns
from ...engine.spaces.linear.space import LinearSpace
from ...engine.spaces.ranges.boxes import Boxes
from ...engine.spaces.ranges.space import RangeSpace
from ...engine.spaces.rules.rules import Rules
from ...engine.spaces.rules.space import RuleSpace
from ...engine.spaces.smooth.bases import Landmarks, Monomials
from ...engine.spaces.smooth.propagation import Posterior
from ...engine.spaces.smooth.space import SmoothSpace
from ...engine.spaces.union import MIN_SCORED, IdleSpace, UnionSpace
from .forms import form

OPERATIONS = {"subtract": np.subtract, "divide": np.divide, "multiply": np.multiply, "hypot": np.hypot}
_UNUSED: Any = None


@dataclass(frozen=True, eq=False)
class Mixture:
    """A union whose weights are final."""

    shares: list[tuple[float, Any]]

    def probability(self, points: Points) -> Floats:
        total = sum(weight for weight, _ in self.shares)
        return np.minimum(sum(weight / total * space.probability(points) for weight, space in self.shares), 1.0)


@dataclass(frozen=True, eq=False)
class Whitening:
    """Principal components of the columns, which families of version 0.1.0 looked through."""

    directions: Floats
    axes: list[NumberAxis]

    def __call__(self, points: Points) -> Points:
        # Unlike a matrix product, this gives equal rows exactly equal results, whatever rows are beside them.
        mixtures = sum(np.outer(*pair) for pair in zip(self.directions.T, points.scaled("robust"), strict=True))
        return Points(self.axes, list(np.asarray(mixtures)))


def _votes(samples: Floats | None = None, **fields: Any) -> KernelSpace:
    space = KernelSpace(**fields)
    if samples is not None:
        vars(space)["samples"] = samples
    return space


def _sampled_rules(rules: Rules | None, noes: int) -> RuleSpace:
    space = RuleSpace(_UNUSED, _UNUSED, noes=noes)
    vars(space)["rules"] = rules
    return space


def _read_sparse(data: Any, indices: Any, indptr: Any, shape: tuple[int, int]) -> sparse.csr_array:
    matrix = sparse.csr_array((data, indices, indptr), shape)
    matrix.check_format()  # scipy would otherwise read past the arrays of a damaged file
    return matrix


form("factored", Factored, "spaces logic by_vote threshold")
form("number axis", NumberAxis, "low high mean deviation median spread knots heights distinct has_missing")
form("category axis", CategoryAxis, "count")
form("points", Points, "axes columns", write=lambda points: [points.axes, list(points.columns)])
form("radial kernel", Radial, "gamma scale bias rough")
form("polynomial kernel", Polynomial, "gamma scale bias degree")
form("mixture", UnionSpace, "shares", write=lambda union: [[pair for pair in union.shares if pair[0] >= MIN_SCORED]])
form("mixture", Mixture, "shares")
form("idle", IdleSpace, "")
form("values", CategorySpace, "rates known rate_weights known_chances")
form("ranges", RangeSpace, "inverted regions log_odds", read=partial(RangeSpace, _UNUSED))
form("boxes", Boxes, "anchor reach rate values admitted", read=partial(Boxes, style=_UNUSED))
form("sampled rules", RuleSpace, "rules noes", read=_sampled_rules)
form("rules side by side", Rules, "forms parts bounds listed values")
form("smooth", SmoothSpace, "basis offset fuzz posterior", read=partial(SmoothSpace, _UNUSED))
form("posterior", Posterior, "mean root", read=partial(Posterior, sites=_UNUSED, log_volume=_UNUSED, beliefs=_UNUSED))
form("monomials", Monomials, "terms scale lines")
form("landmarks", Landmarks, "kernel points inverse")
form("additive", AdditiveSpace, "basis offset fuzz posterior insisted", read=partial(AdditiveSpace, _UNUSED))
form("additive landmarks", AdditiveBasis, "kernel points inverse")
form("additive kernel", AdditiveKernel, "effects log_weights bias joint reach")
form("curve", Curve, "knots table")
form("line", Line, "mean deviation")
form("levels", Levels, "codes shares height")
form("derived", DerivedSpace, "inner view", read=partial(DerivedSpace, shape=_UNUSED))
form("arithmetic", Arithmetic, "steps axes")
form("operation", np.ufunc, "name", write=lambda operation: [operation.__name__], read=lambda name: OPERATIONS[name])
form("whitening", Whitening, "directions axes")
form("votes", KernelSpace, "kernel sampler seed points factor samples", read=_votes)
form("sampler", Sampler, "hypotheses burn_in thinning jitter")
form("class kernel", RowKernel, "features weights share")
form("class features", Features, "levels")
form("hinted", HintedSpace, "opinions features trust posterior")
form("opinion", Opinion, "teacher line")
form("regression trees", Trees, "features roots columns cuts children values")
form("smoother", Smoother, "kernel anchors dual means")
form("vector axis", VectorAxis, "width")
form("vectors", Vectors, "dense words", write=lambda vectors: [vectors.dense, vectors.sparse], read=Vectors.of)
form("sparse matrix", sparse.csr_array, "data indices indptr shape", read=_read_sparse)
form("linear", LinearSpace, "design weights fuzz variance sharpness", read=partial(LinearSpace, _UNUSED))
form("design", Design, "shares bias")
form("weights", Weights, "intercept slopes")
form("plain columns", PlainColumns, "")
