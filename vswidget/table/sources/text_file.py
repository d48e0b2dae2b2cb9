"""What CSV and JSON Lines share."""

import os
from abc import abstractmethod
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import pandas as pd

from .. import pictures
from ..encoders.contents import Contents
from ..frames import Field
from .file import File
from .scanned import Scanned, files_version
from .source import Needs


class TextFile(Scanned):
    """Every pass parses all its columns, so a session gets them all."""

    path: Path

    def __init__(self, path: Path, file: File) -> None:
        self.path, self._file = path, file
        self._opened: Any = None
        self._version()
        self.columns = [str(label) for label in self._labels]

    @abstractmethod
    def _open(self) -> None:
        """Find the file's columns."""

    def _version(self) -> Any:
        if (version := files_version([self.path])) != self._opened:
            self._counted = None
            self._open()
            self._opened = version
        return version

    def _needed(self, needs: Needs) -> list[Hashable]:
        return self._labels

    def _with_pictures_found(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A file that lists pictures often gives their paths from its own folder."""
        if self.path.parent != Path.cwd():
            for name, cells in frame.items():
                if Contents(Field(name), cells).mostly(pictures.is_picture):
                    frame[name] = cells.map(self._beside)
        return frame

    def _beside(self, cell: Any) -> Any:
        name = pictures.source(cell)
        if isinstance(name, str) and not pictures.is_remote(name) and os.path.isfile(path := self.path.parent / name):
            return str(path)
        return cell
