"""The session's way to export."""

from pathlib import Path

from ..methods.snapshot import Snapshot
from ..table.sources.memory import FrameSource
from ..table.sources.source import Source
from .outcome import Outcome


def export(snapshot: Snapshot, source: Source | None, path: Path, journal: Path | None) -> Path:
    return Outcome.of(source or FrameSource(snapshot.table.frame), snapshot).export(path, journal)
