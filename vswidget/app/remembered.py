"""What this machine's user keeps about a journal, and its other readers must not get: a name, a server's secret."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path


def remember(what: str, journal: Path | None, text: str) -> None:
    if journal is not None:
        with suppress(OSError):
            (file := _file(what, journal)).parent.mkdir(0o700, parents=True, exist_ok=True)
            file.touch(0o600)
            file.write_text(text, "utf-8")


def recall(what: str, journal: Path | None) -> str:
    with suppress(OSError):
        return _file(what, journal).read_text("utf-8") if journal else ""
    return ""


def _file(what: str, journal: Path) -> Path:
    folder = Path(os.environ.get("VSWIDGET_CACHE") or user_state_path("vswidget"))
    return folder / what / hashlib.sha256(os.fsencode(journal)).hexdigest()[:32]
