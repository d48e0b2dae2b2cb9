"""Hypotheses over one or two numeric columns."""

import numpy as np
from contourpy import contour_generator
from scipy.ndimage import distance_transform_edt

from ..engine.arrays import Bools, Floats, Ints
from ..table.encoders.times import DateEncoder
from .scale import Scale
from .scene import HYPOTHESES, Scene
from .style import CLOUD, HYPOTHESIS, YES, Spec, axis, figure, packed

GRID = (72, 48)  # about five pixels to a cell; each is scored by every hypothesis
CLOUD_GRID = (144, 96)  # twice as fine, since counting rows is cheap
MAX_VERTICES = 1_000  # keeps a figure's message small
LINE_POINTS = 240  # under two pixels apart
BARS = 48  # wide enough to read as bars
REACH = 7  # grid steps from the nearest row; farther out nothing depends on a boundary


def cut_points(scene: Scene, x: Scale) -> Spec:
    grid = x.centres(LINE_POINTS)
    points = scene.slice({x.column: grid})
    cuts = np.nonzero(np.diff(scene.draws(points) > 0, axis=1))[1][: MAX_VERTICES // 3]
    at = np.repeat((grid[cuts] + grid[cuts + 1]) / 2, 3)
    at[2::3] = np.nan

    values = scene.values(x.column)
    counts = np.bincount(x.bins(values[x.holds(values)], BARS), minlength=BARS)
    heights = (0.8 * counts / max(counts.max(), 1)).round(3).tolist()
    chance = scene.space.probability(points).round(3).tolist()
    traces = [
        {"type": "bar", "x": x.shown(x.centres(BARS)), "y": heights, "marker": {"color": CLOUD}, **_QUIET},
        _boundaries(x.shown(at), [0, 1, None] * len(cuts)),
        {
            "type": "scatter",
            "mode": "lines",
            "name": "chance of yes",
            "x": x.shown(grid),
            "y": chance,
            "line": {"color": YES, "width": 2},
            "fill": "tozeroy",
            "fillcolor": "rgba(21,128,196,0.1)",
            "hovertemplate": "%{x}: %{y:.0%}<extra></extra>",
            "showlegend": False,
        },
        *scene.marks(x, (0, 1, 0.5)),
    ]
    return figure(
        traces, xaxis=x.axis(), yaxis=axis("chance of yes", range=[-0.06, 1.06], tickformat=".0%"), bargap=0.05
    )


def boundaries(scene: Scene, x: Scale, y: Scale) -> Spec:
    xs, ys = x.centres(GRID[0]), y.centres(GRID[1])
    across, up = np.meshgrid(xs, ys)
    points = scene.slice({x.column: across.ravel(), y.column: up.ravel()})
    chance = {
        "type": "heatmap",
        "x": x.shown(xs),
        "y": y.shown(ys),
        "z": packed(100 * scene.space.probability(points).reshape(across.shape)),
        "colorscale": [[0, "rgba(21,128,196,0)"], [1, "rgba(21,128,196,0.3)"]],
        "hovertemplate": "%{x}, %{y}: %{z}% yes<extra></extra>",
        "zsmooth": "best",
        **_SHADING,
    }
    counts = _counts(scene, x, y)
    most = MAX_VERTICES * (1 if DateEncoder in (type(x.column), type(y.column)) else 2)
    lines = _contours(xs, ys, scene.draws(points), _far_from_rows(counts), most)
    traces = [_cloud(counts, x, y), chance, _boundaries(x.shown(lines[:, 0]), y.shown(lines[:, 1])), *scene.marks(x, y)]
    return figure(traces, xaxis=x.axis(), yaxis=y.axis())


_QUIET = {"hoverinfo": "skip", "showlegend": False}
_SHADING = {"zmin": 0, "zmax": 100, "showscale": False}


def _boundaries(x: list[object], y: list[object]) -> Spec:
    line, name = {"color": HYPOTHESIS, "width": 1}, f"{HYPOTHESES} hypotheses"
    return {"type": "scatter", "mode": "lines", "name": name, "x": x, "y": y, "line": line, "hoverinfo": "skip"}


def _counts(scene: Scene, x: Scale, y: Scale) -> Ints:
    across, up = scene.cloud(x.column), scene.cloud(y.column)
    inside, (columns, rows) = x.holds(across) & y.holds(up), CLOUD_GRID
    counts = np.bincount(y.bins(up[inside], rows) * columns + x.bins(across[inside], columns), minlength=rows * columns)
    return counts.reshape(rows, columns)


def _far_from_rows(counts: Ints) -> Bools:
    empty = counts.reshape(GRID[1], 2, GRID[0], 2).sum(axis=(1, 3)) == 0
    return np.asarray(distance_transform_edt(empty)) > REACH


def _cloud(counts: Ints, x: Scale, y: Scale) -> Spec:
    """The table as one image, which is far quicker to draw than its points."""
    columns, rows = CLOUD_GRID
    darkness = (counts > 0) * (35 + 65 * np.log1p(counts) / np.log(2 + counts.max()))
    strength = 0.75 - 0.5 * np.mean(counts > 0)  # a full cloud would hide the rest
    return {
        "type": "heatmap",
        "x": x.shown(x.centres(columns)),
        "y": y.shown(y.centres(rows)),
        "z": packed(darkness),
        "colorscale": [[0, "rgba(128,128,128,0)"], [1, f"rgba(128,128,128,{strength:.2f})"]],
        "hoverinfo": "skip",
        **_SHADING,
    }


def _contours(xs: Floats, ys: Floats, draws: Floats, hidden: Bools, most: int) -> Floats:
    """Where each hypothesis changes sign, as one line with gaps, thinned to about `most` points."""
    lines = [
        np.asarray(line)
        for draw in draws
        for line in contour_generator(
            xs, ys, np.ma.array(draw.reshape(hidden.shape), mask=hidden), line_type="Separate"
        ).lines(0)
    ]
    lines = sorted(lines, key=len, reverse=True)[: most // 8]
    stride, gap = sum(map(len, lines)) // most + 1, np.full((1, 2), np.nan)
    return np.concatenate([gap, *(part for line in lines for part in (line[:-1:stride], line[-1:], gap))])
