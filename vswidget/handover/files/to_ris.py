"""References for a reference manager, each with its decision as a keyword and the added columns as a note."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from ...table.frames import arrow_frame
from ...table.sources.ris import OURS, RisSource
from ...table.sources.source import Source
from .cells import Scored, as_text, listed

OTHER_NAMES = {"author": "authors", "journal": "journal_name", "url": "urls"}


def write_ris(batches: Iterable[Scored], path: Path, source: Source) -> None:
    with path.open("w", encoding="utf-8", errors="replace", newline="\r\n") as file:
        for whole, added in batches:
            records = [source.records[row] for row in whole.index] if isinstance(source, RisSource) else _made(whole)
            for record, row in zip(
                records, zip(*(listed(cells) for _, cells in added.items()), strict=True), strict=True
            ):
                said = dict(zip(map(str, added.columns), row, strict=True))
                note = "; ".join(f"{name}={_one_line(cell)}" for name, cell in said.items() if cell is not None)
                file.write(f"{record}KW  - {OURS}{_one_line(decision(said))}\nN1  - {OURS}{note}\nER  - \n\n")


def decision(added: dict[str, Any]) -> str:
    """A row's label in words, marked if nobody gave it."""
    name, label = next(iter(added.items()))
    if name == "match":
        label = "included" if label else "excluded"
    words = "no class" if label is None else str(label)
    return f"predicted {words}" if added.get("labeled_by") != "user" else words


def _made(table: Any) -> Iterator[str]:
    """From the columns that RIS has a tag for, such as title, abstract, authors, year and doi."""
    import rispy

    frame: pd.DataFrame = table if isinstance(table, pd.DataFrame) else arrow_frame(table)
    tags = {name: tag for tag, name in rispy.TAG_KEY_MAPPING.items() if tag not in ("ER", "UK")}
    columns = {}
    for label, cells in frame.items():
        name = str(label).strip().lower().replace(" ", "_")
        if tag := tags.get(OTHER_NAMES.get(name, name)):
            columns[tag] = listed(cells)
    if not {"TI", "T1"} & columns.keys():
        raise ValueError("RIS is for references, and this table has no column called title. Export to another format.")
    kinds = columns.pop("TY", [None] * len(frame))
    for kind, row in zip(kinds, zip(*columns.values(), strict=True), strict=True):
        lines = [f"TY  - {_one_line(kind or 'JOUR')}\n"]
        for tag, cell in zip(columns, row, strict=True):
            several = cell.split(";") if tag in rispy.LIST_TYPE_TAGS and isinstance(cell, str) else cell
            for value in several if pd.api.types.is_list_like(several) else [several]:
                lines += [f"{tag}  - {_one_line(value)}\n"] if value not in (None, "") else []
        yield "".join(lines)


def _one_line(cell: Any) -> str:
    """A line break in a cell could start a tag."""
    if isinstance(cell, float):
        cell = int(cell) if cell.is_integer() else f"{cell:.4g}"
    return " ".join(as_text(cell).split())
