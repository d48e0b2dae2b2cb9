"""The prior of a search.

A boundary that bends to every answer ranks the rows far from it badly, and a search reads those too.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...data.axes import Axis
from ...data.points import Points
from ...data.vectors import Vectors
from ..protocol import VersionSpace
from ..union import UnionSpace
from .space import LinearSpace

FUZZ = 0.5  # on systematic reviews, anything from this to 2 reads about a tenth less than a boundary's fuzz
OFFSET, BIAS = -1.5, 0.1  # a search opens on a run of matches, which must not make every row seem one
ON_WORDS, ON_TOPICS = 0.6, 0.1
"""Topics find a subject from a few answers. A search has hundreds, and must tell rows on one subject apart."""


def for_ranking(space: UnionSpace, table: Points, texts: Collection[Axis | None]) -> UnionSpace:
    """`texts` are the columns of text that no pretrained model reads."""
    stress = {number: _by_words(column) for number, (axis, column) in enumerate(table.vectors) if axis in texts}

    def softened(family: VersionSpace) -> VersionSpace:
        if not isinstance(family, LinearSpace):
            return family
        design, weights = replace(family.design, bias=BIAS, stress=stress), replace(family.weights, intercept=OFFSET)
        return replace(family, design=design, weights=weights, fuzz=FUZZ, keywords={})

    return replace(space, members=tuple(replace(member, space=softened(member.space)) for member in space.members))


def _by_words(column: Vectors) -> Floats:
    assert column.store.sparse is not None
    widths = column.store.dense.shape[1], column.store.sparse.shape[1]
    return np.repeat(np.array([ON_TOPICS, ON_WORDS], np.float32), widths)
