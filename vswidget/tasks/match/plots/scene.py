"""One question as the hypotheses plots see it: a slice through the row on screen."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from ....engine.arrays import Floats, Ints
from ....engine.caching import cached_property
from ....engine.data.points import Points
from ....engine.selection.pool import in_doubt
from ....engine.spaces.protocol import VersionSpace
from ....plots.plane import CLOUD_ROWS
from ....plots.scale import Scale
from ....table.encoders.encoder import Encoder
from ....table.encoders.quantities import QuantityEncoder
from ..snapshot import Snapshot

PROBED_ROWS = 3_000  # as many as one grid costs
MAX_MARKS = 300  # of each side; more would hide what is under them


@dataclass(frozen=True, eq=False)
class Scene:
    snapshot: Snapshot
    question: int
    position: int | None
    whole: bool = False
    """Show every row, rather than follow the region in doubt."""
    later: Snapshot | None = None
    """In a replay, the snapshot whose axes this one is drawn on."""

    @cached_property
    def framing(self) -> "Scene":
        """The scene that decides the axes."""
        return self if self.later is None else Scene(self.later, self.question, self.position, self.whole)

    @property
    def columns(self) -> tuple[Encoder, ...]:
        return self.snapshot.questions.items[self.question].columns

    @property
    def space(self) -> VersionSpace:
        return self.snapshot.model.spaces[self.question]

    @property
    def said(self) -> Floats:
        return np.asarray(self.snapshot.fit.answers.values[self.question])

    @property
    def blank(self) -> bool:
        return not self.snapshot.fit.answers.informative[self.question].any()

    @property
    def has_boundary(self) -> bool:
        """Whether there is evidence on both sides. Before that, hypotheses are scribbles."""
        refused = (self.said == 0) | (np.isnan(self.said) & (self.snapshot.labels == 0))
        return bool((self.said == 1).any() and (refused.any() or self.snapshot.fit.presumed))

    @property
    def current(self) -> Ints:
        return np.array([] if self.position is None else [self.position], int)

    @property
    def through(self) -> int:
        """The row whose other values hold throughout the plot."""
        yes = self.answered(1)
        return self.position if self.position is not None else int(yes[-1]) if len(yes) else 0

    @property
    def probed(self) -> Ints:
        return self.snapshot.table.sample(PROBED_ROWS)

    @cached_property
    def probed_chances(self) -> Floats:
        return self.chances(self.probed)

    def answered(self, answer: int) -> Ints:
        """The latest rows that got a yes, for 1, or a no, for 0."""
        return self.snapshot.answered[self.said == answer][-MAX_MARKS:]

    def values(self, column: Encoder, rows: Ints | None = None) -> Floats:
        """Of these rows, or of a sample that stands for the table."""
        return self.snapshot.table.values(column)[self.snapshot.table.sample(CLOUD_ROWS) if rows is None else rows]

    def chances(self, rows: Ints) -> Floats:
        return self.mix(rows, rows, ())

    def mix(self, rows: Ints, donors: Ints, taken: Collection[Encoder]) -> Floats:
        """The chance of yes for each row, if it had its donor's values in some columns."""
        if not len(rows):
            return np.zeros(0)
        return self.space.probability(self._points(rows, {column: self.values(column, donors) for column in taken}))

    def slice(self, varied: Mapping[Encoder, Floats]) -> Points:
        return self._points(np.full(len(next(iter(varied.values()))), self.through), varied)

    def draws(self, points: Points, count: int) -> Floats:
        if not self.has_boundary:
            return np.zeros((0, len(points)))
        return self.space.draw(points, count, np.random.default_rng(len(self.said)))

    def scale(self, column: QuantityEncoder) -> Scale:
        if self.later is not None:
            return self.framing.scale(column)
        if self.whole:
            return Scale.whole(column)
        usual = Scale.of(column, self.values(column))
        if not self.has_boundary:
            return usual
        doubtful = self.values(column, self.probed[in_doubt(self.probed_chances)])
        doubtful = doubtful[np.isfinite(doubtful)]
        # Outliers are always in doubt, and would stretch the view to the whole table.
        core = np.quantile(doubtful, [0.25, 0.5, 0.75]) if len(doubtful) else doubtful
        return usual.closer(np.concatenate([core, self.values(column, self._telling)]))

    def _points(self, rows: Ints, varied: Mapping[Encoder, Floats]) -> Points:
        columns = [varied[column] if column in varied else self.values(column, rows) for column in self.columns]
        return Points(self.snapshot.rows[self.question].axes, columns)

    @property
    def _telling(self) -> Ints:
        """The answers that hold the boundary in place, and all those inside a rare region."""
        needed = np.abs(self.said - self.snapshot.fit.left_out[self.question]) > 0.05
        return self.snapshot.answered[needed | ((self.said == 1) & (self.probed_chances.mean() < 0.05))]
