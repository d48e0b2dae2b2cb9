"""How many matches can still be unread, from rows drawn at random. It holds whatever the ranking does in between.

Suppose that the table has M matches. A row drawn evenly from the U unread ones, after R matches were read, then matches
with chance p = (M - R) / U. A bet that the chance is only λp multiplies its stake by λ at a match, and by
(1 - λp) / (1 - p) at any other row. For the true M that is a fair game, so by Ville's inequality the stake ever reaches
1 / ALPHA with chance at most ALPHA. The M for which it has not are a confidence sequence (after Waudby-Smith and
Ramdas, "Confidence sequences for sampling without replacement", 2020).
"""

from bisect import bisect_left
from dataclasses import dataclass
from math import floor

import numpy as np

from .arrays import Bools, Floats
from .caching import cached_property

ALPHA = 0.05
BETS = {0.12: 0.85, 0.5: 0.1, 0.8: 0.05}  # the share of the stake on each λ; mostly that hardly any match is left
DRY = 2  # matches; the ranking has run dry when so few came as slowly as they would at random if the recall just failed


@dataclass(frozen=True, eq=False)
class Trail:
    """The rows that were read, in order."""

    matched: Bools
    sampled: Bools
    """The row was drawn evenly from all that were then unread."""
    unread: int

    @cached_property
    def found(self) -> int:
        return int(self.matched.sum())

    def rules_out(self, missed: int) -> bool:
        """That so many matches, or more, are unread."""
        return missed > self.unread or bool(self.stakes(missed).max(initial=1) >= 1 / ALPHA)

    def most_missed(self) -> int:
        """A stake only grows with the number that it bets against, so the least that is ruled out can be bisected."""
        return bisect_left(range(1, self.unread + 1), True, key=self.rules_out)

    def stakes(self, missed: int) -> Floats:
        """After each sampled row, from a stake of 1 against so many matches being unread now."""
        hit, found_since, unread_then = self._draws
        chances = np.minimum((missed + found_since) / unread_then, 1 - 1e-12)
        bets, shares = np.array(list(BETS))[:, None], np.array(list(BETS.values()))
        logs = np.log(np.where(hit, bets, (1 - bets * chances) / (1 - chances)))
        return np.asarray(shares @ np.exp(np.minimum(np.cumsum(logs, axis=1), 50)))

    def is_due_a_sample(self, recall: float) -> bool:
        """Whether the next row should be a random one. Only the work depends on this, and not the bound."""
        limit = may_miss(self.found, recall) + 1
        if not self.found or self.rules_out(limit):
            return False
        run = DRY * self.unread // limit + 1
        return bool(len(self.matched) >= run and self.matched[-run:].sum() <= DRY)

    @cached_property
    def _draws(self) -> tuple[Bools, Floats, Floats]:
        """For each sampled row: whether it matched, the matches from it on, and the rows that it was drawn from."""
        found_since = np.cumsum(self.matched[::-1])[::-1]
        unread_then = self.unread + np.arange(len(self.matched), 0, -1.0)
        return self.matched[self.sampled], found_since[self.sampled].astype(float), unread_then[self.sampled]


def may_miss(found: int, recall: float) -> int:
    """The most matches that can be unread if the recall is met."""
    return floor(found / recall + 1e-9) - found
