"""Exact intervals from a random sample of some rows, which assume nothing about the model."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy  # loads scipy.stats, which is slow to import, on first use

from .arrays import Ints

TAIL = 0.05
"""Each end of a 90% interval may be wrong this often."""


class Estimate(NamedTuple):
    """A share from 0 to 1 with its 90% interval. `value` is NaN until there is something to estimate it from."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{'unknown' if np.isnan(self.value) else f'{self.value:.0%}'} ({self.low:.0%} to {self.high:.0%})"


@dataclass(frozen=True, eq=False)
class Stratum:
    size: int
    drawn: Ints

    def matches(self, labels: Mapping[int, bool | None], tail: float) -> tuple[float, int, int]:
        """How many of its rows match: an estimate and bounds. An unsure label counts against each bound in turn."""
        said = [labels[row] for row in self.drawn if row in labels]
        if not said:
            return np.nan if self.size else 0, 0, self.size
        yes, no = said.count(True), said.count(False)
        estimate = self.size * yes / (yes + no) if yes + no else np.nan
        return estimate, self._least(yes, len(said), tail), self.size - self._least(no, len(said), tail)

    def _least(self, found: int, drawn: int, tail: float) -> int:
        """The fewest such rows under which finding this many is not a rarer event than `tail`."""
        return bisect_left(
            range(self.size + 1), True, key=lambda n: scipy.stats.hypergeom.sf(found - 1, self.size, n, drawn) > tail
        )


def share_found(known: int, unlabeled: int, drawn: int, sure: tuple[int, int], unsure: tuple[int, int]) -> Estimate:
    """Recall: Clopper and Pearson's interval for the unlabeled rows that have a label, whose number is only bounded.

    `known` labeled rows have it. Of those `drawn` uniformly, `sure` counts the ones that have it and `unsure` the ones
    that may, each as (predicted, not predicted).
    """
    (found, missed), (unsure_found, unsure_missed) = sure, unsure
    low = scipy.stats.beta.ppf(TAIL, found, missed + unsure_missed + 1) if found else 0.0
    high = scipy.stats.beta.ppf(1 - TAIL, found + unsure_found + 1, missed) if missed else 1.0

    def overall(share: float, size: float) -> float:
        return float((known + share * size) / (known + size)) if known + size else share

    met = found + missed
    value = overall(found / met, met * unlabeled / drawn) if met else np.nan if unlabeled else 1.0
    return Estimate(value, overall(low, unlabeled - drawn + met + unsure_missed), overall(high, met))
