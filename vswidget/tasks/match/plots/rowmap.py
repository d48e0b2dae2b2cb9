"""A map of the rows by their content, coloured by the model's doubt."""

from weakref import WeakKeyDictionary

import numpy as np

from ....engine.arrays import Floats, Ints
from ....engine.data.vectors import Vectors
from ....plots.plot import Plot, sentences
from ....plots.style import CLOUD, ZONES, Spec, axis, figure, row_marks, zones
from ....table.encoders.encoder import Encoder
from .scene import Scene

ROWS = 1_200  # dots: more overlap at the plot's size
COLOURS = ("rgba(213,94,0,0.3)", "rgba(148,92,200,0.8)", "rgba(21,128,196,0.6)")
"""By zone. Doubt stands out, since that is where the next answers will go."""

_DIRECTIONS: WeakKeyDictionary[Encoder, Floats] = WeakKeyDictionary()


def row_map(scene: Scene, column: Encoder[Vectors]) -> Plot:
    """The first two principal components, which no answer moves."""
    values = scene.snapshot.table.values(column)
    sample = scene.snapshot.table.sample(ROWS)
    if column not in _DIRECTIONS:
        _DIRECTIONS[column] = _principal(values[sample].dense)

    def dots(name: str, rows: Ints, marker: Spec | None = None) -> Spec:
        x, y = (values[rows].dense @ _DIRECTIONS[column]).astype(float).round(3).T.tolist()
        return row_marks(name, rows, x, y, marker)

    if scene.has_boundary:
        zone = zones(scene.chances(sample))
        traces = [dots(ZONES[z], sample[zone == z], {"color": COLOURS[z], "size": 4}) for z in (0, 1, 2)]
    else:
        traces = [dots("rows", sample, {"color": CLOUD, "size": 4})]
    traces += [dots("no", scene.answered(0)), dots("yes", scene.answered(1)), dots("this row", scene.current)]
    caption = sentences(
        "Similar rows lie close together.", "The model is unsure of the purple ones." * scene.has_boundary
    )
    spec = figure(traces, xaxis=axis(visible=False), yaxis=axis(visible=False))
    return Plot(spec, caption, (column,), title="Map", help="Point at a row to see it, and click to answer it.")


def _principal(rows: Floats) -> Floats:
    """Width by two. A second direction that does not exist is zeros."""
    centred = rows - rows.mean(axis=0)
    directions = np.linalg.svd(centred, full_matrices=False)[2][:2]
    return np.pad(directions, ((0, 2 - len(directions)), (0, 0))).T
