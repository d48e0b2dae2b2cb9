"""A journal: its lines in memory, kept in step with its file."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from .format import VERSION, Line, encode
from .state import State
from .storage import JournalFile


class Journal:
    """Every change is written first and read back after, so a failed write changes nothing.

    Lines are never forgotten: those that a file has lost are written to it again.
    """

    def __init__(self, path: Path | None) -> None:
        self.file = None if path is None else JournalFile(path)
        self.state = State()
        self.restored = 0
        """How often the file was found without some of its steps."""
        self.unsaved: list[Line] = []
        self._reading = False
        self._read()

    @property
    def path(self) -> Path | None:
        return self.file.path if self.file else None

    @property
    def is_outdated(self) -> bool:
        """The file has an older format, which the next write will upgrade."""
        return self.file is not None and self.file.version < VERSION

    def sync(self) -> None:
        """Take in whatever has been written since, by this session or another."""
        self._read()
        if self.unsaved:
            with suppress(OSError), self.writing():  # if it fails, the next answer will say so
                pass

    @contextmanager
    def writing(self, durable: bool = True) -> Iterator[list[Line]]:
        """Gives a list for the lines that are to be written together. `state` is up to date meanwhile."""
        lines: list[Line] = []
        with self.file.locked() if self.file else nullcontext():
            self._read()
            yield lines
            if self.file is None:
                self._read([json.loads(encode(line)) for line in lines])
            elif lines or self.unsaved:
                if self.is_outdated:
                    self.file.upgrade(self.state.lines.values())
                    self._read()
                self.file.append(self.unsaved + lines, durable or bool(self.unsaved))
                self._read()

    def _read(self, new: Sequence[Line] = ()) -> None:
        """After an interrupt or a damaged line the state may be half changed, so it is built again."""
        broken, self._reading, known = self._reading, True, self.state.lines
        if self.file is None:
            state = State(known.values()) if broken else self.state
            for line in new:
                state.apply(line)
        else:
            if broken:
                self.file.rewind()
            from_top, lines = self.file.read()
            on_disk = {line["id"] for _, line in lines}
            lost = [line for line in (known.values() if from_top else self.unsaved) if line["id"] not in on_disk]
            self.restored += not self.unsaved and any("after" in line for line in lost)
            # Where both sides have lines that the other lacks, the order of the file counts.
            state = State() if broken or (from_top and on_disk - known.keys()) else self.state
            for number, line in lines + [(0, line) for line in lost]:
                with self.file.blaming(number):
                    state.apply(line)
            self.unsaved = lost
        self.state, self._reading = state, False
