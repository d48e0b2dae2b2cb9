"""What `Session.explain` gives."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """Why a row has its label. It prints in plain words."""

    __module__ = "vswidget"
    headline: str
    sections: list[tuple[str, list[str]]]
    """Titles, each with its lines of plain text."""
    weights: pd.Series
    """By column, heaviest first: what its cell adds to the probability of the model's verdict."""
    similar: list[Hashable]
    """The index labels of the nearest answered rows."""
    change: dict[Hashable, Any] | None
    """One column, and the nearest value with which the model's verdict is another."""

    def __repr__(self) -> str:
        sections = ("\n  ".join([title, *lines]) for title, lines in self.sections)
        return "\n\n".join([self.headline, *sections])
