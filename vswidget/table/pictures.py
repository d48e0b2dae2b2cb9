"""Pictures in cells: paths, bytes or PIL images. Whatever a cell names is only ever decoded as a picture."""

import base64
import hashlib
import io
import json
import os
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

import numpy as np

from . import downloads

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_BYTES = 50_000_000  # more than a camera's JPEG, and read in a moment
MAX_PIXELS = 64_000_000  # decoding takes four bytes for each
FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF")  # not EPS and the like, which Pillow hands to other programs
ORIENTATION = 0x0112  # its tag in EXIF
DARK = 16  # of 255: a picture with no lighter pixel, as of 12 bits stored in 16, is brightened for the page
LIGHT = 200  # of 255: a lighter drawing on nothing is shown on black

_NAME = re.compile(r"\.(jpe?g|jfif|png|gif|webp|bmp|tiff?)$", re.IGNORECASE)
_URL = re.compile(r"https?://", re.IGNORECASE)
_DATA = re.compile(r"data:image/[\w.+-]+;base64,", re.IGNORECASE)
_REMOTE = re.compile(
    r"[/\\]{2}(?![?.][/\\][A-Za-z]:)|[/\\]\?\?[/\\]|file://(?!/[^/\\]|localhost/[^/\\])", re.IGNORECASE
)
_HEXADECIMAL = ("ffd8ff", "89504e47", "47494638", "52494646", "424d", "49492a00", "4d4d002a")  # as exports write bytes
_SIGNATURE = re.compile(rb"\xff\xd8\xff|\x89PNG|GIF8|RIFF....WEBP|BM....\0\0\0\0|II\*\0|MM\0\*", re.DOTALL)


class Unreadable(ValueError):
    """Says in a few words why a cell gives no picture."""


def source(cell: Any) -> Any:
    """Bytes, a path or URL as text, or a PIL image. Hugging Face data sets wrap the first two in a dict."""
    if isinstance(cell, Mapping):
        cell = cell.get("bytes") or cell.get("path")
    if isinstance(cell, bytearray | memoryview):
        return bytes(cell)
    if not isinstance(cell, str | os.PathLike):
        return cell
    text = os.fsdecode(cell).strip()
    with suppress(ValueError):
        if found := _DATA.match(text):
            return base64.b64decode(text[found.end() :])
        if text.startswith('{"bytes":'):
            return source(json.loads(text))
        if text.startswith(_HEXADECIMAL) and _SIGNATURE.match(written := bytes.fromhex(text)):
            return written
    return text


def is_remote(path: str) -> bool:
    """Windows would contact the host in such a path, and offer it the user's credentials."""
    return bool(_REMOTE.match(path))


def is_url(cell: Any) -> bool:
    return isinstance(cell, str) and bool(_URL.match(cell))


def is_picture(cell: Any) -> bool:
    """By its look alone: no file is opened."""
    cell = source(cell)
    if isinstance(cell, str):
        return bool(_NAME.search(cell)) and not is_url(cell)
    return bool(_SIGNATURE.match(cell)) if isinstance(cell, bytes) else is_image(cell)


def is_picture_url(cell: Any) -> bool:
    return is_url(cell := source(cell)) and bool(_NAME.search(cell.partition("?")[0]))


def content(cell: Any, fetch: bool) -> "bytes | Image":
    cell = source(cell)
    if is_url(cell) and not fetch:
        raise Unreadable("a URL, which is not fetched")
    if isinstance(cell, str):
        try:
            cell = downloads.content(cell, MAX_BYTES) if is_url(cell) else _read_file(cell)
        except (OSError, ValueError, RuntimeError) as error:
            raise Unreadable(getattr(error, "strerror", None) or str(error)) from error
    if isinstance(cell, np.ndarray | list):
        cell = _from_array(cell)
    if not isinstance(cell, bytes) and not is_image(cell):
        raise Unreadable("not a picture")
    if isinstance(cell, bytes) and len(cell) > MAX_BYTES:
        raise Unreadable(f"past the limit of {MAX_BYTES // 10**6} MB")
    return cell


def digest(picture: "bytes | Image") -> bytes:
    if isinstance(picture, bytes):
        return hashlib.sha256(picture).digest()
    try:
        pixels = decode(picture, max(picture.size)).tobytes()
    except Unreadable:
        pixels = b""
    return hashlib.sha256(repr(picture.size).encode() + pixels).digest()


