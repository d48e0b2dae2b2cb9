"""The default method's prior: which families a question gets, and how much each weighs."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ..data.axes import NumberAxis
from ..data.kernels import Radial
from ..data.points import Points
from .additive.space import additive_space
from .categories import CategorySpace
from .derived import Arithmetic, DerivedSpace
from .linear.families import with_vectors
from .protocol import VersionSpace
from .ranges.space import RangeSpace
from .rules.prior import RulePrior
from .rules.space import RuleSpace
from .smooth.bases import Landmarks, Monomials
from .smooth.space import SmoothSpace
from .union import Member, UnionSpace

FEW_COLUMNS = 3  # up to here boxes do better than rules, since they can be tiny, and several
MAX_DERIVED_COLUMNS = 48  # a sweep over boxes visits every edge
MAX_CURVED_COLUMNS = 6  # a conic in six columns already has 28 weights
FEW_VALUES = 40  # few enough to ask about each
RATES = (0.03, 0.1, 0.25, 0.5, 0.8, 0.95)  # from "only a few" to "all but a few"
NOISY_PER_COLUMN = 0.01  # the more columns a question has, the less likely it is to be a formula

Families = dict[str, tuple[float, VersionSpace]]


def default_space(table: Points, seed: int) -> UnionSpace:
    chosen = families(table, seed).values()
    total = sum(weight for weight, _ in chosen)
    return UnionSpace(tuple(Member(np.log(weight / total), space) for weight, space in chosen))


def families(table: Points, seed: int) -> Families:
    """Prior weights and empty spaces, by a name whose first word is the group that the ablation removes."""
    if table.vectors:
        return with_vectors(table, families(table.plain, seed) if table.plain.axes else {})
    axes, numbers = table.axes, [axis for axis, _ in table.numbers]
    if len(axes) == 1 and not numbers:
        return {"values": (1.0, CategorySpace(RATES))}
    found: Families = {"additive": (min(NOISY_PER_COLUMN * len(axes) ** 2, 0.5), additive_space(table))}
    if len(axes) > FEW_COLUMNS:
        found["rules"] = 0.6, RuleSpace(RulePrior.measure(table), seed)
    else:
        found["ranges"] = 0.45, RangeSpace(seed, several=True)
        found["outside"] = 0.05, RangeSpace(seed, inverted=True)
    if len(axes) <= MAX_DERIVED_COLUMNS and (arithmetic := Arithmetic.plausible(table)):
        shape = "limits on a difference, ratio, product or length"
        found["derived"] = 0.12, DerivedSpace(RangeSpace(seed), arithmetic, shape)
    if all(not isinstance(axis, NumberAxis) or axis.distinct <= FEW_VALUES for axis in axes) and len(axes) <= 3:
        found["values"] = 0.02, CategorySpace(RATES)
    if 1 < len(numbers) == len(axes) <= MAX_CURVED_COLUMNS:
        found |= _conics(numbers)
        found["kernels"] = 0.1, _radial("one or more blobs", Radial(1 / len(axes), "robust", bias=0.1), -2)
        found["kernels rough"] = 0.05, _radial("an irregular boundary", Radial(1 / len(axes), "even", 0.1, True), -1)
    return found


def _conics(axes: Sequence[NumberAxis]) -> Families:
    found: Families = {
        "flat": (0.12, SmoothSpace("a straight boundary", Monomials("flat"))),
        "conics round": (0.08, SmoothSpace("a circle", Monomials("round"))),
        "conics upright": (0.04, SmoothSpace("an oval or a bend", Monomials("upright"))),
        "conics any": (0.08, SmoothSpace("an oval, a band or a bend", Monomials("conic"))),
    }
    if any(axis.low > 0 and axis.spread > 0.2 * axis.median for axis in axes):
        found["log flat"] = 0.05, SmoothSpace("a ratio or a product", Monomials("flat", "logarithmic"))
        found["log conic"] = 0.04, SmoothSpace("an oval, a band or a bend", Monomials("conic", "logarithmic"))
    elif any(axis.high - axis.low > 30 * axis.spread for axis in axes):
        found["log upright"] = 0.08, SmoothSpace("an oval or a bend", Monomials("upright", "logarithmic"))
    pairs = list(combinations(range(len(axes)), 2))
    for pair in pairs if len(pairs) > 1 else ():
        space = SmoothSpace("a curve in two of the columns", Monomials("conic", lines=pair))
        found[f"pairs {pair}"] = 0.05 / len(pairs), space
    return found


def _radial(shape: str, kernel: Radial, offset: float) -> SmoothSpace:
    return SmoothSpace(shape, Landmarks(kernel), offset)
