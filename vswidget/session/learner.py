"""The fitted model and the next row, kept in step with a job."""

import threading
from typing import Any

from ..journal.state import Answer, Shown
from ..methods.choosing import Choice, Want
from ..methods.snapshot import Snapshot
from .fits import Fits
from .history import curve_names, recorded_curve
from .job import Job


class Learner:
    def __init__(self, job: Job) -> None:
        self.lock, self._job = threading.RLock(), job
        self._fits, self._situation = Fits(job.method), job.situation
        self._snapshot: Snapshot | None = None
        self._choice: Choice | None = None
        self._last = Choice(None, "opening")
        """The latest choice that has a pool for the next."""
        self._ahead: dict[bytes, Choice] = {}
        """Choices made ahead of time, by the situation that would call for them."""

    def snapshot(self, steps: int | None = None) -> Snapshot:
        """The model now, or as it was after that many of the active steps."""
        job = self._job
        with self.lock:
            with job.open():
                self._follow()
                if self._snapshot is not None and steps is None:
                    return self._snapshot
                situation = self._situation if steps is None else job.situation_after(steps)
                count, curve = len(job.journal.state.active[:steps]), recorded_curve(job, steps)
            if steps is not None:
                return self._fits.method.snapshot(situation, self._fits.imagine(situation), count, curve)
            self._snapshot = self._fits.method.snapshot(situation, self._fits.fit(situation), count, curve)
            return self._snapshot

    def choose(self, want: Want | None = None) -> tuple[Choice, Snapshot]:
        """The row to show. It stays the same until the answers change or something else is wanted."""
        with self.lock:
            snapshot, situation = self.snapshot(), self._situation
            if self._choice is None or want:
                choice = None if want else self._remembered() or self._ahead.get(situation.key)
                choice = choice or self._fits.method.choose(situation, snapshot.fit, self._last.pool, want)
                self._choice, self._ahead = choice, {}
                if choice.pool is not None:
                    self._last = choice
                    self._note(choice, snapshot)
            return self._choice, snapshot

    def look_ahead(self, position: int, answer: Answer) -> None:
        """Work out now what would follow this answer."""
        with self.lock:
            with self._job.open():
                self._follow()
                situation = self._job.situation_if(position, answer)
            if situation.key not in self._ahead:
                fit = self._fits.imagine(situation)
                self._ahead[situation.key] = self._fits.method.choose(situation, fit, self._last.pool, None)

    def _follow(self) -> None:
        if self._job.method is not self._fits.method:
            self._fits, self._last, self._ahead = Fits(self._job.method), Choice(None, "opening"), {}
        if self._job.situation is not self._situation:
            self._situation, self._snapshot, self._choice = self._job.situation, None, None

    def _note(self, choice: Choice, snapshot: Snapshot) -> None:
        with self._job.open():
            if self._job.situation is self._situation:  # else an answer came in meanwhile
                bits = {name: round(bits, 3) for name, bits in zip(curve_names(self._job), snapshot.bits, strict=True)}
                self._job.journal.show(Shown(choice.position, choice.why, bits, round(choice.doubt, 1)))

    def _remembered(self) -> Choice | None:
        """The row that an undo brought back, or that the journal says was on screen."""
        with self._job.lock:
            state, positions = self._job.journal.state, self._job.journal.positions
            shown = state.shown.get(state.head, Shown(None, "", {}, 0))
            for row in (state.returned, shown.row):
                why: Any = shown.reason if row == shown.row else "chosen"
                if row in positions and (positions[row] in self._situation.seen) == (why == "second look"):
                    return Choice(positions[row], why)
        return None