def decode(picture: "bytes | Image", side: int) -> "Image":
    """Upright, in RGB, and at most `side` pixels each way."""
    from PIL import Image

    try:
        image = Image.open(io.BytesIO(picture), formats=FORMATS) if isinstance(picture, bytes) else picture
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        if isinstance(picture, bytes):
            image.draft("RGB", (side, side))
        image.load()  # which turns a TIFF upright by itself
        turn = {2: 0, 3: 3, 4: 1, 5: 5, 6: 4, 7: 6, 8: 2}.get(orientation(image))
        if turn is not None:
            image = image.transpose(Image.Transpose(turn))
        if image.mode == "RGB" and max(image.size) <= side and not image.has_transparency_data:
            return image.copy()
        image = _in_eight_bits(image).convert("RGBA")
        image.thumbnail((side, side))
        return _on_a_background(image)
    except Image.DecompressionBombError as error:
        raise Unreadable(f"past the limit of {MAX_PIXELS // 10**6} million pixels") from error
    except Exception as error:  # damage shows as almost any error, in whichever decoder meets it
        raise Unreadable("damaged, or not a picture") from error


def orientation(image: "Image") -> int:
    """As EXIF numbers it. Damage to that costs only the orientation."""
    with suppress(Exception):
        if (found := image.getexif().get(ORIENTATION)) in range(1, 9):
            return int(found)  # type: ignore[arg-type]
    return 1


def _in_eight_bits(image: "Image") -> "Image":
    """White is the top of the range that the levels are in, so that a dark scan stays darker than a light one."""
    from PIL import Image

    if not image.mode.startswith(("I", "F")):
        return image
    levels = np.nan_to_num(np.asarray(image, np.float32), posinf=0, neginf=0)
    black = min(float(levels.min()), 0)
    top = float(levels.max())
    fractions = image.mode == "F" and top < 2
    white = 1 if fractions else next((white for white in (255, 65_535) if top <= white), top)
    if black < -0.05 * top:  # signed levels have no agreed range
        white = max(top, black + 1e-6)
    else:
        black = 0
    return Image.fromarray(np.rint(255 * (levels - black) / (white - black)).clip(0, 255).astype(np.uint8))


def _on_a_background(image: "Image") -> "Image":
    from PIL import Image

    if image.getchannel("A").getextrema()[0] == 255:
        return image.convert("RGB")
    shades, opacity = np.asarray(image.convert("LA"), float).transpose(2, 0, 1)
    is_light = (shades * opacity).sum() > LIGHT * opacity.sum()
    return Image.alpha_composite(Image.new("RGBA", image.size, "black" if is_light else "white"), image).convert("RGB")


def _from_array(cell: Any) -> "Image":
    """Rows by columns, and perhaps by colours, as numpy and matplotlib hold a picture."""
    from PIL import Image

    try:
        levels = np.array([[*row] for row in cell] if getattr(cell, "dtype", object) == np.object_ else cell)
        if levels.ndim == 2:
            return Image.fromarray(levels if levels.dtype in (np.uint8, np.uint16) else levels.astype(np.float32))
        scale = 255 if levels.dtype.kind == "f" and levels.max() < 2 else 1
        return Image.fromarray(np.rint(scale * levels).clip(0, 255).astype(np.uint8).squeeze())
    except (TypeError, ValueError) as error:
        raise Unreadable("not a picture") from error


def thumbnail(cell: Any, side: int, fetch: bool) -> str | None:
    """A data URL of pixels encoded afresh, so that no byte of the cell itself reaches the page."""
    try:
        image = decode(content(cell, fetch), side)
    except Unreadable:
        return None
    levels = np.asarray(image)
    if levels.min() < levels.max() <= DARK:
        image = image.point(lambda level: level * 255 // int(levels.max()))
    image.save(buffer := io.BytesIO(), "JPEG", quality=85)
    return "data:image/jpeg;base64," + base64.b64encode(buffer.getvalue()).decode()


def is_image(cell: Any) -> bool:
    return "PIL.Image" in sys.modules and isinstance(cell, sys.modules["PIL.Image"].Image)


def _read_file(name: str) -> bytes:
    if not is_remote(name) and name.lower().startswith("file://"):
        name = unquote(re.sub(r"(?i)^file://(localhost)?(/(?=[a-z]:))?", "", name))
    if is_remote(name):
        raise Unreadable("a path on another computer, which is not opened")
    path = Path(name).expanduser()
    if not path.is_file():  # written on Windows?
        path = Path(name.replace("\\", "/"))
    if not path.is_file():  # nor a pipe or a device, which could be read for ever
        raise Unreadable("no such file")
    with path.open("rb") as file:
        return file.read(MAX_BYTES + 1)
