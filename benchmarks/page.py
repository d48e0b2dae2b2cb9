"""Markdown for the results page."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np


def table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in [heads, ["---"] * len(heads), *rows])


def means(lists: Iterable[Sequence[float]], digits: int = 0) -> str:
    """The mean at each place of equally long lists."""
    values = list(lists)
    return ", ".join(f"{mean:.{digits}f}" for mean in np.mean(values, axis=0)) if values else ""


def fill(docs: Path, suite: str, text: str) -> None:
    """Replace what stands between a suite's two markers, in the page that has them."""
    start, end = f"<!-- {suite} -->", f"<!-- /{suite} -->"
    pattern = re.compile(f"{re.escape(start)}.*?{re.escape(end)}", re.DOTALL)
    for page in docs.rglob("*.md"):
        new, found = pattern.subn(lambda _: f"{start}\n{text}\n{end}", page.read_text(encoding="utf-8"))
        if found:
            page.write_text(new, encoding="utf-8")
            return
    raise ValueError(f"No page in {docs} has {start} … {end} to fill.")
