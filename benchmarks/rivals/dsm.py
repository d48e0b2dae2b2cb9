"""The dual-space model of Huang et al. (2018): Simple Margin, which never asks what convexity already answers."""

from dataclasses import replace

import numpy as np
from sklearn.svm import SVC

from vswidget.engine.arrays import Bools, Ints, Rng, sample_rows

from ..baselines import SimpleMargin, features
from ..tasks import Task
from .polytope import Polytope, deduce

FROM_UNKNOWN = 0.5  # the share of rounds that look only at rows that the polytopes leave open; the authors' setting
WITNESSES = 2_000  # rows of each answer that tell which side of a question is convex


class Subspace:
    """One question. It is told whether its yes or its no is convex, which the method takes as given."""

    def __init__(self, task: Task, question: int, rng: Rng) -> None:
        columns = list(task.columns[question])
        self.truth = task.answers[question]
        # Categories have no geometry, and no hull of one-hot rows holds another: only what was answered is known.
        self.by_value = len(task.table[columns].select_dtypes(["number", "datetime", "datetimetz"]).columns) < len(
            columns
        )
        if self.by_value:
            self.x: np.ndarray = task.table.groupby(columns, dropna=False, observed=True).ngroup().to_numpy()
        else:
            self.x = features(replace(task, columns=(task.columns[question],)))
        self.convex = None if self.by_value else self._convex_side(rng)
        self.answered: list[int] = []
        self.known = np.zeros(len(self.x), np.int8)
        """1 for a sure yes, -1 for a sure no, and otherwise 0."""

    def learn(self, row: int, rows: Ints) -> None:
        """Take this row's answer, and bring what is known of `rows` up to date."""
        if self.known[row]:
            return
        self.answered.append(row)
        rows = rows[self.known[rows] == 0]
        if self.by_value:
            self.known[rows[self.x[rows] == self.x[row]]] = 1 if self.truth[row] else -1
        elif self.convex is not None:
            x, inside = self.x[self.answered], self.truth[self.answered] == self.convex
            outside = x[~inside] if inside[-1] else x[-1:]  # the other cones move only when the hull does
            self.known[rows] = (1 if self.convex else -1) * deduce(x[inside], outside, self.x.take(rows, axis=0))

    def _convex_side(self, rng: Rng) -> bool | None:
        sides = {said: np.flatnonzero(self.truth == said) for said in (True, False)}
        x = {said: self.x[rows[sample_rows(len(rows), WITNESSES, rng)]] for said, rows in sides.items()}
        return next(
            (said for said in x if len(x[said]) and not Polytope.around(x[said]).holds(x[not said]).any()), None
        )


class FactorizedDSM(SimpleMargin):
    """A polytope model for each question of a conjunction, and one machine on all the columns for the other rows."""

    def __init__(self, task: Task, seed: int) -> None:
        assert task.combine == "all" or len(task.columns) == 1
        self.deduced: list[int] = []
        """Rows that the machine chose and the polytopes labeled, at no cost to the user."""
        super().__init__(task, seed)
        self.subspaces = [Subspace(task, question, self.rng) for question in range(len(task.columns))]
        self.unknown: Ints = np.arange(len(self.x))
        self.labels = np.zeros(len(self.x), np.int8)
        """1 or -1 where the polytopes know, and otherwise 0."""
        for row in self.labeled:
            self._deduce(row)

    def step(self) -> None:
        while True:
            among_unknown = len(self.unknown) and self.rng.random() < FROM_UNKNOWN
            pool = self.unknown if among_unknown else np.arange(len(self.x))
            rows = pool[sample_rows(len(pool), self.candidates, self.rng)]
            row = int(self.choose(rows[~np.isin(rows, self.labeled + self.deduced)]))
            asked = not self.labels[row] or not len(self.unknown)
            (self.labeled if asked else self.deduced).append(row)
            self.model = self.fit()
            if asked:
                return self._deduce(row)

    def fit(self) -> SVC:
        labels = [*self.y[self.labeled], *(self.labels[row] > 0 for row in self.deduced)]
        return SVC(C=1e5, gamma="auto").fit(self.x[self.labeled + self.deduced], labels)

    def predict(self, rows: Ints) -> Bools:
        predicted, unknown = self.labels[rows] > 0, self.labels[rows] == 0
        if unknown.any():
            predicted[unknown] = super().predict(rows[unknown])
        return predicted

    def _deduce(self, row: int) -> None:
        """One sure no settles a row; a match needs a sure yes from every question."""
        rows = self.unknown
        for subspace in self.subspaces:
            subspace.learn(row, rows)
        self.labels[rows] = np.min([subspace.known[rows] for subspace in self.subspaces], axis=0)
        self.labels[row] = 1 if self.y[row] else -1
        self.unknown = rows[self.labels[rows] == 0]


class DSM(FactorizedDSM):
    """One polytope model on all the columns, which sees only the label."""

    def __init__(self, task: Task, seed: int) -> None:
        super().__init__(task.joined(), seed)
