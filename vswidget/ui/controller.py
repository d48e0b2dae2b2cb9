"""What one widget has in front of its user, and what they can do to it."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any

import pandas as pd

from ..journal.answers import Answer
from ..methods.choosing import Want
from ..session.audit import Audit
from ..session.port import Port
from ..session.query import Query
from ..session.session import Session
from ..table.questions import Question
from .background import Background
from .call import Call


class Controller:
    def __init__(
        self, session: Session, render: Callable[[pd.Series], str] | None, changed: Callable[[], None]
    ) -> None:
        self.session, self.port, self.render = session, Port(session), render
        self.stamp = 0
        """Grows with every action. An action names the stamp that was on screen, so a repeated one is dropped."""
        self.background = Background(self.port.background)
        self.writing: dict[str, Future[Any]] = {}
        self.callbacks: list[Callable[[Query, dict[str, bool | None]], object]] = []
        self.call = Call()
        self.audit: Audit | None = None
        self.auditing = False
        self.dismissed: set[str] = set()
        self.opened: int | None = None
        self._changed, self._acting = changed, False
        self.notices: list[str] = []
        self.answer_count = len(self.port.status.situation.said)
        self.resumed = self.answer_count if self.port.resumed else 0
        self.port.watch(self)

    def session_changed(self) -> None:
        self.answer_count = len(self.port.status.situation.said)
        if not self._acting:
            self._changed()

    @contextmanager
    def acting(self) -> Iterator[None]:
        self._acting = True
        try:
            with self.port.foreground():
                yield
        finally:
            self._acting = False

    @property
    def pointing(self) -> bool:
        return self.port.status.pointing

    @property
    def toggles(self) -> tuple[Question, ...]:
        return self.port.status.toggles

    def begin(self, stamp: int, edition: int) -> None:
        if (stamp, edition) != (self.stamp, self.port.status.edition):
            raise ValueError("The screen had already moved on, so that press was ignored.")
        self.stamp += 1
        self.background.clear()

    def query(self) -> Query | None:
        """A row that the user opened, else the audit's, else the model's."""
        if self.opened is not None:
            return self.port.row(self.opened)
        if self.auditing and self.audit is not None:
            return self.port.inner(self.audit.ask())
        return self.port.ask()

    def answer(self, position: int, given: Answer) -> None:
        self.port.answer(position, given)
        self.opened, self.resumed = None, 0
        answer = self.port.status.situation.said[position]
        for callback in self.callbacks:
            said = {**answer.answers, "label": answer.label}
            try:
                callback(self.session.row(position=self.port.table.in_whole(position)), said)
            except Exception as error:
                raise RuntimeError(f"The answer is saved, but an on_answer callback failed: {error!r}") from error

    def skip(self, position: int) -> None:
        self.port.skip(position)
        self.opened = None

    def undo(self) -> None:
        self.session.undo()
        self.opened = None

    def redo(self) -> None:
        self.session.redo()
        self.opened = None

    def open(self, position: int | None) -> None:
        self.opened = None if position is None else self.port.row(position).position

    def want(self, want: Want) -> None:
        self.session.ask(want)
        self.opened, self.auditing = None, False

    def extend(self) -> None:
        self.session.extend()

    def set_auditing(self, on: bool) -> None:
        if on and (self.audit is None or not self.audit.remaining):
            self.audit = self.session.audit()
        self.opened, self.auditing = None, on

    def questions_changed(self) -> None:
        self.audit, self.auditing = None, False

    @property
    def version(self) -> tuple[Any, ...]:
        return self.stamp, self.port.status.revision
