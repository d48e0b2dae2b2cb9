"""The row that a method has chosen, and why."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np

from ..engine.arrays import Ints
from ..engine.da2 import represent, spread_out
from ..engine.data.points import Points
from ..engine.selection.pool import Pool

Why = Literal[
    "opening",
    "hunt",
    "informative",
    "check",
    "sample",
    "different",
    "likely",
    "second look",
    "chosen",
    "audit",
    "review",
    "overlap",
]
Want = Literal["different", "likely"]
Purpose: TypeAlias = Want | Literal["batch", "afresh"] | None
Pick: TypeAlias = tuple[Any, Why]
"""A position, or None when no row is left."""

OPENING_SAMPLE = 400  # halving is cubic, and the first row must come at once


@dataclass(frozen=True, eq=False)
class Choice:
    position: int | None
    why: Why
    pool: Pool | None = None
    doubt: float = 0.0
    """The rows in doubt, as far as this round's sample tells."""
    chance: float | None = None
    """The model's probability that the row is a match."""
    notes: Mapping[str, float] = field(default_factory=dict)
    """What the method will want to know of this choice once the row is answered. The journal keeps it."""


class Representatives:
    """DA²'s rows, in order."""

    def __init__(self, points: Points, among: Ints) -> None:
        self._points, self._among = points, among
        self._plans: dict[int, Ints] = {}

    def next(self, seen: Ints, budget: int, exact: bool) -> int | None:
        """A row seen outside the plan, as under a smaller budget, stands in for its nearest."""
        points, budget = self._points, min(budget, len(self._among))
        if budget not in self._plans:
            inside = points if len(self._among) == len(points) else points.take(self._among)
            chosen = spread_out(represent(inside, budget, quick_rows=None if exact else OPENING_SAMPLE))
            self._plans[budget] = self._among[chosen]
        plan = self._plans[budget]
        left = plan[~np.isin(plan, seen)]
        for position in seen[~np.isin(seen, plan)][: len(left), None]:
            left = np.delete(left, points.take(position).squared_distances(points.take(left), "even").argmin())
        return int(left[0]) if len(left) else None
