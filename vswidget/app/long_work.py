"""Work that may take minutes, such as embedding. It runs on a thread of its own while the user goes on labeling."""

import threading
from collections.abc import Callable
from contextvars import copy_context

from ..engine.interruption import Interrupted, checkpoint, should_stop
from ..table.progress import on_progress


class LongWork:
    def __init__(self, text: str, prepare: Callable[[], None], finish: Callable[[], None], changed: Callable[[], None]):
        """`prepare` can be stopped, and changes nothing that the user sees. `finish` puts its result to use."""
        self._first_text, self.prepare, self._finish, self._changed = text, prepare, finish, changed
        self.start()

    def start(self) -> None:
        self.text = self._first_text
        """How far it has come, or why it failed. Empty once it is over."""
        self.has_failed = False
        self._stopped = threading.Event()
        self.thread = threading.Thread(target=copy_context().run, args=[self._run], name="vswidget work", daemon=True)
        self.thread.start()

    def stop(self) -> None:
        self._stopped.set()

    @property
    def is_shown(self) -> bool:
        return bool(self.text) and not self._stopped.is_set()

    def _run(self) -> None:
        should_stop.set(self._stopped.is_set)
        on_progress.set(self._tell)
        try:
            self.prepare()
            checkpoint()
            should_stop.set(bool)
            self._finish()
            self._tell("")
        except Interrupted:
            self._tell("")
        except Exception as error:  # nobody else would see it
            self.has_failed = True
            self._tell(str(error) or type(error).__name__)

    def _tell(self, text: str) -> None:
        self.text = text
        self._changed()
