"""A journal: its lines in memory, kept in step with its file."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from os import PathLike
from pathlib import Path

from msgspec.structs import replace

from .file import JournalFile
from .lines import VERSION, Answers, Columns, Edit, JobLine, Line, NewJob, Row, Step, as_line, encode
from .state import State


class Journal:
    """Every change is written first and read back after, so a failed write changes nothing.

    Lines are never forgotten: those that a file has lost are written to it again.
    """

    def __init__(self, path: Path | None) -> None:
        self.file = None if path is None else JournalFile(path)
        self.lines: dict[str, Line] = {}
        self.state = State()
        self.restored = 0
        """How often the file was found without some of its steps."""
        self.unsaved: list[Line] = []
        """The lines that the file has lost, until they are written again."""
        self._interrupted = False
        self._read()

    @classmethod
    def existing(cls, path: str | PathLike[str]) -> "Journal":
        if not Path(path).expanduser().exists():
            raise FileNotFoundError(f"There is no journal at {path}.")
        return cls(Path(path))

    @property
    def path(self) -> Path | None:
        return self.file.path if self.file else None

    @property
    def is_outdated(self) -> bool:
        """The file has an older format, which the next write will upgrade."""
        return self.file is not None and self.file.oldest < VERSION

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
            lines[:] = [line for line in lines if line.id not in self.lines]
            if self.file is None:
                self._read([as_line(json.loads(encode(line))) for line in lines])
            elif lines or self.unsaved:
                if self.is_outdated:
                    self.file.upgrade(self.lines.values())
                    self._read()
                self.file.append(self.unsaved + lines, durable or bool(self.unsaved))
                self._read()

    def move_to(self, path: Path) -> None:
        """Save there from now on. What that file already holds is merged in."""
        moved = Journal(path)
        with moved.writing() as lines:
            lines.extend(self.lines.values())
        self.file, self.lines, self.state = moved.file, moved.lines, moved.state

    def lines_of(self, job: str) -> list[Line]:
        """A journal of one job alone."""
        own: list[Line] = []
        last = None
        for line in self.lines.values():
            owner = line.job if isinstance(line, JobLine) else line.id if isinstance(line, NewJob) else job
            if owner == job and isinstance(line, Step):
                own.append(replace(line, after=last))
                last = line.id
            elif owner == job:
                own.append(line)
        return own

    def _read(self, new: Sequence[Line] = ()) -> None:
        """`new` is for a journal without a file."""
        # After an interrupt the file may have been read further than the state, so both start again.
        anew, self._interrupted = self._interrupted, True
        if self.file is None:
            numbered = [(0, line) for line in [*(self.lines.values() if anew else ()), *new]]
        else:
            if anew:
                self.file.rewind()
            numbered, is_another_file = self._lines_from(self.file)
            anew |= is_another_file
        known, state = ({}, State()) if anew else (self.lines, self.state)
        fresh = self._checked(numbered, known)
        if any(isinstance(line, Edit) and line.claims for line in fresh.values()):
            fresh = _after_claims([*known.values(), *fresh.values()])
            known, state = {}, State()
        state = state.after(list(fresh.values()))
        known.update(fresh)
        self.lines, self.state, self._interrupted = known, state, False

    def _lines_from(self, file: JournalFile) -> tuple[list[tuple[int, Line]], bool]:
        """Its unread lines and then those that it has lost, and whether it was replaced by one with other lines."""
        from_top, numbered = file.read()
        on_disk = {line.id for _, line in numbered}
        lost = [line for line in (self.lines.values() if from_top else self.unsaved) if line.id not in on_disk]
        if not self.unsaved and any(isinstance(line, Step) for line in lost):
            self.restored += 1
        self.unsaved = lost
        return numbered + [(0, line) for line in lost], from_top and bool(on_disk - self.lines.keys())

    def _checked(self, numbered: list[tuple[int, Line]], known: dict[str, Line]) -> dict[str, Line]:
        """Those not yet known. Two copies that were joined have many lines in common."""
        fresh: dict[str, Line] = {}
        for number, line in numbered:
            if line.id in known or line.id in fresh:
                continue
            needed = [(known.get(id) or fresh.get(id), kind) for id, kind in line.needs()]
            if not all(isinstance(other, kind) for other, kind in needed):
                raise self._damaged(number, "a line before it is missing")
            if isinstance(line, Row) and not _fits(line, needed[0][0]):
                raise self._damaged(number, "its cells do not fit its columns")
            fresh[line.id] = line
        return fresh

    def _damaged(self, number: int, fault: str) -> ValueError:
        return self.file.damaged(number, fault) if self.file else ValueError(fault)


def is_unnamed(line: Line) -> bool:
    if isinstance(line, Answers) and any(entry.who == "" for entry in line.entries):
        return True
    return isinstance(line, JobLine) and not line.by


def _after_claims(lines: list[Line]) -> dict[str, Line]:
    """By id, as if the claimed ones had had their name from the start. Of two claims to a line, the first holds."""
    signed: dict[str, Line] = {}
    for line in lines:
        if isinstance(line, Edit):
            signed |= {id: _signed(signed[id], line.by) for id in line.claims if id in signed}
        signed[line.id] = line
    return signed


def _signed(line: Line, name: str) -> Line:
    if isinstance(line, Answers):
        entries = (replace(entry, who=name) if entry.who == "" else entry for entry in line.entries)
        line = replace(line, entries=tuple(entries))
    return replace(line, by=name) if isinstance(line, JobLine) and not line.by else line


def _fits(row: Row, columns: Line | None) -> bool:
    return isinstance(columns, Columns) and len(row.cells) == len(columns.names) == len(columns.storage)
