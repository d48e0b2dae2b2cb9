"""The rows of one column that hold a recorded picture, wherever it has moved."""

import hashlib
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...engine.arrays import Ints
from .. import pictures
from ..cells import Cell

if TYPE_CHECKING:
    from PIL.Image import Image

SIDE = 6  # of the sketch by which a picture is known after it was resized or compressed under the same name
LIKENESS = 6  # levels of 255 by which a pixel of that sketch may then differ


class PictureLookup:
    """A picture's mark has digests of its file and of its pixels, and a sketch. A PIL image has no file."""

    def __init__(self, series: pd.Series) -> None:
        self._cells = series.tolist()
        self._files: dict[int, str] = {}
        self._marks: dict[int, str | None] = {}

    def at(self, row: int) -> str | None:
        """None if it cannot be read."""
        if row not in self._marks:
            self._marks[row] = None
            with suppress(pictures.Unreadable):
                image = pictures.decode(pictures.content(self._cells[row], fetch=False), pictures.MAX_PIXELS)
                sketch = image.resize((SIDE, SIDE), 4).convert("L").tobytes().hex()  # 4 takes the mean of each box
                self._marks[row] = f"{self._file(row)} {_digest(repr(image.size).encode() + image.tobytes())} {sketch}"
        return self._marks[row]

    def holding(self, mark: str, named: Ints, rows: Ints | None) -> Ints:
        """Among `rows`, or all. Those `named` have the cell as it was recorded, and go first."""
        kept = [row for row in named.tolist() if self.is_at(mark, row)]
        others = range(len(self._cells)) if rows is None else rows.tolist()
        kept = kept or [row for row in others if self.is_at(mark, row)]
        return np.array(kept or [row for row in named.tolist() if self._may_be(mark, row)], int)

    def holding_as_released(self, cell: Cell, rows: Ints | None) -> Ints:
        """The first release recorded a PIL image by pixels that it worked out in another way."""
        others = range(len(self._cells)) if rows is None else rows.tolist()
        images = ((row, self._cells[row]) for row in others if pictures.is_image(self._cells[row]))
        return np.array([row for row, image in images if image.mode != "RGB" and _as_released(image) == cell], int)

    def is_at(self, mark: str, row: int) -> bool:
        """Two files are not decoded to compare them, which would take minutes for a folder of photos."""
        file, pixels, _ = mark.split(" ")
        if file and self._file(row):
            return file == self._file(row)
        return f" {pixels} " in (self.at(row) or "")

    def _may_be(self, mark: str, row: int) -> bool:
        """It looks the same, or cannot be read here."""
        if (own := self.at(row)) is None:
            return True
        with suppress(ValueError):
            old, new = (np.frombuffer(bytes.fromhex(text.rpartition(" ")[2]), np.uint8) for text in (mark, own))
            return bool(np.abs(old.astype(int) - new).max() <= LIKENESS)
        return False

    def _file(self, row: int) -> str:
        if row not in self._files:
            self._files[row] = ""
            with suppress(pictures.Unreadable):
                if isinstance(content := pictures.content(self._cells[row], fetch=False), bytes):
                    self._files[row] = _digest(content)
        return self._files[row]


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]


def _as_released(picture: "Image") -> str:
    from PIL import Image, ImageOps

    image: Any = ImageOps.exif_transpose(picture)
    if image.mode.startswith(("I", "F")):
        gain = 255 / (float(np.asarray(image := image.convert("F")).max()) or 1)
        image = image.point(lambda level: level * gain)
    image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
    digest = hashlib.sha256(repr(picture.size).encode() + image.tobytes()).digest()
    return "sha256:" + hashlib.sha256(digest).hexdigest()[:32]
