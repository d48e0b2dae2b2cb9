"""Turning on `embed=` from the page. A thread fills the cache on disk while the user goes on labeling."""

import threading
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

from ..engine.interruption import Interrupted, should_stop
from ..table.embedding.embedder import on_progress
from .offers import Notice, offer
from .page import Page
from .routes import action

_STOP = offer("Stop", "stop embedding")


class Embedding:
    """One run. The session changes only once every row has its vector."""

    def __init__(self, page: Page, embed: Any) -> None:
        self.embed, self.stopped = embed, threading.Event()
        self.notice: Notice | None = {"text": "Loading the model. The first use downloads it.", "offers": [_STOP]}
        self.thread = threading.Thread(target=self._run, args=(page,), name="vswidget embed", daemon=True)

    def _run(self, page: Page) -> None:
        def report(column: str, done: int, total: int) -> None:
            self.notice = {"text": f"Reading the meaning of {column!r}: {done:,} of {total:,}.", "offers": [_STOP]}
            page.session_changed()

        should_stop.set(self.stopped.is_set)
        on_progress.set(report)
        try:
            job = page.job
            table = job.table.reread(replace(job.table.reading, embed=self.embed))
            for column in job.questions.columns:
                table.column(column.field)
            if table.origin:
                table.origin.embed(self.embed)
            if not self.stopped.is_set():
                should_stop.set(bool)
                page.session.configure(embed=self.embed)
            self.notice = None
        except Interrupted:
            self.notice = None
        except Exception as error:  # nobody else would see it, and it holds until the user gives up or tries again
            self.notice = {
                "text": str(error),
                "offers": [offer("Try again", "embed again"), _STOP | {"text": "Do without"}],
            }
        page.session_changed()


RUNS: WeakKeyDictionary[Page, Embedding] = WeakKeyDictionary()


def progress(page: Page) -> list[Notice]:
    run = RUNS.get(page)
    return [run.notice] if run and run.notice and not run.stopped.is_set() else []


def start(page: Page, embed: Any) -> None:
    stop(page)
    RUNS[page] = run = Embedding(page, embed)
    run.thread.start()


@action("embed again")
def again(page: Page) -> None:
    start(page, RUNS[page].embed)


@action("stop embedding")
def stop(page: Page) -> None:
    """What has been embedded stays in the cache, so a second start carries on from there."""
    if run := RUNS.get(page):
        run.stopped.set()
