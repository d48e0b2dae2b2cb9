"""The journal on disk: an append-only file that several processes can share."""

import errno
import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock

from .format import FIELDS, HEADER_START, VERSION, JournalError, Line, decode, encode, header, version_of
from .version1 import Version1

LOCK_SECONDS = 10  # a write takes milliseconds, so a longer wait means a stuck process


class JournalFile:
    """Readers take no lock, and ignore a last line that is still being written or was torn by a crash."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self.rewind()

    def rewind(self) -> None:
        self.version = VERSION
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
        for text in [text + b"\n" for text in texts] + [tail] * _is_whole(tail):
            self._header, self._last = first, text
            self._offset, self._lines = self._offset + len(text), self._lines + 1
            if self._lines > 1 and text.strip():
                with self.blaming(self._lines):
                    read = self._old.read(text, self._lines) if self.version == 1 else [decode(text, FIELDS)]
                lines += [(self._lines, line) for line in read]
        return from_top, lines

    @contextmanager
    def blaming(self, number: int) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise JournalError(
                f"Line {number} of {self.path} is damaged: {error}. Repair that line or restore the file."
            ) from None

    def append(self, lines: Sequence[Line], durable: bool = True) -> None:
        """Write all the lines or none. The caller holds the lock and has read to the end."""
        created = self._offset == 0
        data = b"".join(map(encode, [header(), *lines] if created else lines))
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
        self._write_beside(f"version-{self.version}", self.path.read_bytes())
        new = self.copy("upgrading", lines)
        new.chmod(self.path.stat().st_mode)
        new.replace(self.path)
        self._flush_folder()

    def copy(self, mark: str, lines: Iterable[Line]) -> Path:
        return self._write_beside(mark, b"".join(map(encode, [header(), *lines])))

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
        try:
            self.version = version_of(first)
        except ValueError as error:
            raise JournalError(f"Cannot open {self.path}: {error}.") from None
        self._old = Version1(str(json.loads(first).get("id")))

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


def _is_whole(text: bytes) -> bool:
    """An editor may have dropped the last newline. No proper prefix of a JSON object is one."""
    try:
        return isinstance(json.loads(text), dict)
    except (ValueError, RecursionError):
        return False
