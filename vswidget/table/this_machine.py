"""What this machine's user keeps, and the readers of a journal or a model must not get: a name, a secret, a consent."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path

_in_this_process: dict[Path, str] = {}
"""For a machine on which nothing can be written."""


def remember(kind: str, subject: bytes | Path | None, text: str) -> None:
    """`subject` is what it is about. Of a journal in memory, whose path is None, nothing is kept."""
    if subject is None:
        return
    path = _file(kind, subject)
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        (partial := path.with_suffix(f".{os.getpid()}")).touch(0o600)
        partial.write_text(text, "utf-8")
        partial.replace(path)
    except OSError:
        _in_this_process[path] = text


def recall(kind: str, subject: bytes | Path | None) -> str:
    """Empty if there is nothing."""
    if subject is not None:
        path = _file(kind, subject)
        with suppress(OSError, UnicodeError):
            return _in_this_process.get(path) or path.read_text("utf-8")
    return ""


def _file(kind: str, subject: bytes | Path) -> Path:
    folder = Path(os.environ.get("VSWIDGET_CACHE") or user_state_path("vswidget"))
    name = hashlib.sha256(os.fsencode(subject)).hexdigest()[:32]
    return folder / kind / (f"{name}.json" if kind == "consent" else name)
