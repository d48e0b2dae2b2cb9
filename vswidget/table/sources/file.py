"""A path, with what a user may have to say about how to read it."""

import codecs
import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass
from os import PathLike
from pathlib import Path
from typing import TextIO

from ..names import names_misspelt_options, one_of


@names_misspelt_options
@dataclass(frozen=True)
class File:
    """A path, with how to read it. It goes wherever a path does, and is needed only where a message asks for it.

    `sheet` names one of a workbook's. `decimal` is "." or ",". `separator` and `encoding` are those of a text file.
    """

    __module__ = "vswidget"
    path: str | PathLike[str]
    """A file or a folder."""
    _: KW_ONLY
    sheet: str | None = None
    """Of a workbook, by its name."""
    separator: str | None = None
    """Between the cells of a text file."""
    decimal: str | None = None
    """The decimal mark: a full stop or a comma."""
    encoding: str | None = None
    """Of a text file."""

    def __post_init__(self) -> None:
        if self.separator is not None and len(self.separator) != 1:
            raise ValueError(f"The separator must be one character, not {self.separator!r}.")
        one_of("decimal mark", self.decimal or ".", (".", ","))
        try:
            codecs.lookup(self.encoding or "utf-8")
        except LookupError:
            raise ValueError(f"There is no encoding {self.encoding!r}. Common ones are cp1252 and utf-16.") from None


def ending(path: Path) -> str:
    """Of a text file, also one that is compressed."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def check_options(file: File, *options: str) -> None:
    for name, value in vars(file).items():
        if value is not None and name not in ("path", *options):
            raise ValueError(f"{file.path} has no {name} to choose.")


@contextmanager
def open_text(file: File, path: Path) -> Iterator[TextIO]:
    """Opens the file, or one in that folder, with its line ends as they are."""
    encoding = codecs.lookup(file.encoding or "utf-8").name
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(
            path, "rt", encoding="utf-8-sig" if encoding == "utf-8" else encoding, newline=""
        ) as text:
            yield text
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ValueError(f"{path} is damaged, or cut short. ({error})") from None
    except UnicodeError as error:
        raise ValueError(
            f"{path} is not {encoding} text. Save it as UTF-8, or give its encoding, such as cp1252 or utf-16, "
            f"with vs.File(path, encoding=) or the command's --encoding. ({error})"
        ) from None
