"""Turning on `embed=` from the page. A thread fills the cache on disk while the user goes on labeling."""

import threading
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

from ..engine.interruption import Interrupted, should_stop
from ..table.embedding.embedder import on_progress
from .controller import Controller
from .messages import Notice, Offer
from .routes import action

OFFER: Offer = {"text": "Use meaning too", "kind": "embed"}
_STOP: Offer = {"text": "Stop", "kind": "stop embedding"}
BAR = 20  # characters


class Embedding:
    """One run. The session changes only once every row has its vector."""

    def __init__(self, controller: Controller, embed: Any) -> None:
        self.notice: Notice | None = {"text": "Loading the model. The first use downloads it.", "offers": [_STOP]}
        self.stopped = threading.Event()
        self.thread = threading.Thread(target=self._run, args=(controller, embed), name="vswidget embed", daemon=True)

    def _run(self, controller: Controller, embed: Any) -> None:
        def report(column: str, done: int, total: int) -> None:
            bar = ("█" * (BAR * done // total)).ljust(BAR, "░")
            self.notice = {"text": f"{bar} Embedding {column!r}: {done:,} of {total:,}.", "offers": [_STOP]}
            controller.session_changed()

        should_stop.set(self.stopped.is_set)
        on_progress.set(report)
        try:
            table = controller.port.table
            table = table.reread(replace(table.reading, embed=embed))
            for column in controller.port.status.questions.columns:
                table.column(column.field)
            if not self.stopped.is_set():
                should_stop.set(bool)
                controller.port.change(embed=embed)
            self.notice = None
        except Interrupted:
            self.notice = None
        except Exception as error:  # nobody else would see it
            self.notice = {"text": str(error), "offers": []}
        controller.session_changed()


RUNS: WeakKeyDictionary[Controller, Embedding] = WeakKeyDictionary()


def progress(controller: Controller) -> list[Notice]:
    run = RUNS.get(controller)
    notice = run.notice if run and not run.stopped.is_set() else None
    return [notice] if notice else []


@action("embed")
def start(controller: Controller, embed: Any = True) -> None:
    stop(controller)
    RUNS[controller] = run = Embedding(controller, embed)
    run.thread.start()


@action("stop embedding")
def stop(controller: Controller) -> None:
    """What has been embedded stays in the cache, so a second start carries on from there."""
    if run := RUNS.get(controller):
        run.stopped.set()
