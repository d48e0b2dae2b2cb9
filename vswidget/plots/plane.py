"""Two numeric columns as a surface to draw on."""

from dataclasses import dataclass

import numpy as np
import scipy

from ..engine.arrays import Bools, Floats, Ints
from ..engine.caching import cached_property
from ..table.encoders.encoder import Encoder
from ..table.table import Table
from .scale import STRIP, Scale
from .style import Spec, packed

GRID = (72, 48)  # about five pixels to a cell; each is scored by the model
CLOUD_GRID = (144, 96)  # twice as fine, since counting rows is cheap
CLOUD_ROWS = 100_000  # several for each cell of the cloud
REACH = 7  # grid steps from the nearest row; farther out nothing depends on a boundary


@dataclass(frozen=True, eq=False)
class Plane:
    table: Table
    x: Scale
    y: Scale

    def grid(self) -> dict[Encoder, Floats]:
        """Each column's value in every cell."""
        cells = np.meshgrid(self.x.centres(GRID[0]), self.y.centres(GRID[1]))
        return {s.column: s.values(places.ravel()) for s, places in zip((self.x, self.y), cells, strict=True)}

    def image(self, percentages: Floats, colours: list[list[object]], size: tuple[int, int] = GRID) -> Spec:
        """A trace with a value from 0 to 100 for every cell."""
        places = {"x": self.x.shown(self.x.centres(size[0])), "y": self.y.shown(self.y.centres(size[1]))}
        shading = {"colorscale": colours, "zmin": 0, "zmax": 100, "showscale": False}
        return {"type": "heatmap", "z": packed(percentages.reshape(size[::-1])), **places, **shading}

    def cloud(self) -> Spec:
        """The table as one image, which is far quicker to draw than its points."""
        counts = self._counts
        darkness = (counts > 0) * (45 + 55 * np.log1p(counts) / np.log(2 + counts.max()))
        strength = 0.75 - 0.5 * np.mean(counts > 0)  # a full cloud would hide the rest
        greys: list[list[object]] = [[0, "rgba(128,128,128,0)"], [1, f"rgba(128,128,128,{strength:.2f})"]]
        return self.image(darkness, greys, CLOUD_GRID) | {"hoverinfo": "skip"}

    def layout(self) -> Spec:
        shapes = self.x.dividers("x") + self.y.dividers("y")
        return {"xaxis": self.x.axis(beside=self.y), "yaxis": self.y.axis(beside=self.x), "shapes": shapes}

    def contours(self, heights: Floats) -> list[Floats]:
        """The lines along which a value for every cell changes sign, near the rows. The longest comes first."""
        from contourpy import contour_generator  # the first row need not wait for it

        surface = np.ma.array(heights.reshape(GRID[::-1]), mask=self._remote)
        lines = contour_generator(self.x.centres(GRID[0]), self.y.centres(GRID[1]), surface, line_type="Separate")
        return sorted((np.asarray(line) for line in lines.lines(0)), key=len, reverse=True)

    @cached_property
    def _remote(self) -> Bools:
        """Cells far from any row, or for missing values."""
        empty = self._counts.reshape(GRID[1], 2, GRID[0], 2).sum(axis=(1, 3)) == 0
        missing = np.isnan(sum(self.grid().values())).reshape(empty.shape)
        return np.asarray((scipy.ndimage.distance_transform_edt(empty) > REACH) | missing)

    @cached_property
    def _counts(self) -> Ints:
        rng = np.random.default_rng(0)
        columns, rows = CLOUD_GRID
        (across, wide), (up, tall) = (scattered(self.table, scale, rng) for scale in (self.x, self.y))
        cells = self.y.bins(up, rows) * columns + self.x.bins(across, columns)
        return np.bincount(cells[wide & tall], minlength=rows * columns).reshape(rows, columns)


def scattered(table: Table, scale: Scale, rng: np.random.Generator) -> tuple[Floats, Bools]:
    """The places of a sample of rows, and which are in view. Whole and missing values are spread over their room."""
    values = table.values(scale.column)[table.sample(CLOUD_ROWS)]
    noise = rng.uniform(-0.5, 0.5, len(values))
    places = scale.places(values + noise * scale.counts) + np.isnan(values) * noise * 0.7 * STRIP * scale.width
    return places, scale.holds(values)
