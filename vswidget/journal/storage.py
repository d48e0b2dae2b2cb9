"""Where events are kept: an append-only file that several processes can share, or memory."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from filelock import FileLock

from . import format as events
from .format import JournalError, Line

LOCK_SECONDS = 10  # a write takes milliseconds, so a longer wait means a stuck process

Lines = list[tuple[int, bytes]]
"""Lines with their numbers."""


class MemoryStorage:
    path = None

    def __init__(self) -> None:
        self._unread: Lines = []
        self._replaced = False

    def locked(self) -> AbstractContextManager[None]:
        return nullcontext()

    def read(self) -> tuple[bool, Lines]:
        news = self._replaced, self._unread
        self._replaced, self._unread = False, []
        return news

    def rewind(self) -> None:
        """Memory holds no damaged line to be read again."""

    def append(self, new: Sequence[Line], durable: bool = True) -> None:
        self._unread += [(0, events.encode(event)) for event in new]

    def archive(self) -> None:
        self._replaced, self._unread = True, []


class FileStorage:
    """Readers take no lock, and ignore a last line that is still being written or was torn by a crash."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self.rewind()

    def rewind(self) -> None:
        self._header = self._last = b""
        self._offset = self._lines = 0

    @contextmanager
    def locked(self) -> Iterator[None]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self.path.with_name(f".{self.path.name}.lock"), timeout=LOCK_SECONDS):
            yield

    def read(self) -> tuple[bool, Lines]:
        """Whether reading began again from the top, as after starting over, and the lines not yet read."""
        try:
            with self.path.open("rb") as file:
                first = file.readline(4096)
                file.seek(self._offset - len(self._last))
                if first != self._header or file.read(len(self._last)) != self._last:
                    self.rewind()
                    self._check(first)
                    file.seek(0)
                *lines, tail = file.read().split(b"\n")
        except (FileNotFoundError, NotADirectoryError):
            self.rewind()
            return True, []
        from_top = self._offset == 0
        lines = [line + b"\n" for line in lines] + [tail] * _is_whole(tail)
        numbered = list(enumerate(lines, self._lines + 1))
        if lines:
            self._header, self._last = first, lines[-1]
            self._offset += sum(map(len, lines))
            self._lines += len(lines)
        return from_top, [(number, line) for number, line in numbered if number > 1 and line.strip()]

    def append(self, new: Sequence[Line], durable: bool = True) -> None:
        """Write all the events or none. The caller holds the lock and has read to the end."""
        created = self._offset == 0
        data = b"".join(map(events.encode, [events.header(), *new] if created else new))
        if not created and not self._last.endswith(b"\n"):
            data = b"\n" + data
        with self.path.open("ab", buffering=0) as file:
            try:
                file.truncate(self._offset)  # drops a torn line, which nobody was told had been saved
                while data:
                    data = data[file.write(data) :]
                if durable:
                    os.fsync(file.fileno())
            except OSError:
                with suppress(OSError):
                    file.truncate(self._offset)
                raise
        if created:
            self._sync_folder()

    def archive(self) -> Path | None:
        """Move the file aside under a dated name. The caller holds the lock."""
        if not self.path.exists():
            return None
        stem = f"{self.path.stem}.until-{datetime.now().astimezone():%Y%m%d-%H%M%S}"
        names = (self.path.with_name(f"{stem}{f'-{n}' if n else ''}{self.path.suffix}") for n in count())
        kept = self.path.rename(next(name for name in names if not name.exists()))
        self._sync_folder()
        return kept

    def _check(self, first: bytes) -> None:
        start = events.HEADER_START
        if not first.endswith(b"\n") and not _is_whole(first) and first[: len(start)] == start[: len(first)]:
            return  # empty, or torn while it was being created
        try:
            events.check_header(first)
        except ValueError as error:
            raise JournalError(f"Cannot open {self.path}: {error}.") from None

    def _sync_folder(self) -> None:
        with suppress(OSError):  # Windows and some network drives cannot open a folder
            folder = os.open(self.path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)


def _is_whole(line: bytes) -> bool:
    """An editor may have dropped the last newline. No proper prefix of a JSON object is one."""
    try:
        return isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False
