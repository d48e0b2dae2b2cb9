"""What the plots of several classes share: a sample of the table, and the classes that get a colour."""

from dataclasses import dataclass

import numpy as np

from ....engine.arrays import Floats, Ints
from ....engine.caching import cached_property
from ....plots.doubt import doubt_lines
from ....plots.plot import Plot
from ....plots.style import MARKS, SERIES, Spec, labels, row_marks
from ....table.display import shorten_apart
from ..snapshot import ClassSnapshot

COLOURS = (*SERIES, "#8a5cd0", "#8c9a1e", "#a0623c", "#7d8a99")
"""By class number, on the card too."""
SYMBOLS = (
    "circle",
    "square",
    "diamond",
    "triangle-up",
    "x",
    "cross",
    "triangle-down",
    "hexagram",
    "bowtie",
    "pentagon",
)
RIVALS = 6  # of more classes than there are colours, those likeliest for the row on screen
PROBED_ROWS = 2_500  # about one for each cell that holds any
RARELY = 0.002  # the mean product of two classes' chances, when under one row in a hundred hangs between them
MAX_MARKS = 40  # of one class; more would hide what is under them


@dataclass(frozen=True, eq=False)
class ClassScene:
    snapshot: ClassSnapshot
    position: int | None

    @property
    def current(self) -> Ints:
        return np.array([] if self.position is None else [self.position], int)

    @property
    def probed(self) -> Ints:
        return self.snapshot.table.sample(PROBED_ROWS)

    @cached_property
    def chances(self) -> Floats:
        """Of the probed rows."""
        return self.snapshot.chances(self.probed)

    @property
    def informed(self) -> bool:
        return self.snapshot.fit.is_informed

    @cached_property
    def shown(self) -> list[int]:
        counts = self.snapshot.fit.answers.counts
        if len(counts) <= len(COLOURS):
            return list(range(len(counts)))
        ranks = (
            counts
            if self.position is None
            else self.snapshot.fit.model.probabilities(self.snapshot.points.take(self.current))[0]
        )
        return sorted(np.argsort(-ranks, kind="stable")[:RIVALS].tolist())

    @property
    def finding(self) -> str:
        """The two classes between which the most rows hang."""
        if not self.informed:
            return ""
        shared = np.triu(self.chances.T @ self.chances, 1)
        if shared.sum() < RARELY * len(self.chances):
            return "The model tells all the classes apart."
        pair = [str(self.snapshot.names[number]) for number in divmod(int(shared.argmax()), len(shared))]
        return "“{}” and “{}” are the hardest to tell apart.".format(*shorten_apart(pair, 24))

    @property
    def note(self) -> str:
        if not self.informed:
            return "Regions appear once two classes have an answer."
        which = "with the most answers" if self.position is None else "likeliest for this row"
        return f"These are the {RIVALS} classes {which}." if len(self.shown) < len(self.snapshot.names) else ""

    def name(self, number: int) -> str:
        return self._names[number]

    @cached_property
    def _names(self) -> list[str]:
        return labels(list(map(str, self.snapshot.names)), 18)

    def colour(self, number: int) -> str:
        return COLOURS[self.shown.index(number)]

    def answered(self, number: int) -> Ints:
        answers = self.snapshot.fit.answers
        return answers.positions[answers.labels == number][-MAX_MARKS:]

    def marks(self, number: int | None, rows: Ints, x: list[object], y: list[object]) -> Spec:
        """Answered rows of a class, or with None the row on screen."""
        if number is None:
            return row_marks("this row", rows, x, y)
        look = {"color": self.colour(number), "symbol": SYMBOLS[self.shown.index(number)], "size": 8}
        return row_marks(self.name(number), rows, x, y, MARKS["yes"] | look)


def class_doubt(snapshot: ClassSnapshot, position: int | None) -> Plot:
    scene = ClassScene(snapshot, position)
    lines = {number: (str(snapshot.names[number]), scene.colour(number)) for number in scene.shown}
    return doubt_lines(snapshot.past.curve(), len(snapshot.answered), lines, "class")


def tinted(colour: str, opacity: float) -> str:
    return "rgba({},{},{},{})".format(*bytes.fromhex(colour[1:]), opacity)
