"""Numbers and categories as one matrix, which the process and the forest share."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..data.points import Points

MAX_LEVELS = 48  # of one category column; the rest have met too few answers to say much
BEND = 2.0  # deviations from the median past which a tail is drawn in


@dataclass(frozen=True, eq=False)
class Features:
    levels: Sequence[Floats]
    """For each category column, the codes that get a feature."""

    @classmethod
    def of(cls, points: Points) -> "Features":
        counted = (np.unique(codes, return_counts=True) for codes in points.codes)
        return cls([codes[np.argsort(-counts, kind="stable")[:MAX_LEVELS]] for codes, counts in counted])

    def __call__(self, points: Points) -> Floats:
        """Rows by features. Ranks spread out a crowd, and values keep an outlier apart, so a number is half of each."""
        count = len(points.numbers) + len(points.missing)  # any vectors come after them
        ranks, values = points.scaled("even")[:count], points.scaled("robust")[:count].astype(np.float32)
        hot = [levels[:, None] == codes for codes, levels in zip(points.codes, self.levels, strict=True)]
        return np.vstack([(ranks + BEND * np.arcsinh(values / BEND)) / 2, *hot]).T.astype(np.float32, order="C")

    def columns(self, points: Points) -> Ints:
        """For each feature, a number that those of one column share."""
        sizes = [1] * (len(points.numbers) + len(points.missing)) + [len(levels) for levels in self.levels]
        return np.repeat(np.arange(len(sizes)), sizes)
