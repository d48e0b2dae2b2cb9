"""Opening a session: finding its journal, and telling the user what of it does not apply."""

import hashlib
import json
import re
from contextlib import suppress
from os import PathLike
from pathlib import Path

import pandas as pd

from ..table.display import plural
from ..table.frames import Field
from ..table.identity import Finder
from ..table.table import INDEX_LEFTOVERS, Table
from .core import Core
from .events import JournalError
from .ledger import read_ledger

FOLDER = "vswidget-labels"


class UnusedAnswers(UserWarning):
    """The widget shows these itself."""


def journal_path(path: str | PathLike[str] | None, name: str | None, columns: list[str]) -> Path | None:
    if path != "auto":
        if name is not None:
            raise ValueError('name= only helps to name the journal when path="auto".')
        if path is not None and Path(path).is_dir():
            raise IsADirectoryError(f"path= must name a file, but {path} is a folder.")
        return None if path is None else Path(path)
    names = set(columns).difference(INDEX_LEFTOVERS)
    stem = "labels" if name is None else re.sub(r"[^\w-]+", "-", name).strip("-")[:40].lower()
    if name is not None and stem != name:
        stem += "-" + _digest(name)[:4]  # "a/b" and "A b" are different jobs
    exact = Path(FOLDER, f"{stem}-{_digest(sorted(names))}.jsonl")
    if exact.exists():
        return exact
    # The table may have gained columns since. Take the journal that knows the most of them and no others.
    earlier = {}
    for other in sorted(Path(FOLDER).glob(f"{stem}-{'[0-9a-f]' * 8}.jsonl")):
        with suppress(JournalError, OSError):
            ledger = read_ledger(other)
            first = set(next(iter(ledger.rows.values())).cells if ledger.rows else ()).difference(INDEX_LEFTOVERS)
            if first and first <= names:
                earlier[other] = len(first)
    return max(earlier, key=earlier.__getitem__, default=exact)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:8]


def check_key(table: Table, key: list[Field]) -> None:
    if key:
        ids = pd.DataFrame({field.name: table.series[field].array for field in key})
        if (repeated := ids.duplicated()).any():
            raise ValueError(f"key= must tell rows apart, but {ids[repeated].iloc[0].to_dict()} is there twice.")


def notices(core: Core) -> list[str]:
    """What the journal holds that this table or these questions do not use."""
    book = core.book
    answered = {row: state for row, state in book.ledger.states.items() if state.answers is not None}
    gone = answered.keys() - book.positions.keys()
    other = list(dict.fromkeys(n for s in answered.values() for n in s.answers or () if n not in core.reader.names))
    if answered and not core.situation.readings and len(gone) == len(answered):
        return [
            f"None of the {plural(len(answered), 'answered row')} in {book.journal.path} is in this table. "
            "They are kept. If this is another job, give it its own journal with name= or path=."
        ]
    found = []
    if gone:
        examples = ", ".join(repr(book.ledger.rows[row].index) for row in sorted(gone)[:3])
        found.append(
            f"{plural(len(gone), 'answered row')} (such as {examples}) changed or left the table. "
            "The answers are kept in the journal, and not used."
        )
    if other:
        found.append(
            f"Answers to {', '.join(map(repr, other[:3]))} are kept in the journal, and not used. To carry them over, "
            "open the old questions and rename them; if this is another job, give it its own journal with name=."
        )
    if core.key:
        finder, fields = Finder(core.table, core.key), [column.field for column in core.questions.columns]
        rows = [row for row in answered if row not in gone]
        if changed := sum(finder.differs(book.ledger.rows[row], book.positions[row], fields) for row in rows):
            found.append(f"{plural(changed, 'answered row')} now hold other values. The answers follow their key.")
    return found
