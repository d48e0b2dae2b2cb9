"""Pictures: by their pixels or, with `embed=`, by what they show."""

import warnings
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from ...engine.data.vectors import Vectors
from ...engine.interruption import checkpoint
from .. import downloads, pictures
from ..display import plural, shorten
from ..embedding import pixels
from ..embedding.embedder import Embedder
from ..progress import progress
from .contents import Contents
from .formats import BLANKS, unguarded
from .rich import Meaning, RichEncoder, as_vectors, in_order

MODEL_SIDE = 1_024  # pixels: more than any common model looks at
BY_PIXELS = Embedder(pixels.looks, "picture")


@dataclass(frozen=True, eq=False)
class PictureEncoder(RichEncoder):
    kind = "picture"
    medium = "picture"
    meaning: Meaning = Meaning(BY_PIXELS)  # noqa: RUF009
    unread: str = ""

    @classmethod
    def recognise(cls, contents: Contents) -> Self | None:
        return cls(contents.field) if contents.mostly(pictures.is_picture) else None

    @property
    def by_pixels(self) -> bool:
        return self.meaning.embedder == BY_PIXELS

    @property
    def embedder(self) -> Embedder | None:
        return None if self.by_pixels else self.meaning.embedder

    def with_embedder(self, embedder: Embedder) -> Self:
        return replace(self, meaning=Meaning(embedder))

    def from_text(self, texts: pd.Series, decimal: str | None) -> pd.Series:
        return texts.map(unguarded, na_action="ignore")

    def thumbnail(self, cell: Any, pixels: int) -> str | None:
        return pictures.thumbnail(cell, pixels, self.fetches)

    @property
    def why_useless(self) -> str:
        return self.unread.removesuffix(" They count as missing.") or super().why_useless

    def _read(self, contents: Contents, fit: bool) -> tuple[Self, Vectors]:
        gaps = contents.series.isna().tolist()
        cells: list[Any] = [
            None if gap else pictures.source(cell) for cell, gap in zip(contents.series, gaps, strict=True)
        ]
        side = 2 * pixels.SIDE if self.by_pixels else MODEL_SIDE
        failed: dict[int, str] = {}

        def attempt(row: int, use: Any) -> Any:
            if cells[row] is None or (isinstance(cells[row], str) and cells[row].lower() in BLANKS):
                return None
            try:
                return use(pictures.content(cells[row], self.fetches))
            except pictures.Unreadable as error:
                failed[row] = str(error)
                return None

        if self.fetches:
            urls = list(dict.fromkeys(filter(pictures.is_url, cells)))
            for _ in progress(f"Fetching {self.name}", downloads.fetch_all(urls, pictures.MAX_BYTES), len(urls)):
                checkpoint()
        found = [attempt(row, pictures.digest) for row in progress(f"Reading {self.name}", range(len(cells)))]
        lines, digests, rows = in_order(found)
        embedded = self.meaning.embedder(
            digests, lambda line: attempt(rows[line], lambda picture: pictures.decode(picture, side)), self.name
        )
        undecoded = np.isin(lines, [lines[row] for row in failed if lines[row] >= 0])
        trouble = self._trouble(contents, cells, failed, len(failed.keys() | set(np.flatnonzero(undecoded))))
        if trouble and not fit:
            warnings.warn(trouble, stacklevel=2)
        encoder = replace(self, meaning=self.meaning.fitted(embedded), unread=trouble) if fit else self
        return encoder, as_vectors(np.where(undecoded, -1, lines), encoder.meaning.scaled(embedded))

    def _trouble(self, contents: Contents, cells: list[Any], failed: dict[int, str], count: int) -> str:
        if not failed:
            return ""
        row = min(failed)
        cell = cells[row]
        label = contents.series.index[row : row + 1].tolist()[0]
        example = f"row {label!r}" + (f", {shorten(cell, 60)!r}" if isinstance(cell, str) else "")
        fix = f" To fetch URLs, pass kinds={{{self.field.label!r}: 'picture url'}}."
        return (
            f"{plural(count, 'picture')} in {self.name!r} could not be read, such as {example}: {failed[row]}. "
            f"They count as missing.{fix * (pictures.is_url(cell) and not self.fetches)}"
        )


@dataclass(frozen=True, eq=False)
class FetchingEncoder(PictureEncoder):
    """Only ever at the user's word: a URL in a table may be anyone's."""

    kind = "picture url"
    fetches = True
