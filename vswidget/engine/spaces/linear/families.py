"""The prior for a question that has text, pictures or vectors among its columns."""

from dataclasses import dataclass

import numpy as np

from ...data.kernels import Radial
from ...data.points import VECTOR_LENGTH, Points
from ...data.vectors import Vectors
from ..derived import DerivedSpace
from ..protocol import VersionSpace
from ..smooth.bases import Landmarks
from ..smooth.space import SmoothSpace
from .design import Design, Weights
from .keywords import Keywords
from .space import LinearSpace

OFFSET = -1.0  # matches are usually the smaller part
BIAS = 1.0  # the variance of that offset
FUZZ = 0.02  # the noise's variance, where a row has length 1
LEAD = 2.0  # what a text that is just the user's description gains over one that is unlike it
PLAIN_ALONE = 0.3  # the prior weight of all that ignores the vectors
CURVED_WIDTH = 32  # in more dimensions than this, a few dozen answers cannot show a curve

Families = dict[str, tuple[float, VersionSpace]]


@dataclass(frozen=True)
class PlainColumns:
    def __call__(self, points: Points) -> Points:
        return points.plain


def with_vectors(table: Points, plain: Families) -> Families:
    """`plain` are the families for the table's other columns, which may turn out to be all that matters."""
    count = len(table.vectors)
    shares = _shares([vectors for _, vectors in table.vectors])
    found: Families = {}
    if not plain:
        found["linear"] = 1.0, linear_space(table, shares)
    else:
        found["linear"] = 0.5, linear_space(table, (*shares, 0.1))
        found["linear mixed"] = 0.2, linear_space(table, (*shares, 1.0))
        total = sum(weight for weight, _ in plain.values()) / PLAIN_ALONE
        found |= {name: (w / total, DerivedSpace(s, PlainColumns(), s.shape)) for name, (w, s) in plain.items()}
    if all(axis.width <= CURVED_WIDTH and vectors.store.sparse is None for axis, vectors in table.vectors):
        size = VECTOR_LENGTH**2 * count + len(table.plain.axes)
        for name, sharpness, fuzz in (("wide", 0.5, 1e-3), ("narrow", 2, 1e-3), ("fuzzy", 0.5, 0.05)):
            kernel = Radial(sharpness / size, "even", bias=0.1)
            found[f"kernels of vectors {name}"] = 0.3, SmoothSpace("a smooth curve", Landmarks(kernel), OFFSET, fuzz)
    return found


def _shares(columns: list[Vectors]) -> tuple[float, ...]:
    """Equal, but that a column of long texts counts for more than one of titles."""
    words = [
        0 if (matrix := column.store.sparse) is None else matrix.nnz / len(column.store.dense) for column in columns
    ]
    sizes = np.sqrt(words)
    sizes[sizes == 0] = sizes[sizes > 0].mean() if sizes.any() else 1
    return tuple((sizes / sizes.sum()).tolist())


def linear_space(table: Points, shares: tuple[float, ...]) -> LinearSpace:
    design = Design(shares, BIAS)
    slopes = design.weights(design.blocks(table.take(slice(0))), np.zeros(0)).slopes
    keywords = {}
    for number, (axis, column) in enumerate(table.vectors):
        if axis.lead is not None:
            slopes[number] = axis.lead.combined(np.array([LEAD * shares[number]]))
        if column.store.sparse is not None:
            keywords[number] = Keywords.of(column)
    prior = Weights(OFFSET, slopes)
    return LinearSpace("a weighing of the content", design, prior, FUZZ, sum(shares) + BIAS, keywords=keywords)
