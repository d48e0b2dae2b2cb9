"""Other ways to choose rows. They see only the combined label, on standardized and one-hot columns."""

from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.kernel_approximation import Nystroem
from sklearn.svm import SVC

from vswidget.engine.arrays import Bools, Floats, Ints, sample_rows
from vswidget.engine.optvs.hit_and_run import hit_and_run
from vswidget.engine.optvs.rounding import round_by_barrier

from .analyst import starting_rows
from .tasks import Task


@lru_cache(maxsize=1)
def features(task: Task) -> Floats:
    frame = task.table[task.all_columns]
    frame = frame.astype(dict.fromkeys(frame.select_dtypes(["datetime", "datetimetz"]), "int64"))
    numbers = frame.select_dtypes("number").astype(float)
    gaps = numbers.isna().loc[:, numbers.isna().any()]
    parts = [((numbers - numbers.mean()) / numbers.std()).fillna(0), gaps]
    parts += [pd.get_dummies(frame[name]) for name in frame.columns.difference(numbers.columns)]
    return np.column_stack([part.to_numpy(float) for part in parts])


class RandomRows:
    """Random rows, and an RBF support-vector machine."""

    candidates = 1

    def __init__(self, task: Task, seed: int) -> None:
        self.x, self.y, self.rng = features(task), task.labels, np.random.default_rng(seed)
        self.labeled = starting_rows(task, seed)
        self.model = self.fit()

    def step(self) -> None:
        rows = sample_rows(len(self.x), self.candidates + len(self.labeled), self.rng)
        self.labeled.append(int(self.choose(self.rng.permutation(rows[~np.isin(rows, self.labeled)]))))
        self.model = self.fit()

    def fit(self) -> Any:
        return SVC(C=1e5, gamma="auto").fit(self.x[self.labeled], self.y[self.labeled])

    def choose(self, rows: Ints) -> Any:
        return rows[0]

    def predict(self, rows: Ints) -> Bools:
        return np.asarray(self.model.predict(self.x[rows]), bool)


class SimpleMargin(RandomRows):
    """Tong and Koller: the row nearest the boundary."""

    candidates = 50_000

    def choose(self, rows: Ints) -> Any:
        return rows[np.abs(self.model.decision_function(self.x[rows])).argmin()]


class QueryByDisagreement(SimpleMargin):
    """Settles: a row on which two machines disagree, one nudged toward yes by 200 background rows and one toward no."""

    def choose(self, rows: Ints) -> Any:
        background, known = rows[:200], self.y[self.labeled]
        x, weights = self.x[[*self.labeled, *background]], np.repeat([1, 1e-5], [len(known), len(background)])
        general, specific = (
            SVC(C=1e5, gamma="auto").fit(x, np.append(known, np.full(len(background), nudge)), weights)
            for nudge in (True, False)
        )
        for part in np.array_split(rows, 25):
            if len(found := part[general.predict(self.x[part]) != specific.predict(self.x[part])]):
                return found[0]
        return rows[0]


class Aluma(SimpleMargin):
    """Gonen, Sabato and Shalev-Shwartz: bisect the half-spaces of a 300-column embedding of the kernel.

    Each of 16 hypotheses comes from its own chain of 2,000 steps. Nyström's method stands in for the original's
    factorization of the whole kernel matrix.
    """

    def __init__(self, task: Task, seed: int) -> None:
        embedded = Nystroem(n_components=300, random_state=seed).fit_transform(features(task))
        self.embedded = np.column_stack([embedded, np.ones(len(embedded))])
        super().__init__(task, seed)

    def fit(self) -> Floats:
        signs = np.where(self.y[self.labeled], 1.0, -1.0)
        walls = signs[:, None] * self.embedded[self.labeled]
        inside = np.linalg.lstsq(walls, np.ones(len(walls)), rcond=1e-15)[0]
        rounding = round_by_barrier(walls, inside / (2 * np.linalg.norm(inside)))
        return np.vstack([hit_and_run(walls, rounding, 1, 2_000, 1, self.rng) for _ in range(16)])

    def choose(self, rows: Ints) -> Any:
        return rows[np.abs(self._votes(rows) - 0.5).argmin()]

    def predict(self, rows: Ints) -> Bools:
        return self._votes(rows) > 0.5

    def _votes(self, rows: Ints) -> Floats:
        return np.asarray((self.embedded[rows] @ self.model.T > 0).mean(axis=1))
