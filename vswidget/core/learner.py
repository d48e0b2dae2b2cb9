"""The fitted model and the next row, kept in step with a job."""

import threading
from contextlib import suppress
from dataclasses import replace
from typing import cast

import numpy as np

from ..journal.answers import Answer
from ..tasks.match.snapshot import Snapshot
from .choosing import Choice, Want, Why
from .colleagues import held_by_others, overlap
from .fits import Fits
from .history import curve_names, recorded_curve
from .job import Job

AGAIN = ("second look", "overlap")
"""Why a row that has an answer may be asked."""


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
                count, curve = len(job.saved.active[:steps]), recorded_curve(job, steps)
            snapshot = self._fits.method.snapshot(situation, self._fits.fit(situation), count, curve)
            if isinstance(snapshot, Snapshot):
                snapshot = replace(snapshot, milestones=self._fits.milestones(situation))
            self._snapshot = snapshot if steps is None else self._snapshot
            return snapshot

    def choose(self, want: Want | None = None) -> tuple[Choice, Snapshot]:
        """The row to show. It stays the same until the answers change or something else is wanted."""
        with self.lock:
            snapshot = self.snapshot()
            if want or self._choice is None:
                with self._job.lock:
                    choice = None if want else self._remembered()
                while choice is None or not (choice.position is None or self._claim(choice, snapshot)):
                    choice = self._fresh(snapshot, want)
                self._choice, self._ahead = choice, {}
            return self._choice, snapshot

    def batch(self, count: int) -> list[int]:
        """Each is chosen as if those before it had been skipped, which steers the choice away from their like."""
        with self.lock:
            fit, pool, rows = self.snapshot().fit, self._last.pool, list[int]()
            with self._job.lock:
                situation = self._situation.avoiding(held_by_others(self._job))
                twins = self._job.stage.twins
            budget = max(situation.budget, len(situation.seen) + count)
            situation = replace(situation, settled=np.ones_like(situation.settled), budget=budget)
            while len(rows) < count:
                choice = self._fits.method.choose(situation, fit, pool, None)
                if choice.position is None:
                    break
                rows.append(choice.position)
                situation, pool = situation.avoiding(rows[-1:]), choice.pool
                situation = replace(situation, twins={**situation.twins, **twins.of(np.array(rows[-1:]))})
            return rows

    def look_ahead(self, position: int, answer: Answer) -> None:
        """Work out now what would follow this answer."""
        with self.lock:
            with self._job.open():
                self._follow()
                situation, held = self._job.situation_if(position, answer), held_by_others(self._job)
            if situation and (situation := situation.avoiding(held)).key not in self._ahead:
                fit = self._fits.fit(situation)
                self._ahead[situation.key] = self._fits.method.choose(situation, fit, self._last.pool, None)

    def _follow(self) -> None:
        if self._job.method is not self._fits.method:
            self._fits, self._last, self._ahead = Fits(self._job.method), Choice(None, "opening"), {}
        if self._job.situation is not self._situation:
            self._situation, self._snapshot, self._choice = self._job.situation, None, None

    def _fresh(self, snapshot: Snapshot, want: Want | None) -> Choice:
        with self._job.lock:
            held, shared = held_by_others(self._job), None if want else overlap(self._job)
        if shared is not None:
            return Choice(shared, "overlap")
        situation = self._situation.avoiding(held)
        choice = None if want else self._ahead.get(situation.key)
        choice = choice or self._fits.method.choose(situation, snapshot.fit, self._last.pool, want)
        if choice.position is None and (left := np.setdiff1d(held, self._situation.barred)).size:
            return Choice(int(left[0]), "overlap")  # whoever has it on screen may have gone home
        self._last = self._last if choice.pool is None else choice
        return choice

    def _claim(self, choice: Choice, snapshot: Snapshot) -> bool:
        """Note the row in the journal. False if a colleague has just been shown it."""
        job, taken = self._job, False
        with job.open(), suppress(OSError):  # a journal that cannot be written can still be looked at
            shown = job.saved.shown.get((job.by, job.saved.last_step(job.by)))
            noted = shown and shown is job.saved.on_screen.get(job.by) and job.position(shown.row) == choice.position
            if noted or job.situation is not self._situation or job.journal.is_outdated:
                return True
            with job.writing(durable=False) as (lines, ids):
                taken = choice.why not in (*AGAIN, "review", "chosen") and choice.position in held_by_others(job)
                if not taken:
                    at = cast(int, choice.position)
                    bits = {name: round(bits, 3) for name, bits in zip(curve_names(job), snapshot.bits, strict=True)}
                    point = {"bits": bits, "doubt": round(self._last.doubt, 1), "notes": dict(choice.notes)}
                    chance = choice.chance and round(choice.chance, 4)
                    lines.append(job.line("shown", row=ids([at])[at], why=choice.why, chance=chance, **point))
        return not taken

    def _remembered(self) -> Choice | None:
        """The row that an undo brought back, one that is under review, or the one that was on screen."""
        job, situation = self._job, self._situation
        shown, on_screen = job.saved.shown.get((job.by, job.saved.last_step(job.by))), None
        if (
            shown
            and (at := job.position(shown.row)) is not None
            and job.table.admits[at]
            and (shown.why in AGAIN or at not in situation.barred)
        ):
            on_screen = Choice(at, cast(Why, shown.why), chance=shown.chance, notes=shown.notes)
        if (returned := job.position(job.saved.returned.get(job.by))) is not None:
            if on_screen and on_screen.position == returned:
                return on_screen
            if returned not in situation.seen:
                return Choice(returned, "chosen")
        return Choice(int(situation.review[0]), "review") if len(situation.review) else on_screen
