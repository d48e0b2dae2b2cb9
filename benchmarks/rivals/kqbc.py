"""Kernel query by committee (Gilad-Bachrach, Navot and Tishby, 2006)."""

from dataclasses import replace

import numpy as np

from vswidget.engine.arrays import Bools, Floats, Ints, Rng
from vswidget.engine.data.axes import NumberAxis
from vswidget.engine.data.kernels import Radial
from vswidget.engine.data.points import Points
from vswidget.engine.optvs.cone import KernelSpace, Sampler
from vswidget.engine.spaces.protocol import Evidence

from ..baselines import SimpleMargin, features
from ..tasks import Task

STREAM = 4_096  # rows judged at once, until one is disputed


def disputed(shares: Floats, hypotheses: int, rng: Rng) -> Bools:
    """Whether two of the hypotheses, drawn anew for each row, disagree on it. `shares` of them say yes."""
    yes = np.rint(shares * hypotheses).astype(int)
    return np.asarray(rng.hypergeometric(yes, hypotheses - yes, 2) == 1)


class KQBC(SimpleMargin):
    """Rows pass in random order, and the first on which two random hypotheses disagree is asked.

    The version space and its majority vote are OptVS's, so the two differ only in the choice of row. Pairs come from
    one sample of 16 hypotheses, where the original runs a chain for every row.
    """

    def __init__(self, task: Task, seed: int) -> None:
        self.axes = [replace(NumberAxis.measure(column), mean=0.0, deviation=1.0) for column in features(task).T]
        self.model = KernelSpace(Radial(1 / len(self.axes), "standard"), Sampler(), seed)
        super().__init__(task, seed)

    def fit(self) -> KernelSpace:
        yes = self.y[self.labeled].astype(float)
        return self.model.narrow(Evidence(self._points(np.array(self.labeled)), yes, 1 - yes))

    def choose(self, rows: Ints) -> int:
        for part in self._stream(rows):
            found = disputed(self.model.probability(self._points(part)), self.model.sampler.hypotheses, self.rng)
            if found.any():
                return int(part[found.argmax()])
        return int(rows[0])

    def predict(self, rows: Ints) -> Bools:
        return np.concatenate([self.model.probability(self._points(part)) > 0.5 for part in self._stream(rows)])

    def _points(self, rows: Ints) -> Points:
        return Points(self.axes, list(self.x[rows].T))

    @staticmethod
    def _stream(rows: Ints) -> list[Ints]:
        return np.split(rows, range(STREAM, len(rows), STREAM))
