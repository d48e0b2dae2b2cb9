"""Growing questions from the reasons that people give. Columns are names here, so no table is needed."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from ..table import limits
from ..table.questions import DEFAULT_WORDING, REST_WORDING
from .answers import Reason

Columns: TypeAlias = Mapping[str, Sequence[str] | None]
"""By wording. None is all the usable columns or, under `REST_WORDING`, those that no other question has."""


class Outline(NamedTuple):
    """Questions as the journal keeps them."""

    columns: Columns
    combine: Any

    @classmethod
    def of(cls, columns: Columns, combine: Any) -> "Outline":
        """In the form that JSON gives back, so that equal questions compare equal."""
        return cls(dict(columns), json.loads(json.dumps(combine)))

    @property
    def is_open(self) -> bool:
        """The user judges whole rows, and what no question explains goes to a model over the other columns."""
        return self.columns.get(REST_WORDING, ()) is None or self == NO_SET_UP

    @property
    def named(self) -> dict[str, Sequence[str]]:
        return {wording: columns for wording, columns in self.columns.items() if columns is not None}

    @property
    def visible(self) -> list[str]:
        return [wording for wording, columns in self.columns.items() if wording != REST_WORDING or columns]

    def is_exactly(self, other: "Outline") -> bool:
        """Also in the same order."""
        return self == other and list(self.columns) == list(other.columns)

    def overlap(self, other: "Outline") -> float:
        """The share of questions in common."""
        shared = self.columns.keys() & other.columns.keys() - {REST_WORDING}
        total = len({*self.columns, *other.columns})
        if DEFAULT_WORDING in shared and self.columns != other.columns:  # any list of columns has that wording
            mine, theirs = (set(outline.columns[DEFAULT_WORDING] or ()) for outline in (self, other))
            return (len(shared) - 1 + len(mine & theirs) / max(len(mine | theirs), 1)) / total
        return len(shared) / total

    def holder(self, reason: Reason) -> str | None:
        """The smallest question that has all of a reason's columns."""
        fitting = [wording for wording, columns in self.named.items() if set(reason) <= set(columns)]
        return min(fitting, key=lambda wording: len(self.named[wording]), default=None)

    def grown(self, reasons: Iterable[Reason]) -> "Outline":
        """With a question for each reason that none holds. "price" joins "price with beds", whichever came first."""
        if self.combine != "all" and not (isinstance(self.combine, list) and self.combine[0] == "all"):
            return self
        groups: list[Reason] = []
        for reason in dict.fromkeys(reasons):
            if self.holder(reason) is None and not any(set(reason) <= set(group) for group in groups):
                place = next((n for n, group in enumerate(groups) if set(group) < set(reason)), len(groups))
                groups = [*groups[:place], reason, *(g for g in groups[place:] if not set(g) < set(reason))]
        kept = {} if self == NO_SET_UP else {w: c for w, c in self.columns.items() if w != REST_WORDING or c}
        room = limits.MAX_QUESTIONS - 1 - len(kept)  # past it, a reason counts as a plain no
        new = {wording_for(group): list(group) for group in groups[: max(room, 0)] if wording_for(group) not in kept}
        if not new:
            return self
        columns: dict[str, Sequence[str] | None] = {**kept, **new} | ({REST_WORDING: None} if self.is_open else {})
        return Outline(columns, "all" if self.combine == "all" else [*self.combine, *new])


NO_SET_UP = Outline({DEFAULT_WORDING: None}, "all")


def wording_for(reason: Reason) -> str:
    return f"{' with '.join(reason)} OK?"
