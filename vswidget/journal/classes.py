"""Class names, as renaming and merging leave them. Both are one kind of change, `from` some names `into` one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any, TypeAlias

Name: TypeAlias = str | int | float
Change: TypeAlias = Mapping[str, Any]


@dataclass(frozen=True)
class ClassNames:
    met: tuple[Name, ...] = ()
    """Those that were added or used, in that order."""
    moves: tuple[Change, ...] = ()

    def meeting(self, names: Iterable[Any]) -> "ClassNames":
        new = [name for name in dict.fromkeys(names) if name is not None and name not in self.met]
        return ClassNames((*self.met, *new), self.moves) if new else self

    def after(self, change: Change) -> "ClassNames":
        if "add" in change:
            return self.meeting([change["add"]])
        met = dict.fromkeys([*(moved(name, change) for name in self.met), change["into"]])
        return ClassNames(tuple(met), (*self.moves, change))

    @property
    def former(self) -> dict[Name, Name]:
        """What has become of each name that was renamed or merged."""
        steps = enumerate(self.moves)
        return {name: reduce(moved, self.moves[start:], name) for start, move in steps for name in move["from"]}

    def with_declared(self, declared: Iterable[Name]) -> tuple[Name, ...]:
        """A class that was merged away stays away, though the cell still lists it."""
        declared = list(declared)
        kept = {name: reduce(moved, self.moves, name) for name in declared}
        listed = (new for old, new in kept.items() if new == old or new not in declared)
        return tuple(dict.fromkeys([*listed, *kept.values(), *self.met]))


def moved(name: Any, change: Change) -> Any:
    return change["into"] if name in change["from"] else name
