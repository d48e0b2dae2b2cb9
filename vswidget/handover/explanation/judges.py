"""A model as an explanation sees it. Verdicts are numbers: 0 and 1, or those of the classes."""

from typing import Any, Protocol

from ...engine.arrays import Floats, Ints
from ...engine.factvs import Rows
from ...table.questions import Questions


class Judge(Protocol):
    questions: Questions
    said: dict[Any, int]
    """The user's own verdicts, by position."""
    outside: int
    """The verdict of a row outside the limits."""

    def verdicts(self, rows: Rows) -> Ints: ...

    def chances(self, rows: Rows) -> Floats:
        """Rows by verdicts."""

    def name(self, verdict: int) -> str:
        """What follows "it is"."""

    def side(self, verdict: int, helps: bool) -> str:
        """What a cell speaks for, if it helps or hinders the verdict."""

    def chance(self, verdict: int, chances: Floats) -> str: ...

    def reasons(self, row: Rows) -> list[str]: ...


def percent(chance: float) -> str:
    """Rounding never makes it certain."""
    return "under 1%" if chance < 0.005 else "over 99%" if chance >= 0.995 else f"{chance:.0%}"
