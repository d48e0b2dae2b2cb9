"""What every kind of column can do. Other code asks an encoder, and never tests its class."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Self, TypeVar

import numpy as np
import pandas as pd

from ...engine.arrays import Bools
from ...engine.data.axes import Axis, CategoryAxis
from ..display import format_value
from ..frames import Field
from .contents import Contents
from .formats import is_blank

if TYPE_CHECKING:
    from ..embedding.embedder import Embedder
    from .categories import CategoryEncoder
    from .quantities import QuantityEncoder
    from .text import TextEncoder

Values = TypeVar("Values")
CONSTANT = "empty, or the same in every row"
_UNMEASURED = CategoryAxis(0)


class Oddity(NamedTuple):
    """Rows of another table that are unlike those which an encoder learned from."""

    what: str
    rows: int
    example: str = ""


@dataclass(frozen=True, eq=False)
class Encoder(ABC, Generic[Values]):
    """Turns one column, of this table or another, into the values that the engine reads."""

    kind: ClassVar[str]
    """Its name in `kinds=`."""
    views: ClassVar[tuple[str, ...]] = ()
    """The plots that can draw it, the default first."""
    is_ordered: ClassVar[bool] = False
    is_rich: ClassVar[bool] = False
    """A cell becomes many numbers, which may take a model's time."""
    medium: ClassVar[str | None] = None
    """What a pretrained model would take a cell for: "text" or "picture"."""
    fetches: ClassVar[bool] = False
    """Reading it makes requests."""
    word = ""
    """Of the view of a text that only tells whether it holds a word, that word."""
    unread = ""
    """Says which of the session's cells could not be read, if any."""

    field: Field
    axis: Axis = _UNMEASURED
    has_missing: bool = False
    gaps: float = 1.0
    """The share of the session's cells that were missing; 1 if that is not known."""

    @property
    def name(self) -> str:
        return self.field.name

    # Reading a column.

    @classmethod
    @abstractmethod
    def recognise(cls, contents: Contents) -> Self | None:
        """An encoder, if the column is of this kind."""

    @classmethod
    def insist(cls, contents: Contents) -> Self:
        """An encoder, because the user says that the column is of this kind. Reading it may yet fail."""
        return cls.recognise(contents) or cls(contents.field)

    def check(self, series: pd.Series) -> None:
        """Raise what can be told of an unreadable column without a model."""
        return

    def learn(self, contents: Contents) -> tuple[Self, Values]:
        """The encoder fitted to the session's own column, and that column's values."""
        values = self.encode(contents.series)
        return self.measured(values), values

    @abstractmethod
    def encode(self, series: pd.Series) -> Values: ...

    def measured(self, values: Values) -> Self:
        """With the axis of these values."""
        return self

    def from_text(self, texts: pd.Series, decimal: str | None) -> pd.Series:
        """The cells as they were before something wrote them to a text file, whose decimal mark may be known."""
        return texts.mask(is_blank(texts.str.strip()))

    def is_missing(self, values: Any) -> Bools:
        return np.asarray(np.isnan(values))

    def informative(self, values: Any) -> bool:
        """Whether a model could learn from it. If not, it is used only where the user names it."""
        return not (np.isnan(values).all() or (values == values[0]).all())

    # Options that only some kinds use.

    @property
    def embedder(self) -> "Embedder | None":
        """The model or function that `embed=` gave it."""
        return None

    def with_embedder(self, embedder: "Embedder") -> Self:
        return self

    def led_by(self, about: str | None) -> Self:
        """Knowing the user's description of a match."""
        return self

    # The ways in which filters, rules and plots can speak of a column. A kind offers at most one.

    @property
    def quantity(self) -> "QuantityEncoder | None":
        """As points on a scale."""
        return None

    @property
    def categorical(self) -> "CategoryEncoder | None":
        """As a list of values."""
        return None

    @property
    def prose(self) -> "TextEncoder | None":
        """As words."""
        return None

    # Telling the user.

    def decode(self, value: float) -> Any:
        """A value in the user's units; None for missing, and where a value has no way back."""
        return None

    def display(self, value: float) -> str | None:
        return format_value(self.decode(value))

    def thumbnail(self, cell: Any, pixels: int) -> str | None:
        """A data URL, if the cell is a picture that can be read."""
        return None

    @property
    def why_useless(self) -> str:
        """For a column that is not `informative`."""
        return CONSTANT

    def doubt(self, contents: Contents) -> str | None:
        """Why this may be the wrong way to read a column whose kind was guessed."""
        return None

    def oddities(self, series: pd.Series) -> Iterator[Oddity]:
        yield Oddity("empty", int(series.isna().sum()))
