"""How long a widget, and with it a table, stays in memory: while its cell shows it, or the user's code refers to it.

Left alone, ipywidgets keeps every widget until it is closed, and IPython keeps every cell's result.
"""

import gc
import weakref
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import Any

from IPython.core.getipython import get_ipython
from ipywidgets.widgets.widget import Widget, _instances


def register_weakly(widget: Widget) -> None:
    """The widget still gets its messages, and closes itself when it is collected."""
    _instances[widget.model_id] = weakref.proxy(widget)
    widget.comm.on_msg(weakly(widget._handle_msg))


def weakly(method: Callable[..., object]) -> Callable[..., None]:
    """Calls the method for as long as its object lives."""
    reference = weakref.WeakMethod(method)

    def call(*arguments: object) -> None:
        if alive := reference():
            alive(*arguments)

    return call


class Outputs:
    """The widgets that each cell shows. They are let go when it runs again."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._shown: dict[str | None, list[Any]] = defaultdict(list)
        self._new: list[Any] = []
        self._alive: weakref.WeakSet[Widget] = weakref.WeakSet()
        self._has_garbage = False
        if shell is not None:
            shell.events.register("pre_run_cell", self._before_cell)
            shell.events.register("post_run_cell", self._after_cell)

    def note(self, widget: Widget) -> None:
        """A new widget may take an earlier one's variable."""
        self._has_garbage |= bool(self._alive)
        self._alive.add(widget)

    def hold(self, widget: Widget) -> None:
        self._new.append(widget)

    def _before_cell(self, _: object) -> None:
        self._shown[None] += self._new  # shown by a callback, so no cell replaces them
        self._new = []

    def _after_cell(self, result: Any) -> None:
        if result is None:
            return
        cell = result.info.cell_id or result.info.raw_cell
        self._let_go(self._shown.pop(cell, []))
        if self._new:
            self._shown[cell], self._new = self._new, []
        if self._has_garbage:
            self._has_garbage = False
            gc.collect()  # it counts objects, not bytes, so a large table would wait long for it

    def _let_go(self, widgets: list[Any]) -> None:
        results = self._shell.user_ns["_oh"]
        hook = self._shell.displayhook
        for widget in widgets:
            self._has_garbage = True
            if widget in self._new or (widget.answers and widget.session.path is None):
                continue  # Out may hold the only copy of those answers
            for number in [number for number, result in results.items() if result is widget]:
                del results[number]
                self._shell.drop_by_id({f"_{number}": widget})
            for name in ("_", "__", "___"):
                if getattr(hook, name) is widget:
                    setattr(hook, name, None)
                    self._shell.drop_by_id({name: widget})


def outputs() -> Outputs:
    return _outputs_of(get_ipython())


_outputs_of = cache(Outputs)
