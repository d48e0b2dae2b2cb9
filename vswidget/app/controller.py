"""What one widget has in front of its user, and what they can do to it."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from itertools import product
from typing import Any, Literal

import pandas as pd

from ..core.audit import Audit
from ..core.choosing import Want
from ..core.port import Port
from ..core.query import Query
from ..core.session import Session
from ..journal.answers import Answer
from ..table.frames import Field
from ..table.questions import REST_WORDING, Question
from .background import Background
from .call import Call
from .cells import ColumnView

Arrival = Literal["set up", "resumed", "started over"]
BLIND = ("audit", "check", "sample", "overlap")  # rows that test the model or a person, which a hint would flatter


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
        self.columns: dict[Field, ColumnView] = {}
        self.audit: Audit | None = self.port.saved_audit()
        self.auditing = False
        self.opened: int | None = None
        self._changed, self._acting = changed, False
        self.answer_count = len(self.port.status.situation.said)
        self.arrival: Arrival | None = "resumed" if self.port.resumed else "set up"
        """How the job came to stand as it does. It is announced until the next answer."""
        self.choosing = not self.port.job_was_named and len(self.port.jobs()) > 1
        """The cell does not say which saved job it means, and the user has not yet."""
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
        return None if self.choosing else self.port.ask()

    def is_blind(self, query: Query) -> bool:
        return query.reason in BLIND

    def answer(self, position: int, given: Answer) -> None:
        self.answer_many({position: given})

    def answer_many(self, answers: Mapping[int, Answer]) -> None:
        self.port.answer_many(answers)
        self.opened, self.arrival, self.choosing = None, None, False
        for position, callback in product(answers, self.callbacks):
            answer = self.port.own(position) or answers[position]
            said = {wording: said for wording, said in answer.answers.items() if wording != REST_WORDING}
            try:
                callback(self.session.row(position=position), said | {"label": answer.label})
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
        self.audit, self.auditing = self.port.saved_audit(), False
        self.choosing, self.arrival = False, "set up"

    def arrive(self, how: Arrival) -> None:
        """The answers are another set, so nothing that was on screen holds."""
        self.questions_changed()
        self.opened, self.arrival = None, how

    @property
    def version(self) -> tuple[Any, ...]:
        return self.stamp, self.port.status.revision
