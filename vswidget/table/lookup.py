"""The rows of one column that hold a recorded cell, or a recorded picture wherever it has moved."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..engine.arrays import Floats, Ints
from ..engine.caching import cached_property
from . import pictures
from .cells import Cell, Storage, cell, distinct, literal, storage_of

if TYPE_CHECKING:
    from PIL.Image import Image

TEXT_ROUNDING = 1e-14  # read_csv's fast parser may miss a float's last digits
FLOAT32_ROUNDING = 1.3e-7  # just over one step of a float32
PROBED = 200  # so many short values in a row are no accident
FEW = 16  # quicker to compare one by one than to index the column
SIDE = 6  # of the sketch by which a picture is known after it was resized or compressed under the same name
LIKENESS = 6  # levels of 255 by which a pixel of that sketch may then differ


class Lookup:
    def __init__(self, series: pd.Series) -> None:
        self._series, self.storage = series, storage_of(series)
        # Indexing pandas' wrapper of plain numbers is slow.
        self._values: Any = series.to_numpy() if series.dtype in (np.float64, np.int64) else series.array
        self._indexes: dict[Callable[[Any], Cell], tuple[Ints, dict[Cell, int]]] = {}

    def at(self, row: int) -> Cell:
        return literal(self._values[row])

    def holding(self, wanted: Cell, stored: Storage, rows: Ints | None = None) -> Ints:
        """Those of `rows`, or of all. Rows that hold the very value go before those that hold it rounded."""
        form = literal if stored == self.storage == "text" else cell
        wanted = form(wanted)
        if rows is not None and len(rows) <= FEW:
            exact = rows[np.array([form(self._values[row]) == wanted for row in rows], bool)]
        elif self._series.dtype.kind == "f" and isinstance(wanted, int | float):
            exact = self._within(wanted, 0, rows) if wanted == float(wanted) else np.zeros(0, int)
        elif self._series.dtype.kind in "iu" and isinstance(wanted, int) and abs(wanted) < 2**53:
            exact = self._within(wanted, 0, rows)
        else:
            codes, numbers = self._index(form)
            code = numbers.get(wanted, -1)
            exact = np.flatnonzero(codes == code) if rows is None else rows[codes[rows] == code]
        if len(exact) or not isinstance(wanted, int | float) or not (margin := self._rounding(wanted, stored)):
            return exact
        return self._within(wanted, margin * abs(wanted), rows)

    def _rounding(self, wanted: float, stored: Storage) -> float:
        """How far a trip through text or float32 may have moved this number. Whole numbers may be ids."""
        if "float32" in (stored, self.storage):
            return FLOAT32_ROUNDING if self._series.dtype.kind not in "iu" else 0
        if isinstance(wanted, int):
            return 0
        return FLOAT32_ROUNDING if _is_short(wanted) or self._all_short else TEXT_ROUNDING

    def _within(self, wanted: float, margin: float, rows: Ints | None) -> Ints:
        if rows is not None:
            return rows[np.abs(self._numbers[rows] - wanted) <= margin]
        order, ranked = self._sorted
        start, stop = np.searchsorted(ranked, [wanted - margin, np.nextafter(wanted + margin, np.inf)])
        return np.sort(order[start:stop])

    def _index(self, form: Callable[[Any], Cell]) -> tuple[Ints, dict[Cell, int]]:
        if form not in self._indexes:
            (codes, values), numbers = distinct(self._series), dict[Cell, int]()
            self._indexes[form] = np.array([numbers.setdefault(form(v), len(numbers)) for v in values])[codes], numbers
        return self._indexes[form]

    @cached_property
    def _numbers(self) -> Floats:
        if self._series.dtype.kind in "fiub":
            return self._series.to_numpy(dtype=float, na_value=np.nan)
        codes, numbers = self._index(cell)
        return np.array([value if isinstance(value, int | float) else np.nan for value in numbers], float)[codes]

    @cached_property
    def _sorted(self) -> tuple[Ints, Floats]:
        order = np.argsort(self._numbers)
        return order, self._numbers[order]

    @cached_property
    def _all_short(self) -> bool:
        return all(map(_is_short, self._numbers[np.isfinite(self._numbers)][:PROBED].tolist()))


def _is_short(number: float) -> bool:
    """It is a float32, or one as it is written out."""
    with np.errstate(over="ignore"):
        single = np.float32(number)
    return number == float(single) or abs(number - float(str(single))) <= TEXT_ROUNDING * abs(number)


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
