"""Showing how far long work has come: as a bar, or to a page that has asked to be told."""

from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import AbstractContextManager
from contextvars import ContextVar
from typing import Any

on_progress: ContextVar[Callable[[str], None] | None] = ContextVar("on_progress", default=None)
"""In place of the bar, it takes a sentence whenever another hundredth is done."""


def progress(doing: str, items: Iterable[Any] | None = None, total: int | None = None, unit: str = "row") -> Any:
    """A tqdm bar, which shows only once the work has taken a second."""
    if report := on_progress.get():
        return _Reported(report, doing, items, len(items) if isinstance(items, Sized) else total)
    from tqdm import auto  # slow to import

    return auto.tqdm(items, doing, total, unit=unit, unit_scale=unit == "row", delay=1, leave=False)


class _Reported(AbstractContextManager["_Reported"]):
    """No tqdm: all its bars share a lock while they draw, and a report may wait for a thread that wants a bar."""

    def __init__(self, report: Callable[[str], None], doing: str, items: Any, total: int | None) -> None:
        self._report, self._doing, self._items, self._total = report, doing, items, total
        self._percent: int | None = None
        self.n = 0
        self.update(0)

    def __exit__(self, *_: object) -> None:
        pass

    def __iter__(self) -> Iterator[Any]:
        for item in self._items:
            yield item
            self.update(1)

    def update(self, done: int) -> None:
        self.n += done
        if self._total and (percent := 100 * self.n // self._total) != self._percent:
            self._percent = percent
            self._report(f"{self._doing}: {percent}%.")
