"""What one person has in front of them.

The page changes a session only through the public methods that a program uses. To show it, it also reads the job and
the fitted model, which never change; this is the one file that reaches for them.
"""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import partial
from secrets import randbelow
from typing import Any

import pandas as pd

from ..core.audit import BaseAudit
from ..core.jobs import steps
from ..core.jobs.job import Job
from ..core.query import Query
from ..core.view import Said, TaskView
from ..engine.strata import Estimate
from ..journal.lines import encode_all
from ..session import Session
from ..table.notices import Notice
from ..table.sources.derived import Derived
from ..table.this_machine import recall
from .background import Background
from .call_source import CallSource
from .long_work import LongWork

MOVED_ON = "The screen had already moved on, so that press was ignored."


class Page:
    def __init__(
        self,
        session: Session,
        changed: Callable[[], None],
        render: Callable[[pd.Series], str] | None = None,
        is_owner: bool = True,
    ) -> None:
        self.session, self.render, self.is_owner = session, render, is_owner
        self.stamp = randbelow(2**40)
        """Grows with every action. An action names the stamp that was on screen, so a repeated one is dropped."""
        self.background = Background(session._priority.background)
        self.writing: dict[str, Future[Any]] = {}
        self.callbacks: list[Callable[[Query, dict[str, Any]], object]] = []
        self.call = CallSource()
        self.columns: dict[Any, Any] = {}
        """What the card has worked out about each column."""
        self.opened: int | None = None
        """A row that the user chose, which goes before any other."""
        self.auditing: BaseAudit | None = None
        self.checking: str | None = None
        """The hint whose likely errors are being asked."""
        self.last_answered: int | None = None
        self.is_new = True
        """Nothing has been answered since the job was opened."""
        self.long_work: dict[str, LongWork] = {}
        """The latest of each kind."""
        self._index = self.job.table.frame.index
        """Of the table that the positions on screen count in."""
        self._changed = changed
        self._lock = threading.RLock()
        self._actor: list[int] = []
        self._owner: Page | None = None
        if is_owner and not self.job.who and (name := recall("name", session.path)):
            session.configure(who=name)
        session._opened.workspace.watchers.add(self)

    def for_guest(self, who: str, changed: Callable[[], None]) -> "Page":
        """On the same table, journal and model."""
        guest = Page(self.session._for(who), changed, self.render, is_owner=False)
        guest._owner = self
        return guest

    @property
    def job(self) -> Job:
        return self.session._job

    @property
    def view(self) -> TaskView[Any]:
        return self.job.task.view

    @property
    def version(self) -> tuple[Any, ...]:
        return self.stamp, self.job.revision

    def fitted(self, steps: int | None = None) -> tuple[Job, Any]:
        return self.session._learner.fitted(steps)

    def result(self) -> tuple[Job, Any]:
        """With the user's own rule in the model's place, if they gave one."""
        return self.session._learner.result()

    def threshold(self, chosen: float | None) -> float | None:
        """The slider may still be set from a result that had one."""
        return chosen if self.result()[0].task.has_threshold else None

    def recent(self) -> tuple[Job, Any]:
        """At a server with guests, the model may lack the last few answers."""
        return self.session._learner.recent()

    def row(self, position: int) -> Query:
        """Without the model's guesses, so that nothing waits for a fit."""
        table = self.job.table
        if _has_moved(self._index, table.frame.index):  # another thread may have done so since the action began
            raise ValueError(MOVED_ON)
        if not 0 <= position < len(table):
            raise ValueError(f"The table has no row at position {position}.")
        return Query(position, "chosen", table, None)

    def notices(self) -> list[Notice]:
        return self.session._notices.current()

    def next_undo(self) -> str | None:
        job = self.job
        return steps.describe(steps.undoable(self.session._opened, job), job)

    def look_ahead(self, position: int, said: Said) -> None:
        job, opened = self.job, self.session._opened
        answer = steps.parse(opened, job, job.task.view.given(job, said), self.reasons(said))
        self.session._learner.look_ahead(position, answer)

    def reasons(self, said: Said) -> list[tuple[Any, ...]]:
        """As `because=`."""
        return [tuple(map(self.session._opened.loaded.field, names)) for names in said.get("because", [])]

    def audit_report(self, audit: BaseAudit) -> tuple[dict[str, Estimate], list[int]]:
        """Its figures, and the numbers of rows that are worth adding."""
        return audit._estimates(), [] if audit.remaining else audit._worth_adding()

    def journal_text(self) -> bytes:
        with self.session._opened.workspace.lock:
            return encode_all(self.session._opened.journal.lines.values())

    def saving(self) -> dict[str, Any]:
        """`path=` and `name=`, as they were given."""
        return self.session._saving

    def follow_owner(self) -> None:
        """Guests work on whichever job the owner has open."""
        if self._owner and (id := self._owner.job.id) != self.job.id and id in self.job.state.jobs:
            self.session.open_job(id)
            self.arrive()

    def follow_table(self) -> None:
        """Once rows have moved, as after a wider search for pairs, a position that was on screen is another row's."""
        before, self._index = self._index, self.job.table.frame.index
        if _has_moved(before, self._index):
            self.stamp += 1
            self.opened = self.last_answered = None

    def start_embedding(self, embed: Any) -> None:
        """Vectors are kept on disk, so after a stop it carries on from where it was."""

        def fill_the_cache() -> None:
            job = self.job
            table = job.table.reread(replace(job.table.reading, embed=embed))
            for column in job.questions.columns:
                table.column(column.field)
            if table.origin:
                table.origin.embed(embed)

        text = "Loading the model. The first use downloads it."
        self._start("embedding", text, fill_the_cache, partial(self.session.configure, embed=embed))

    def follow_postponed(self) -> None:
        """What the source has left to be done, for as long as it wants that. It shows on the owner's page."""
        owner = self._owner or self
        with self.session._opened.workspace.lock:
            source = self.session._source
            wanted = source.postponed if isinstance(source, Derived) else None
            begun = owner.long_work.get("search")
            if wanted and not (begun and begun.prepare is wanted):
                owner._start("search", "Finding pairs.", wanted, owner.session._opened.derive_again)
            elif begun and not wanted:
                begun.stop()

    def _start(self, kind: str, text: str, prepare: Callable[[], None], finish: Callable[[], None]) -> None:
        if kind in self.long_work:
            self.long_work[kind].stop()
        self.long_work[kind] = LongWork(text, prepare, finish, self.session_changed)

    def query(self) -> Query | None:
        """A row that the user opened, else the audit's or a hint's likeliest error, else the model's."""
        if self.opened is not None:
            return self.session.row(position=self.opened)
        if self.auditing is not None:
            return self.auditing.ask()
        if self.checking in self.job.settings.hints:
            suspects = self.session.suspects(hint=self.checking)["position"]
            for position in suspects[~suspects.isin(self.job.training.skipped)][:1]:
                return self.session.row(position=position)
        self.checking = None
        return self.session.ask()

    def turn_to(self, auditing: BaseAudit | None = None, checking: str | None = None) -> None:
        """The next rows come from an audit, from a hint's likely errors, or with neither from the model."""
        self.opened, self.auditing, self.checking = None, auditing, checking

    def arrive(self) -> None:
        """The answers are another set, so nothing that was on screen holds."""
        self.turn_to()
        self.last_answered, self.is_new = None, True

    def waiting(self) -> AbstractContextManager[None]:
        """Hold this while the user waits: background work gives way."""
        return self.session._priority.foreground()

    @contextmanager
    def acting(self) -> Iterator[None]:
        """Handlers may run on several threads, and one action must end before the next begins."""
        with self.waiting(), self._lock:
            self._actor.append(threading.get_ident())
            try:
                yield
            finally:
                self._actor.pop()

    def begin(self, stamp: int | None) -> None:
        self.follow_table()
        if stamp != self.stamp:
            raise ValueError(MOVED_ON)
        self.stamp += 1
        self.background.clear()

    def session_changed(self) -> None:
        if threading.get_ident() not in self._actor:  # an action's reply carries the new screen
            self._changed()


def _has_moved(before: pd.Index, now: pd.Index) -> bool:
    """Rows that were added at the end move none."""
    return now is not before and not now[: len(before)].equals(before)
