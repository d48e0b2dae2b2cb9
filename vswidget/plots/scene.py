"""One question as the hypotheses plots see it: a slice through the row on screen."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..engine.arrays import Floats, Ints
from ..engine.data.points import Points
from ..engine.selection.pool import in_doubt
from ..engine.spaces.protocol import VersionSpace
from ..methods.snapshot import Snapshot
from ..table.encoders.encoder import Encoder
from ..table.encoders.numbers import NumberEncoder
from ..table.encoders.quantities import QuantityEncoder
from .scale import Scale
from .style import CURRENT, NO, YES, Spec

HYPOTHESES = 16  # enough to show their spread
CLOUD_ROWS = 100_000  # several for each cell of the cloud
PROBED_ROWS = 3_000  # as many as one grid of hypotheses costs
MAX_MARKS = 300  # more would hide what is under them


@dataclass(frozen=True, eq=False)
class Scene:
    snapshot: Snapshot
    question: int
    position: int | None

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
    def through(self) -> int:
        """The row whose other values hold throughout the plot."""
        yes = self.snapshot.answered[self.said == 1]
        return self.position if self.position is not None else int(yes[-1]) if len(yes) else 0

    def values(self, column: Encoder, rows: Ints | None = None) -> Floats:
        """Of these rows, or of a sample that stands for the table."""
        return self.snapshot.table.values(column)[self.snapshot.table.sample(CLOUD_ROWS) if rows is None else rows]

    def cloud(self, column: Encoder) -> Floats:
        """The sample, with whole numbers spread over their unit so that they do not draw as stripes."""
        values = self.values(column)
        if not (isinstance(column, NumberEncoder) and column.whole):
            return values
        return values + np.random.default_rng(self.columns.index(column)).uniform(-0.5, 0.5, len(values))

    def slice(self, varied: Mapping[Encoder, Floats]) -> Points:
        held = np.full(len(next(iter(varied.values()))), self.through)
        columns = [varied[column] if column in varied else self.values(column, held) for column in self.columns]
        return Points(self.snapshot.rows[self.question].axes, columns)

    def draws(self, points: Points) -> Floats:
        return self.space.draw(points, HYPOTHESES, np.random.default_rng(len(self.said)))

    def scale(self, column: QuantityEncoder, whole: bool) -> Scale:
        if whole or not (self.said == 1).any() or not (self.said == 0).any():
            return Scale.whole(column)
        doubtful = self.values(column, self._doubtful)
        doubtful = doubtful[np.isfinite(doubtful)]
        # Outliers are always in doubt, and would stretch the view to the whole table.
        core = np.quantile(doubtful, [0.25, 0.5, 0.75]) if len(doubtful) else doubtful
        return Scale.around(column, np.concatenate([core, self.values(column, self._telling)]))

    def marks(self, x: Scale, y: Scale | tuple[float, float, float]) -> list[Spec]:
        """The answers and the row on screen. Without a second column, `y` has the heights of no, yes and that row."""
        scales = [x, y] if isinstance(y, Scale) else [x]

        def in_view(rows: Ints) -> Ints:
            return rows[np.all([scale.holds(self.values(scale.column, rows)) for scale in scales], axis=0)]

        def trace(name: str, rows: Ints, level: int, **marker: object) -> Spec:
            places = [scale.shown(self.values(scale.column, rows).clip(scale.low, scale.high)) for scale in scales]
            heights = places[1] if isinstance(y, Scale) else [y[level]] * len(rows)
            points = {"x": places[0], "y": heights, "customdata": rows.tolist(), "cliponaxis": False}
            return {"type": "scatter", "mode": "markers", "name": name, "marker": marker, **points}

        yes, no = (in_view(self.snapshot.answered[self.said == answer])[-MAX_MARKS:] for answer in (1, 0))
        current = np.array([] if self.position is None else [self.position], int)
        star = {"color": CURRENT, "size": 15, "line": {"width": 1, "color": "#333"}}
        inside = len(in_view(current)) == len(current)
        return [
            trace("yes", yes, 1, color=YES, size=9, line={"width": 1, "color": "white"}),
            trace("no", no, 0, color=NO, size=8, symbol="x"),
            trace(
                "this row" if inside else "off the plot", current, 2, symbol="star" if inside else "star-open", **star
            ),
        ]

    @cached_property
    def _chances(self) -> Floats:
        return self.space.probability(self.snapshot.rows[self.question].take(self.snapshot.table.sample(PROBED_ROWS)))

    @property
    def _doubtful(self) -> Ints:
        return self.snapshot.table.sample(PROBED_ROWS)[in_doubt(self._chances)]

    @property
    def _telling(self) -> Ints:
        """The answers that hold the boundary in place, and all those inside a rare region."""
        needed = np.abs(self.said - self.snapshot.fit.left_out[self.question]) > 0.05
        return self.snapshot.answered[needed | ((self.said == 1) & (self._chances.mean() < 0.05))]
