"""Pictures in cells: paths, bytes or PIL images. Whatever a cell names is only ever decoded as a picture."""

import base64
import hashlib
import io
import os
import re
import sys
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_BYTES = 50_000_000  # more than a camera's JPEG, and read in a moment
MAX_PIXELS = 64_000_000  # decoding takes four bytes for each
FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF")  # not EPS and the like, which Pillow hands to other programs
TIMEOUT = 20  # seconds: one dead server must not hold up a table

_NAME = re.compile(r"\.(jpe?g|png|gif|webp|bmp|tiff?)$", re.IGNORECASE)
_URL = re.compile(r"https?://", re.IGNORECASE)
_SIGNATURE = re.compile(rb"\xff\xd8\xff|\x89PNG|GIF8|RIFF....WEBP|BM....\0\0\0\0|II\*\0|MM\0\*", re.DOTALL)


class Unreadable(ValueError):
    """Says in a few words why a cell gives no picture."""


def source(cell: Any) -> Any:
    """Bytes, a path or URL as text, or a PIL image. Hugging Face data sets wrap the first two in a dict."""
    if isinstance(cell, Mapping):
        cell = cell.get("bytes") or cell.get("path")
    if isinstance(cell, bytearray | memoryview):
        return bytes(cell)
    return os.fspath(cell).strip() if isinstance(cell, str | os.PathLike) else cell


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
            cell = _download(cell) if is_url(cell) else _read_file(Path(cell).expanduser())
        except (OSError, ValueError, RuntimeError) as error:
            raise Unreadable(getattr(error, "strerror", None) or str(error)) from error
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
    """Upright, in RGB on white, and at most `side` pixels each way."""
    from PIL import Image, ImageOps

    try:
        image = Image.open(io.BytesIO(picture), formats=FORMATS) if isinstance(picture, bytes) else picture
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        if isinstance(picture, bytes):
            image.draft("RGB", (side, side))
        image = ImageOps.exif_transpose(image)
        if image.mode.startswith(("I", "F")):  # scans and micrographs: a plain conversion would clip them to white
            image = image.convert("F")
            gain = 255 / (float(np.asarray(image).max()) or 1)
            image = image.point(lambda level: level * gain)
        image = image.convert("RGBA")
        image.thumbnail((side, side))
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    except Image.DecompressionBombError as error:
        raise Unreadable(f"past the limit of {MAX_PIXELS // 10**6} million pixels") from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise Unreadable("damaged, or not a picture") from error


def thumbnail(cell: Any, side: int, fetch: bool) -> str | None:
    """A data URL of pixels encoded afresh, so that no byte of the cell itself reaches the page."""
    try:
        image = decode(content(cell, fetch), side)
    except Unreadable:
        return None
    image.save(buffer := io.BytesIO(), "JPEG", quality=85)
    return "data:image/jpeg;base64," + base64.b64encode(buffer.getvalue()).decode()


def is_image(cell: Any) -> bool:
    return "PIL.Image" in sys.modules and isinstance(cell, sys.modules["PIL.Image"].Image)


def _read_file(path: Path) -> bytes:
    if not path.is_file():  # nor a pipe or a device, which could be read for ever
        raise Unreadable("no such file")
    with path.open("rb") as file:
        return file.read(MAX_BYTES + 1)


@lru_cache(maxsize=16)  # the card, its lists and the map ask for the same few in turn
def _download(url: str) -> bytes:
    from http.client import HTTPException
    from urllib.request import urlopen

    try:
        with urlopen(url, timeout=TIMEOUT) as response:
            return bytes(response.read(MAX_BYTES + 1))
    except HTTPException as error:
        raise Unreadable("the download broke off") from error
