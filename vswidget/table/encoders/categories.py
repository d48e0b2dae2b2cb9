"""Categories, as their codes."""

from collections.abc import Iterable, Iterator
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
from ..frames import Field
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
    lenient: bool = False
    """Spellings that differ only in case, spaces, underscores or a last full stop are one category."""

    @classmethod
    def recognise(cls, contents: Contents) -> Self | None:
        """Spellings stay apart where the difference may be meant: in a declared category, or a code of one letter."""
        twins = _twins(contents.texts)
        declared = isinstance(contents.series.dtype, pd.CategoricalDtype)
        return cls._of(contents, lenient=not any(declared or len(_letters(text)) < 2 for text, _ in twins))

    @classmethod
    def _of(cls, contents: Contents, lenient: bool) -> Self:
        """Each category under its commonest spelling. Sorting makes them independent of the order of the rows."""
        encoder = cls(contents.field, lenient=lenient)
        codes, values = contents.factorized
        counts = np.bincount(codes[codes >= 0], minlength=len(values)).tolist()
        rarest_first = sorted(zip(counts, contents.texts, values, strict=True), key=lambda row: (row[0], str(row[2])))
        spellings = {encoder.key(text): value for _, text, value in rarest_first if text}
        return replace(encoder, categories=tuple(sorted(spellings.values(), key=str)))

    def key(self, text: str) -> str:
        """What the spellings of one category have in common."""
        return _letters(text) if self.lenient else text

    @cached_property
    def keys(self) -> list[str]:
        """By code."""
        return list(map(self.key, as_texts(self.categories)))

    def encode(self, series: pd.Series) -> Floats:
        contents = Contents(self.field, series)
        known = [self._codes.get(self.key(text), self.unseen) if text else self.missing for text in contents.texts]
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
                if self.key(normalize("NFC", spelling.strip())) in self._codes:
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
        for first, second in _twins(contents.texts):
            both = f"{self.name!r} has both {shorten(first, 40)!r} and {shorten(second, 40)!r}"
            if self.lenient:
                return f"{both}, which count as one category. If they are two, convert it with .astype('category')."
            return f"{both}, which count as two categories. If they are one, respell it, as with .str.lower()."
        return None

    def oddities(self, series: pd.Series) -> Iterator[Oddity]:
        contents = Contents(self.field, series)
        alike = {_letters(text): text for text in self._codes}
        empty, *counts = np.bincount(contents.factorized[0] + 1, minlength=len(contents.texts) + 1).tolist()
        yield Oddity("empty", empty)
        for text, count in zip(contents.texts, counts, strict=True):
            if not text:
                yield Oddity("empty", count)
            elif self.key(text) in self._codes:
                continue
            elif known := alike.get(_letters(text)):
                yield Oddity("respelt", count, f"{shorten(text, 40)!r} for {shorten(known, 40)!r}")
            else:
                yield Oddity("new", count, repr(shorten(text, 40)))

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {key: code for code, key in reversed(list(enumerate(self.keys)))}


@dataclass(frozen=True, eq=False)
class OrderedEncoder(CategoryEncoder):
    """Listed as categories, but learned as a scale."""

    is_ordered = True
    missing = unseen = np.nan

    @classmethod
    def recognise(cls, contents: Contents) -> Self | None:
        dtype = contents.series.dtype
        if not isinstance(dtype, pd.CategoricalDtype) or not dtype.ordered:
            return None
        lenient = not any(_twins(as_texts(dtype.categories)))
        return cls(contents.field, categories=tuple(dtype.categories), lenient=lenient)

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
        return cls.insist(contents) if many else None

    @classmethod
    def insist(cls, contents: Contents) -> Self:
        return cls._of(contents, lenient=False)

    def informative(self, values: Floats) -> bool:
        return False

    def doubt(self, contents: Contents) -> str | None:
        return doubt_about(contents)

    @property
    def why_useless(self) -> str:
        return IDS


def listing(field: Field, values: Iterable[Any], own: Encoder | None) -> CategoryEncoder:
    """An encoder that knows only these values, and tells spellings apart as the column's `own` one does."""
    lenient = bool(own and own.categorical and own.categorical.lenient)
    return CategoryEncoder(field, categories=tuple(values), lenient=lenient)


def _twins(texts: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Pairs of spellings that may be of one category."""
    first: dict[str, str] = {}
    for text in filter(None, texts):
        if (other := first.setdefault(_letters(text), text)) != text:
            yield other, text


def _letters(text: str) -> str:
    return "".join(normalize("NFKC", text).casefold().replace("_", " ").split()).removesuffix(".")
