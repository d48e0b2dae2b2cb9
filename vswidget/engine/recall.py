"""How many matches can still be unread, judged only from the order in which matches have turned up."""

from dataclasses import dataclass
from math import floor

import numpy as np
from scipy.special import gammaln

from .arrays import Bools, Floats, Ints
from .caching import cached_property

ALPHA = 0.05
STRICT_ALPHA = 0.01
"""The test is repeated after every row, so in random order `ALPHA` would stop too early in up to one run in six.

A ranking that is twice as likely to draw a match as another row makes up for that. Until it shows, this applies.
"""
FEWEST = 8  # matches; fewer may come early by chance
WINDOWS = np.array([0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 512, 1024])
"""The matches in each run of rows that is tested. Runs in between say nearly the same."""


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
        reach, draws, hits = self._windows
        rows, matches, seen = self.unread + reach, missed + hits, np.arange(hits.max() + 1)
        ways = self._log_choose(matches, seen) + self._log_choose(rows - matches, draws - seen)
        return float(np.sum(np.exp(ways - self._log_choose(rows, draws)), axis=1, where=seen <= hits).min())

    def rules_out(self, missed: int) -> bool:
        return self.p_value(missed) < (ALPHA if self._ranks_well else STRICT_ALPHA)

    def most_missed(self) -> int:
        """With 95% confidence, no more matches than this are unread."""
        low, high = 0, self.unread
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (low, middle - 1) if self.rules_out(middle) else (middle, high)
        return low

    @cached_property
    def _ranks_well(self) -> bool:
        """Half of the drawn matches came in the first quarter of the rows. In random order that takes half."""
        places = np.flatnonzero(self.matched[self.drawn])
        return len(places) >= FEWEST and bool(np.median(places) < (self.drawn.sum() + self.unread) / 4)

    @cached_property
    def _windows(self) -> tuple[Ints, Ints, Ints]:
        """Columns with a line for each run of the latest rows: its length, its draws, and the matches among those."""
        matched, drawn = self.matched[::-1], self.drawn[::-1]
        reach = np.append(np.flatnonzero(matched & drawn), len(matched))
        hits = np.unique(np.minimum(WINDOWS, len(reach) - 1))[:, None]
        return reach[hits], np.append(0, np.cumsum(drawn))[reach[hits]], hits

    @cached_property
    def _log_factorials(self) -> Floats:
        return np.asarray(gammaln(np.arange(len(self.matched) + self.unread + 1) + 1))

    def _log_choose(self, n: Ints, k: Ints) -> Floats:
        of = self._log_factorials
        return np.where((k >= 0) & (k <= n), of[n] - of.take(k, mode="clip") - of.take(n - k, mode="clip"), -np.inf)


def may_miss(found: int, recall: float) -> int:
    """The most matches that can be unread if the recall is met."""
    return floor(found / recall + 1e-9) - found
