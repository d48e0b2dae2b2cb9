"""Draws of how many rows a model's predictions find and miss, from which every range on their quality comes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .arrays import Bools, Floats
from .calibration import count_range, share_range


@dataclass(frozen=True, eq=False)
class Outlook:
    """Draws by labels, but for `predicted`, which is known. A ratio of nothing to nothing is 1."""

    predicted: Floats
    found: Floats
    missed: Floats

    @property
    def overall(self) -> Self:
        """All labels as one."""
        return type(self)(*(part.sum(axis=-1, keepdims=True) for part in (self.predicted, self.found, self.missed)))

    @property
    def rows(self) -> Floats:
        """Those that truly have each label."""
        return self.found + self.missed

    @property
    def precision(self) -> Floats:
        return _ratio(self.found, self.predicted)

    @property
    def recall(self) -> Floats:
        return _ratio(self.found, self.rows)

    @property
    def f(self) -> Floats:
        return _ratio(2 * self.found, self.predicted + self.rows)

    def by_label(self, has_answers: Bools) -> dict[str, Floats]:
        """The columns "expected_f", "f_low", "f_high" and so on. They are NaN for a label without answers."""
        columns = {"expected_f": np.median(self.f, axis=0)}
        for name, draws in {"f": self.f, "precision": self.precision, "recall": self.recall, "rows": self.rows}.items():
            ends = [(count_range if name == "rows" else share_range)(line) for line in draws.T]
            columns[f"{name}_low"], columns[f"{name}_high"] = np.reshape(ends, (-1, 2)).T
        columns["rows_low"] = np.minimum(columns["rows_low"], self.predicted.round())
        columns["rows_high"] = np.maximum(columns["rows_high"], self.predicted.round())
        return {name: np.where(has_answers, line, np.nan) for name, line in columns.items()}


def _ratio(part: Floats, whole: Floats) -> Floats:
    return (part + 1e-9) / (whole + 1e-9)
