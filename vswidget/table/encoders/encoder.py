"""What every kind of column can do."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np
import pandas as pd

from ...engine.arrays import Bools
from ...engine.data.axes import Axis, CategoryAxis
from ..display import format_value
from ..frames import Field
from .contents import Contents

Values = TypeVar("Values")
_UNMEASURED = CategoryAxis(0)


@dataclass(frozen=True, eq=False)
class Encoder(ABC, Generic[Values]):
    """Turns one column, of this table or another, into the values that the engine reads."""

    kind: ClassVar[str]
    """Its name in `kinds=`."""
    field: Field
    axis: Axis = _UNMEASURED
    has_missing: bool = False
    gaps: float = 1.0
    """The share of the session's cells that were missing; 1 if that is not known."""

    @property
    def name(self) -> str:
        return self.field.name

    @classmethod
    @abstractmethod
    def recognise(cls, contents: Contents) -> Self | None:
        """An encoder, if the column is of this kind."""

    @classmethod
    def insist(cls, contents: Contents) -> Self:
        """An encoder, because the user says that the column is of this kind. Reading it may yet fail."""
        return cls.recognise(contents) or cls(contents.field)

    def learn(self, contents: Contents) -> tuple[Self, Values]:
        """The encoder fitted to the session's own column, and that column's values."""
        values = self.encode(contents.series)
        return self.measured(values), values

    @abstractmethod
    def encode(self, series: pd.Series) -> Values: ...

    def measured(self, values: Values) -> Self:
        """With the axis of these values."""
        return self

    def decode(self, value: float) -> Any:
        """A value in the user's units; None for missing, and where a value has no way back."""
        return None

    def display(self, value: float) -> str | None:
        return format_value(self.decode(value))

    def is_missing(self, values: Any) -> Bools:
        return np.asarray(np.isnan(values))

    def informative(self, values: Any) -> bool:
        """Whether a model could learn from it. If not, it is used only where the user names it."""
        return not (np.isnan(values).all() or (values == values[0]).all())
