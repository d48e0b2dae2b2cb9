"""What every kind of column can do."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from ...engine.arrays import Floats
from ...engine.data.axes import Axis, CategoryAxis
from ..display import format_value
from ..frames import Field
from .contents import Contents

_UNMEASURED = CategoryAxis(0)


@dataclass(frozen=True, eq=False)
class Encoder(ABC):
    """Turns one column, of this table or another, into the floats that the engine reads, and those back."""

    field: Field
    axis: Axis = _UNMEASURED
    has_missing: bool = False

    @property
    def name(self) -> str:
        return self.field.name

    @classmethod
    @abstractmethod
    def recognise(cls, contents: Contents) -> Self | None:
        """An encoder, if the column is of this kind."""

    @abstractmethod
    def encode(self, series: pd.Series) -> Floats: ...

    @abstractmethod
    def measured(self, values: Floats) -> Self:
        """With the axis of these values."""

    @abstractmethod
    def decode(self, value: float) -> Any:
        """A value in the user's units; None for missing."""

    def display(self, value: float) -> str | None:
        return format_value(self.decode(value))

    def informative(self, values: Floats) -> bool:
        """Whether a model could learn from it. If not, it is used only where the user names it."""
        return not (np.isnan(values).all() or (values == values[0]).all())
