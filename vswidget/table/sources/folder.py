"""A folder of pictures or of text files, with a row for each file."""

import os
from pathlib import Path

import pandas as pd

from .. import pictures
from .file import File, open_text
from .memory import FrameSource
from .parquet import natural

TEXTS = (".txt", ".md", ".text")


class FolderSource(FrameSource):
    """`file` is the path within the folder. It is not learned from, as its subfolder may give the label away."""

    path: Path


def open_folder(path: Path, file: File) -> FolderSource | None:
    """None for a folder of Parquet. Of pictures and texts, the more numerous are the rows."""
    names = _names_in(path)
    shown = [name for name in names if pictures.is_picture(name)]
    written = [name for name in names if Path(name).suffix.lower() in TEXTS]
    if not (shown or written) or any(name.endswith(".parquet") for name in names):
        return None
    if len(shown) >= len(written):
        frame = pd.DataFrame({"file": shown, "picture": [str(path / name) for name in shown]})
    else:
        frame = pd.DataFrame({"file": written, "text": [_text(path / name, file) for name in written]})
    return FolderSource(frame, path, aside=["file"])


def _names_in(path: Path) -> list[str]:
    """Without what is hidden, or what an archive from a Mac leaves."""
    found = []
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = [name for name in subfolders if not name.startswith((".", "__MACOSX"))]
        files = (Path(folder, name) for name in names if not name.startswith("."))
        found += [file.relative_to(path).as_posix() for file in files if file.is_file()]
    return sorted(found, key=natural)


def _text(path: Path, file: File) -> str:
    with open_text(file, path) as text:
        return text.read().replace("\r\n", "\n")
