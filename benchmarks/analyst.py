"""A simulated user at a session."""

from typing import Any

import numpy as np

import vswidget as vs
from vswidget.engine.arrays import Bools, sample_rows
from vswidget.engine.scores import precision_recall_f

from .tasks import Task


def f_score(predicted: Any, truth: Bools) -> float:
    return 100 * precision_recall_f(np.asarray(predicted, bool), truth)[2]


def starting_rows(task: Task, seed: int) -> list[int]:
    """One random match and one random non-match, as in the version-space paper."""
    rng, labels = np.random.default_rng(seed), task.labels
    return [int(rng.choice(np.flatnonzero(rows))) for rows in (labels, ~labels)]


class Analyst:
    """Flips each answer with probability `slips`. With `bare` they give labels but never reasons."""

    def __init__(
        self, task: Task, seed: int, *, seeded: bool = True, slips: float = 0.0, bare: bool = False, **options: Any
    ) -> None:
        self.task, self.labels, self.slips, self.bare = task, task.labels, slips, bare
        self.session = vs.Session(task.table, task.questions, combine=task.combine, seed=seed, **options)
        self.given = 0
        self._rng = np.random.default_rng([seed, 1])
        for position in starting_rows(task, seed) if seeded else ():
            self.session.answer(self.session.row(position=position), self.reply(position, slips=0))

    def reply(self, position: int, slips: float) -> Any:
        truth = self.labels[[position]] if self.bare else self.task.answers[:, position]
        said = (truth ^ (self._rng.random(len(truth)) < slips)).tolist()
        return said[0] if self.bare else dict(zip(self.task.questions, said, strict=True))

    def answer(self, query: vs.Query) -> None:
        self.session.answer(query, self.reply(query.position, self.slips))

    def step(self) -> int:
        """Answer one row, and return its position."""
        query = self.session.ask()
        assert query is not None
        self.answer(query)
        self.given += 1
        return query.position

    def f_after(self, answers: int) -> float:
        while self.given < answers:
            self.step()
        return f_score(self.session.predict(), self.labels)


class Pointer(Analyst):
    """Has no questions, and gives a `share` of their noes one failing question's columns as the reason.

    Some reasons are `wrong`, and some `partial`.
    """

    def __init__(self, task: Task, seed: int, share: float = 1.0, wrong: float = 0.0, partial: float = 0.0) -> None:
        self.task, self.labels, self.habits, self.given = task, task.labels, (share, wrong, partial), 0
        self.session, self._rng = vs.Session(task.table, seed=seed), np.random.default_rng([seed, 2])
        for position in starting_rows(task, seed):
            self.answer(self.session.row(position=position))

    def answer(self, query: vs.Query) -> None:
        label = self.labels[query.position]
        self.session.answer(query, label, because=None if label else self._reason(query.position))

    def _reason(self, position: int) -> list[tuple[str, ...]]:
        gives, wrong, partial = self._rng.random(3) < self.habits
        columns = self.task.columns[self._rng.choice(np.flatnonzero(~self.task.answers[:, position]))]
        if wrong or partial:
            columns = (self._rng.choice(self.task.table.columns.difference(list(columns)) if wrong else columns),)
        return [columns] if gives else []


class SampledScore:
    """F from every true match and at most 150,000 other rows, for where predicting the table would be too slow."""

    def __init__(self, labels: Bools) -> None:
        others = np.flatnonzero(~labels)
        drawn = others[sample_rows(len(others), 150_000, np.random.default_rng(0))]
        self.rows = np.concatenate([np.flatnonzero(labels), drawn])
        self._matches, self._weight = int(labels.sum()), len(others) / len(drawn)

    def __call__(self, predicted: Any) -> float:
        found, spurious = (np.count_nonzero(part) for part in np.split(np.asarray(predicted), [self._matches]))
        return float(200 * found / (found + self._weight * spurious + self._matches))
