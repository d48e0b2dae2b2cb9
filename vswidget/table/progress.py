"""Showing how far long work has come: as a bar, or to a page that has asked to be told."""

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from io import StringIO
from typing import Any

on_progress: ContextVar[Callable[[str], None] | None] = ContextVar("on_progress", default=None)
"""In place of the bar, it takes a sentence whenever another hundredth is done."""


def progress(doing: str, items: Iterable[Any] | None = None, total: int | None = None, unit: str = "row") -> Any:
    """A tqdm bar, which shows only once the work has taken a second."""
    from tqdm import auto, std  # slow to import

    report = on_progress.get()
    if report is None:
        return auto.tqdm(items, doing, total, unit=unit, unit_scale=unit == "row", delay=1, leave=False)

    class Reported(std.tqdm):
        percent = -1.0

        def display(self, *_: Any, **__: Any) -> None:
            if report and self.total and (percent := 100 * self.n // self.total) != self.percent:
                self.percent = percent
                report(f"{doing}: {self.n:,} of {self.total:,}.")

    return Reported(items, doing, total, file=StringIO(), mininterval=0, miniters=1)
