"""How many matches can still be unread, judged only from the order in which matches have turned up."""

from dataclasses import dataclass
from math import floor

import numpy as np
from scipy.special import gammaln

from .arrays import Bools, Floats

ALPHA = 0.05


@dataclass(frozen=True, eq=False)
class Trail:
    """The rows that were read, in order."""

    matched: Bools
    drawn: Bools
    """The row was the model's choice. A row that the user picked or imported is no evidence about the rest."""
    unread: int

    def p_value(self, missed: int) -> float:
        """Against the hypothesis that so many matches are unread (Callaghan and Müller-Hansen, 2020)."""
        if missed > self.unread:
            return 0.0
        matched, drawn = self.matched[::-1], self.drawn[::-1]
        ends = np.append(np.flatnonzero(matched & drawn), len(matched))
        draws, hits = np.append(0, np.cumsum(drawn))[ends], np.arange(len(ends))
        rows, matches = (self.unread + ends)[:, None], (missed + hits)[:, None]
        ways = _log_choose(matches, hits) + _log_choose(rows - matches, draws[:, None] - hits)
        return float(np.exp(ways - _log_choose(rows, draws[:, None])).cumsum(axis=1).diagonal().min())

    def most_missed(self) -> int:
        """With 95% confidence, no more matches than this are unread."""
        low, high = 0, self.unread
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (low, middle - 1) if self.p_value(middle) < ALPHA else (middle, high)
        return low


def may_miss(found: int, recall: float) -> int:
    """The most matches that can be unread if the recall is met."""
    return floor(found / recall + 1e-9) - found


def _log_choose(n: np.ndarray, k: np.ndarray) -> Floats:
    return np.asarray(gammaln(n + 1) - gammaln(np.maximum(k + 1, 0)) - gammaln(np.maximum(n - k + 1, 0)))
