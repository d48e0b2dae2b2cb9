"""Categories, as their codes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self
from unicodedata import normalize

import numpy as np
import pandas as pd

from ...engine.arrays import Bools, Floats
from ...engine.caching import cached_property
from ...engine.data.axes import CategoryAxis, NumberAxis
from ..cells import cell
from ..display import shorten
from .contents import Contents, as_texts
from .encoder import Encoder, Oddity
from .formats import is_blank, unguarded
from .lookalikes import doubt_about

MISSING = -1.0  # as pandas codes it
UNSEEN = -2.0  # a category new to the model is not a gap, and a rule tells them apart
NEVER_IDS = 20
"""Up to this many values are categories even in a small table. Past it, mostly distinct values are names or ids."""
IDS = "nearly every row has its own value, as with names or ids"


@dataclass(frozen=True, eq=False)
class CategoryEncoder(Encoder[Floats]):
    kind = "category"
    views = ("bars",)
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

    def from_text(self, texts: pd.Series, decimal: str | None) -> pd.Series:
        """4.0 is the category 4 and TRUE is True. NA is missing, unless it is a category."""
        by_value = {cell(value): value for value in self.categories if not isinstance(value, str)}

        def respelt(text: str, blank: bool) -> Any:
            for spelling in (text, unguarded(text)):
                if normalize("NFC", spelling.strip()) in self._codes:
                    return spelling
            return None if blank else by_value.get(cell(text.replace(decimal or ".", ".")), unguarded(text))

        codes, distinct = Contents(self.field, texts).factorized
        cells = [*map(respelt, distinct, is_blank(distinct.str.strip())), None]
        return pd.Series(cells, dtype=object).take(codes).set_axis(texts.index)

    @property
    def categorical(self) -> Self:
        return self

    def doubt(self, contents: Contents) -> str | None:
        return doubt_about(contents) or self._respelt(contents)

    def _respelt(self, contents: Contents) -> str | None:
        first: dict[str, str] = {}
        for text in contents.texts:
            if len(letters := _letters(text)) > 1 and (other := first.setdefault(letters, text)) != text:
                both = f"{shorten(other, 40)!r} and {shorten(text, 40)!r}"
                return f"{self.name!r} has both {both}, which count as two categories."
        return None

    def oddities(self, series: pd.Series) -> Iterator[Oddity]:
        contents = Contents(self.field, series)
        alike = {_letters(text): text for text in self._codes}
        empty, *counts = np.bincount(contents.factorized[0] + 1, minlength=len(contents.texts) + 1).tolist()
        yield Oddity("empty", empty)
        for text, count in zip(contents.texts, counts, strict=True):
            if not text:
                yield Oddity("empty", count)
            elif text not in self._codes and _letters(text) in alike:
                yield Oddity("respelt", count, f"{shorten(text, 40)!r} for {shorten(alike[_letters(text)], 40)!r}")
            elif text not in self._codes:
                yield Oddity("new", count, repr(shorten(text, 40)))

    @cached_property
    def _codes(self) -> dict[str, int]:
        texts = as_texts(pd.Series(self.categories, dtype=object))
        return {text: code for code, text in reversed(list(enumerate(texts)))}


@dataclass(frozen=True, eq=False)
class OrderedEncoder(CategoryEncoder):
    """Listed as categories, but learned as a scale."""

    is_ordered = True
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

    def doubt(self, contents: Contents) -> str | None:
        return doubt_about(contents)

    @property
    def why_useless(self) -> str:
        return IDS


def _letters(text: str) -> str:
    return "".join(normalize("NFKC", text).casefold().replace("_", " ").split()).removesuffix(".")
