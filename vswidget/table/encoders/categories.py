"""Categories, as their codes."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from ...engine.arrays import Bools, Floats
from ...engine.caching import cached_property
from ...engine.data.axes import CategoryAxis, NumberAxis
from .contents import Contents, as_texts
from .encoder import Encoder

MISSING = -1.0  # as pandas codes it
UNSEEN = -2.0  # a category new to the model is not a gap, and a rule tells them apart
NEVER_IDS = 20
"""Up to this many values are categories even in a small table. Past it, mostly distinct values are names or ids."""


@dataclass(frozen=True, eq=False)
class CategoryEncoder(Encoder[Floats]):
    kind = "category"
    missing: ClassVar[float] = MISSING
    unseen: ClassVar[float] = UNSEEN
    categories: tuple[Any, ...] = ()

    @classmethod
    def recognise(cls, contents: Contents) -> Self | None:
        # Sorting makes the codes, and so the session, independent of the order of the rows.
        kept = contents.factorized[1][contents.texts != ""].tolist()
        return cls(contents.field, categories=tuple(sorted(kept, key=str)))

    def encode(self, series: pd.Series) -> Floats:
        contents = Contents(self.field, series)
        known = [self._codes.get(text, self.unseen) if text else self.missing for text in contents.texts]
        return np.array([*known, self.missing], dtype=float)[contents.factorized[0]]

    def measured(self, values: Floats) -> Self:
        return replace(self, axis=CategoryAxis(len(self.categories)), has_missing=bool((values == MISSING).any()))

    def decode(self, value: float) -> Any:
        return self.categories[min(round(value), len(self.categories) - 1)] if value >= 0 else None

    def is_missing(self, values: Floats) -> Bools:
        return np.asarray(np.isnan(values) | (values == MISSING))

    @cached_property
    def _codes(self) -> dict[str, int]:
        texts = as_texts(pd.Series(self.categories, dtype=object))
        return {text: code for code, text in reversed(list(enumerate(texts)))}


@dataclass(frozen=True, eq=False)
class OrderedEncoder(CategoryEncoder):
    """Listed as categories, but learned as a scale."""

    missing = unseen = np.nan

    @classmethod
    def recognise(cls, contents: Contents) -> Self | None:
        dtype = contents.series.dtype
        ordered = isinstance(dtype, pd.CategoricalDtype) and dtype.ordered
        return cls(contents.field, categories=tuple(contents.series.cat.categories)) if ordered else None

    def measured(self, values: Floats) -> Self:
        axis = NumberAxis.measure(values)
        return replace(self, axis=axis, has_missing=axis.has_missing)


@dataclass(frozen=True, eq=False)
class IdEncoder(CategoryEncoder):
    """Names and ids. They are learned as categories, but only where the user names them."""

    kind = "id"

    @classmethod
    def recognise(cls, contents: Contents) -> Self | None:
        many = (contents.texts != "").sum() > max(NEVER_IDS, 0.5 * len(contents.series))
        return super().recognise(contents) if many else None

    @classmethod
    def insist(cls, contents: Contents) -> Self:
        return super().recognise(contents) or cls(contents.field)

    def informative(self, values: Floats) -> bool:
        return False
