"""Where each class lies, along the numeric columns that tell the classes apart best."""

from collections.abc import Sequence

import numpy as np
import scipy

from ....core.view import PlotOptions
from ....engine.arrays import Floats, Ints
from ....engine.data.points import Points
from ....plots.plane import GRID, Plane
from ....plots.plot import Plot, sentences
from ....plots.scale import Scale, check_axes, is_numeric
from ....plots.style import QUIET, Spec, axis, figure, scatter
from ....table.encoders.quantities import QuantityEncoder
from ..snapshot import ClassSnapshot
from .corners import corners
from .scene import ClassScene, tinted

BLUR = 1.6  # cells; enough to close the gaps between probed rows
SPARSE = 0.012  # of a row in a cell, after blurring: about two cells from a lone row
CLEAR = 0.7  # the share of a cell's rows from which it is drawn in full colour
BINS = 40  # along one column
LEAST_SHARE = 0.5  # of the model's weight on numbers and categories; below it, they say little of the classes


def class_regions(snapshot: ClassSnapshot, options: PlotOptions, axes_of: ClassSnapshot) -> Plot:
    """A column that is not numeric has no axis, so choosing one shows the rows between their classes.

    An earlier snapshot is drawn on the axes of a later one, `axes_of`, so that the two can be compared.
    """
    if not len(snapshot.table):
        return Plot(figure([]), "The table has no rows.", title="Classes")
    position, _, x, y, _, whole = options
    scene = ClassScene(snapshot, position)
    framing = scene if axes_of is snapshot else ClassScene(axes_of, position)
    if not (columns := _axes(framing, x, y)):
        return corners(scene, x)
    scales = [Scale.whole(c) if whole else Scale.of(c, snapshot.table.values(c)[scene.probed]) for c in columns]
    spec, help = _plane(scene, *scales) if len(scales) == 2 else _curves(scene, scales[0])
    return Plot(spec, sentences(scene.finding, scene.note), tuple(columns), tuple(scales), "Classes", help)


def _axes(scene: ClassScene, x: str | None, y: str | None) -> list[QuantityEncoder]:
    by_name = {column.name: column for column in scene.snapshot.questions.columns}
    check_axes(by_name, x, y)
    numeric = {name: column for name, column in by_name.items() if is_numeric(column)}
    if x not in numeric and (x or not numeric or (not y and scene.snapshot.fit.model.kernel.share < LEAST_SHARE)):
        return []
    chosen = [numeric[name] for name in (x, y) if name is not None]
    while len(chosen) < min(2, len(numeric)):
        chosen.append(
            max((c for c in numeric.values() if c not in chosen), key=lambda c: _separation(scene, [*chosen, c]))
        )
    if x is None:
        chosen = chosen[::-1] if y else sorted(chosen, key=list(by_name.values()).index)  # so that the two never swap
    return list(dict.fromkeys(chosen))


def _separation(scene: ClassScene, columns: Sequence[QuantityEncoder]) -> float:
    """Pillai's trace: the share of these columns' variance that lies between the classes."""
    table = scene.snapshot.table
    values = Points([c.axis for c in columns], [table.values(c)[scene.probed] for c in columns]).scaled("even")
    values = values[: len(columns)]  # without the flags for missing values
    values -= values.mean(axis=1, keepdims=True)
    sums = values @ scene.chances / np.sqrt(scene.chances.sum(axis=0) + 1e-9)
    total = values @ values.T + 1e-3 * len(scene.probed) * np.eye(len(columns))
    return float(np.linalg.solve(total, sums @ sums.T).trace()) if scene.informed else float(np.linalg.det(total))


def _plane(scene: ClassScene, x: Scale, y: Scale) -> tuple[Spec, str]:
    plane = Plane(scene.snapshot.table, x, y)
    traces = [plane.cloud()]
    if scene.informed:
        cells = _places(scene, y, scene.probed, GRID[1]) * GRID[0] + _places(scene, x, scene.probed, GRID[0])
        shares = _blurred(scene, cells, [x, y], GRID[::-1])
        # Level 0 is clear. Then each class has two: pale where it is mixed with others, and full.
        levels = np.where(shares.max(axis=0) > 0.25, 2 * shares.argmax(axis=0) + 1 + (shares.max(axis=0) > CLEAR), 0)
        shades = ["rgba(0,0,0,0)", *(tinted(scene.colour(n), opacity) for n in scene.shown for opacity in (0.16, 0.42))]
        top = len(shades) - 1
        colours: list[list[object]] = [[level / top, shade] for level, shade in enumerate(shades)]
        traces.append(plane.image(levels, colours) | {"zmax": top, "hoverinfo": "skip"})
    for number, rows in [*((number, scene.answered(number)) for number in scene.shown), (None, scene.current)]:
        across, up = (scale.shown(scale.places(scene.snapshot.table.values(scale.column)[rows])) for scale in (x, y))
        traces.append(scene.marks(number, rows, across, up))
    return figure(traces, **plane.layout()), "The class of most rows at each spot; pale where classes mix."


def _curves(scene: ClassScene, x: Scale) -> tuple[Spec, str]:
    traces = []
    values = scene.snapshot.table.values(x.column)
    shares = _blurred(scene, _places(scene, x, scene.probed, BINS), [x], (BINS,)) if scene.informed else None
    for place, number in enumerate(scene.shown):
        if shares is not None:
            line = {"color": scene.colour(number), "width": 2}
            traces.append(
                scatter("lines", x.shown(x.centres(BINS)), shares[place].round(3).tolist(), line=line, **QUIET)
            )
        rows = scene.answered(number)
        traces.append(scene.marks(number, rows, x.shown(x.places(values[rows])), [1.05] * len(rows)))
    traces.append(scene.marks(None, scene.current, x.shown(x.places(values[scene.current])), [0.5]))
    upright = axis("share of rows", range=[-0.05, 1.1], tickformat=".0%", tickvals=[0, 0.5, 1])
    return figure(traces, xaxis=x.axis(), yaxis=upright, shapes=x.dividers("x")), "Each class's share of the rows."


def _places(scene: ClassScene, scale: Scale, rows: Ints, count: int) -> Ints:
    return scale.bins(scale.places(scene.snapshot.table.values(scale.column)[rows]), count)


def _blurred(scene: ClassScene, cells: Ints, scales: Sequence[Scale], shape: tuple[int, ...]) -> Floats:
    """For each class shown, its share of the rows in and around every cell; 0 far from any row."""
    inside = np.all([scale.holds(scene.snapshot.table.values(scale.column)[scene.probed]) for scale in scales], axis=0)
    weights = [inside, *(inside * scene.chances[:, scene.shown].T)]
    counts = np.array([np.bincount(cells, weight, np.prod(shape)).reshape(shape) for weight in weights])
    rows, *classes = scipy.ndimage.gaussian_filter(counts, (0, *[BLUR] * len(shape)), mode="constant")
    return np.where(rows > SPARSE, np.array(classes) / np.maximum(rows, SPARSE), 0)
