"""References in RIS, as databases of papers and reference managers export them."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from .file import File, open_text
from .memory import FrameSource

SYNONYMS = {
    "title": ("title", "primary_title"),
    "abstract": ("abstract", "notes_abstract"),
    "authors": ("authors", "first_authors"),
    "year": ("year", "publication_year"),
    "journal": ("journal_name", "alternate_title3", "secondary_title", "alternate_title1", "alternate_title2"),
}
"""Databases use different tags for one thing. Other columns have rispy's names."""
OURS = "vswidget: "
"""Starts the keyword and the note that an export adds."""
_ADDED = re.compile(rf"^(KW|N1)  - {OURS}.*\n", re.MULTILINE)
_END = re.compile(r"^ER  ?-.*\n?", re.MULTILINE)
_START = re.compile(r"^\ufeff?(?=TY  -)", re.MULTILINE)


class RisSource(FrameSource):
    """A paper is judged by its title and abstract. Databases differ in the rest, also for one paper."""

    def __init__(self, path: Path, file: File) -> None:
        import rispy

        with open_text(file, path) as opened:
            text = _ADDED.sub("", re.sub(r"\r\n?", "\n", opened.read()))
        self.records = [_END.split(record)[0].rstrip("\n") + "\n" for record in _START.split(text)[1:]]
        """Each as it was written, but for its last line."""
        if not self.records:
            raise ValueError(f"{path} has no references. In RIS each starts with a line such as 'TY  - JOUR'.")
        if not _END.search(_START.split(text)[-1]):
            raise ValueError(f"{path} is cut short: its last reference does not end with 'ER  - '.")
        frame = pd.DataFrame([_row(rispy.loads(f"{record}ER  - ")[0]) for record in self.records])
        frame = frame.dropna(axis=1, how="all")
        super().__init__(frame, path, aside=[name for name in frame.columns if name not in ("title", "abstract")])


def _row(entry: dict[str, Any]) -> dict[str, Any]:
    row = {name: next(filter(None, [entry.pop(tag, None) for tag in tags]), None) for name, tags in SYNONYMS.items()}
    year = re.match(r"\d{4}", row["year"] or "")
    row["year"] = int(year[0]) if year else None
    entry.pop("unknown_tag", None)
    return {
        name: "; ".join(filter(None, cell)) if isinstance(cell, list) else cell for name, cell in (row | entry).items()
    }
