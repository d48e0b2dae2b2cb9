"""The anywidget."""

import gzip
import sys
import warnings
from collections.abc import Callable
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

import anywidget
import pandas as pd
import traitlets

from ..app.call_source import CallSource
from ..app.page import Page
from ..app.routes import respond
from ..core.query import Query
from ..session import Session
from ..table.notices import ColumnNotice, JournalNotice
from .lifetime import outputs, register_weakly, weakly

_STATIC = Path(__file__).parent / "static"


class Labeler(anywidget.AnyWidget):
    """A widget on a session.

    `render` turns a row into HTML to show above the questions. It is not sanitized, so escape what you put in it.
    """

    # Given paths, anywidget would watch them for each widget, and so keep it alive.
    _esm = (_STATIC / "widget.js").read_text("utf-8")
    _css = (_STATIC / "widget.css").read_text("utf-8")

    answers = traitlets.Int(0, read_only=True)
    """The number of answered rows, as a trait to `observe`."""

    def __init__(self, session: Session, *, render: Callable[[pd.Series], str] | None = None) -> None:
        if not isinstance(session, Session):
            raise TypeError(f"Labeler takes a Session, not {type(session).__name__}. For a table, use vs.label.")
        super().__init__()
        self._page = Page(session, weakly(self._changed), render)
        self.set_trait("answers", len(self._page.job.answered))
        self.on_msg(Labeler._receive)
        register_weakly(self)
        outputs().note(self)

    def __repr__(self) -> str:
        if option := self._page.job.task.option:
            return f"Labeler({option}={self.session.classes})"
        return f"Labeler(questions={list(self.session.questions)})"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        outputs().hold(self)
        return super()._repr_mimebundle_(**options)

    @property
    def session(self) -> Session:
        """The model behind the widget."""
        return self._page.session

    def on_answer(self, callback: Callable[[Query, dict[str, Any]], object]) -> None:
        """Call `callback(query, answers)` once each answer given in the widget is saved. `answers` includes "label"."""
        self._page.callbacks.append(callback)

    def _receive(self, request: dict[str, Any], buffers: object) -> None:
        if request.get("kind") == "plotly":
            self.send({"id": request.get("id"), "result": True}, [_plotly_script()])
        else:
            self.send(respond(self._page, request))
            if self.answers != len(self._page.job.answered):
                self.set_trait("answers", len(self._page.job.answered))

    def _changed(self) -> None:
        self.send({"changed": True})
        self.set_trait("answers", len(self._page.job.answered))


def label(
    table: Any,
    questions: Any = None,
    *,
    path: str | PathLike[str] | None = "auto",
    render: Callable[[pd.Series], str] | None = None,
    **options: Any,
) -> Labeler:
    """A widget that saves every answer, and resumes when run again. It takes the options of `Session`.

    Without `questions` it uses those saved in the journal, or else grows them from the reasons that the user gives.
    """
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", JournalNotice)
        warnings.simplefilter("ignore", ColumnNotice)
        session = Session(table, questions, path=path, **options)
    labeler = Labeler(session, render=render)
    labeler._page.call = CallSource.made_in(sys._getframe(1))
    return labeler


@cache
def _plotly_script() -> bytes:
    """Sent once for each page, so that plots work offline and stay out of saved notebooks."""
    from plotly.offline import get_plotlyjs  # slow to import

    return gzip.compress(get_plotlyjs().encode(), compresslevel=2)
