"""The journal on disk: an append-only file that several processes can share."""

import errno
import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock

from .lines import FORMAT, VERSION, JournalError, Line, as_line, encode, encode_all

LOCK_SECONDS = 10  # a write takes milliseconds, so a longer wait means a stuck process
HEADER_START = encode({"format": FORMAT})[:-2]
CONFLICT_MARKS = (b"<<<<<<<", b"|||||||", b"=======", b">>>>>>>")
"""Around what git could not merge. Both sides are kept."""


class JournalFile:
    """Readers take no lock, and ignore a last line that is still being written or was torn by a crash."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self.rewind()

    def rewind(self) -> None:
        self.oldest = self._version = VERSION
        """Of the format: the oldest version in the file, and that of the lines now being read."""
        self._old: Any = None
        self._header = self._last = b""
        self._offset = self._lines = 0

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Where the file system has no flock, filelock falls back on the lock file's mere existence."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path.with_name(f".{self.path.name}.lock"), timeout=LOCK_SECONDS):
                yield
        except OSError as error:
            if error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS):
                raise
            raise PermissionError(
                f"{self.path} cannot be written ({error.strerror}). Give path= a file in a folder that you may write "
                "to, or path=None to keep the answers in memory only"
            ) from None

    def read(self) -> tuple[bool, list[tuple[int, Line]]]:
        """Whether reading began again from the top, and the lines not yet read, with their numbers."""
        try:
            with self.path.open("rb") as file:
                first = file.readline(4096)
                file.seek(self._offset - len(self._last))
                if first != self._header or file.read(len(self._last)) != self._last:
                    self._begin(first)
                    file.seek(0)
                *texts, tail = file.read().split(b"\n")
        except (FileNotFoundError, NotADirectoryError):
            self.rewind()
            return True, []
        from_top, lines = self._offset == 0, []
        texts = [text + b"\n" for text in texts]
        for text in [*texts, tail] if _is_whole(tail) else texts:
            self._header, self._last = first, text
            self._offset, self._lines = self._offset + len(text), self._lines + 1
            try:
                lines += [(self._lines, line) for line in self._lines_in(text)]
            except JournalError:
                raise
            except ValueError as error:
                raise self.damaged(self._lines, str(error)) from None
        return from_top, lines

    def damaged(self, number: int, fault: str) -> JournalError:
        return JournalError(f"Line {number} of {self.path} is damaged: {fault}. Repair that line or restore the file.")

    def append(self, lines: Sequence[Line], durable: bool = True) -> None:
        """Write all the lines or none. The caller holds the lock and has read to the end."""
        created = self._offset == 0
        data = encode_all(lines, with_header=created)
        if not created and not self._last.endswith(b"\n"):
            data = b"\n" + data
        with self.path.open("ab", buffering=0) as file:
            try:
                file.truncate(self._offset)  # drops a torn line, which nobody was told had been saved
                while data:
                    data = data[file.write(data) :]
                if durable:
                    _flush(file.fileno())
            except OSError:
                with suppress(OSError):
                    file.truncate(self._offset)
                raise
        if created:
            self._flush_folder()

    def upgrade(self, lines: Iterable[Line]) -> None:
        """The old file is copied first, and replaced only by a whole new one. The caller holds the lock."""
        self._write_beside(f"version-{self.oldest}", self.path.read_bytes())
        new = self.copy("upgrading", lines)
        new.chmod(self.path.stat().st_mode)
        new.replace(self.path)
        self._flush_folder()

    def copy(self, mark: str, lines: Iterable[Line]) -> Path:
        return self._write_beside(mark, encode_all(lines))

    def _write_beside(self, mark: str, data: bytes) -> Path:
        names = (self.path.with_stem(f"{self.path.stem}.{mark}{f'-{n}' if n else ''}") for n in count())
        path = next(name for name in names if not name.exists())
        try:
            with path.open("xb") as file:
                file.write(data)
                file.flush()
                _flush(file.fileno())
        except OSError:
            path.unlink(missing_ok=True)
            raise
        self._flush_folder()
        return path

    def _begin(self, first: bytes) -> None:
        self.rewind()
        if not first.endswith(b"\n") and not _is_whole(first) and HEADER_START.startswith(first[: len(HEADER_START)]):
            return  # empty, or torn while it was being created
        if not first.startswith(CONFLICT_MARKS) and not _is_header(_parsed(first)):
            raise JournalError(
                f"Cannot open {self.path}: it does not start as a vswidget journal does. Choose another path."
            )

    def _lines_in(self, text: bytes) -> list[Line]:
        """Journals that were joined have several headers, each with the version of the lines after it."""
        if not text.strip() or text.startswith(CONFLICT_MARKS):
            return []
        if (fields := _parsed(text)) is None:
            raise ValueError("it is not JSON")
        if not _is_header(fields):
            return [as_line(fields)] if self._version == VERSION else list(self._old.read(fields))
        self._version, self.oldest = fields["version"], min(self.oldest, fields["version"])
        if self._version > VERSION:
            raise JournalError(
                f"{self.path} has the newer format version {self._version}. Upgrade vswidget to open it."
            )
        if self._version < VERSION:
            from .old_versions import OldLines  # only an old journal needs it

            self._old = self._old or OldLines()
            self._old.begin(fields)
        return []

    def _flush_folder(self) -> None:
        with suppress(OSError):  # Windows and some network drives cannot open a folder
            folder = os.open(self.path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)


def _flush(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # there fsync leaves the data in the drive's cache: see its manual page
        import fcntl

        with suppress(OSError):  # network drives refuse it
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def _parsed(text: bytes) -> dict[str, Any] | None:
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return fields if isinstance(fields, dict) else None


def _is_header(fields: dict[str, Any] | None) -> bool:
    return fields is not None and fields.get("format") == FORMAT and type(fields.get("version")) is int


def _is_whole(text: bytes) -> bool:
    """An editor may have dropped the last newline. No proper prefix of a JSON object is one."""
    return _parsed(text) is not None
