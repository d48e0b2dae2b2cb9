"""Hypotheses over one or two numeric columns."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ....engine.arrays import Floats, Ints
from ....plots.plane import Plane, scattered
from ....plots.plot import Plot, sentences
from ....plots.scale import Scale
from ....plots.style import (
    CLOUD,
    HYPOTHESIS,
    MARKS,
    QUIET,
    YES,
    ZONE_SHADES,
    Spec,
    axis,
    figure,
    legend_key,
    packed,
    row_marks,
    scatter,
    zone_keys,
    zones,
)
from ....table.encoders.quantities import QuantityEncoder
from .captions import by_zone, caption, out_of_view
from .scene import Scene

LINE_POINTS = 240  # under two pixels apart
BARS = 48  # wide enough to read as bars
CUTS = 16  # hypotheses along one column, where each is only a tick or two
LINES = 4  # hypotheses over two columns, the plainer half of those sampled; more are spaghetti
PIECES = 3  # of one hypothesis's boundary; the rest are specks
ELSEWHERE = 0.4  # a change in the chance of yes that puts an answer in another zone
FAINT = 0.3  # still visible on both backgrounds
CURVE_HELP = (
    "The curve is the chance of a yes, over grey bars for the rows. Each purple tick is where one hypothesis, a guess "
    "that fits your answers, draws the line."
)
PLANE_HELP = (
    "Blue is yes and orange is no, over a grey cloud of the rows. Each purple line is one hypothesis, a guess that "
    "fits your answers; where they part, the model is unsure."
)


def cut_points(scene: Scene, column: QuantityEncoder) -> Plot:
    x = scene.scale(column)
    grid = x.centres(LINE_POINTS)
    points = scene.slice({column: x.values(grid)})
    chances = scene.space.probability(points)
    counts = _histogram(scene, x)
    heights = (0.8 * counts / (counts.max() or 1)).round(3).tolist()
    traces = [{"type": "bar", "x": x.shown(x.centres(BARS)), "y": heights, "marker": {"color": CLOUD}, **QUIET}]
    if not scene.blank:
        shading = {"colorscale": ZONE_SHADES, "zmin": 0, "zmax": 100, "showscale": False, "hoverinfo": "skip"}
        traces += [
            {"type": "heatmap", "x": x.shown(grid), "y": [-0.1, 1.1], "z": packed(50 * zones(chances)[None])} | shading,
            *zone_keys(),
            _curve(x, grid, chances),
        ]
    if scene.has_boundary:
        cuts = np.nonzero(np.diff(scene.draws(points, CUTS) > 0, axis=1) & (grid[:-1] >= x.low))[1][: 4 * CUTS]
        at = np.repeat((grid[cuts] + grid[cuts + 1]) / 2, 3)
        at[2::3] = np.nan
        traces.append(_lines(CUTS, x.shown(at), [0.42, 0.58, None] * len(cuts)))
    upright = axis("chance of yes", range=[-0.08, 1.08], tickformat=".0%", tickvals=[0, 0.5, 1])
    spec = figure([*traces, *_marks(scene, [x])], xaxis=x.axis(), yaxis=upright, shapes=x.dividers("x"), bargap=0.05)
    told = caption(scene, [column], chances, _stretches(x, grid, chances), out_of_view(scene, [x]))
    return Plot(spec, told, (column,), (x,), help=CURVE_HELP)


def boundaries(scene: Scene, across: QuantityEncoder, up: QuantityEncoder) -> Plot:
    scales = scene.scale(across), scene.scale(up)
    plane = Plane(scene.snapshot.table, *scales)
    points = scene.slice(plane.grid())
    chances = scene.space.probability(points)
    traces = [plane.cloud()]
    if not scene.blank:
        hover = {"hovertemplate": "%{z}% yes<extra></extra>", "zsmooth": "best"}
        traces += [plane.image(100 * chances, ZONE_SHADES) | hover, *zone_keys()]
    sampled = filter(None, (plane.contours(draw) for draw in scene.draws(points, 2 * LINES)))
    drawn = sorted(sampled, key=_wiggle)[:LINES]
    if lines := [part for pieces in drawn for piece in pieces[:PIECES] for part in (piece, np.full((1, 2), np.nan))]:
        x, y = np.concatenate(lines).T
        traces.append(_lines(len(drawn), plane.x.shown(x), plane.y.shown(y)))
    spec = figure([*traces, *_marks(scene, scales)], **plane.layout())
    told = caption(scene, [across, up], chances, _shares(scene), out_of_view(scene, scales))
    best = f"Best fit: {scene.space.shape}." if scene.has_boundary else ""
    return Plot(spec, told, (across, up), scales, help=sentences(PLANE_HELP, best))


def _marks(scene: Scene, scales: Sequence[Scale]) -> list[Spec]:
    """Along one scale, no lies at the bottom, yes at the top, and the row on screen at its chance."""

    def in_view(rows: Ints) -> Ints:
        return rows[np.all([scale.holds(scene.values(scale.column, rows)) for scale in scales], axis=0)]

    def trace(name: str, rows: Ints, height: float, marker: Spec) -> Spec:
        places = [scale.shown(scale.places(scene.values(scale.column, rows))) for scale in scales]
        x, y = (*places, [height] * len(rows))[:2]
        return row_marks(name, rows, x, y, marker)

    traces = []
    for name, answer in (("yes", 1), ("no", 0)):
        rows = in_view(scene.answered(answer))
        traces.append(trace(name, rows, answer, MARKS[name] | {"opacity": _opacity(scene, scales, rows).tolist()}))
    if any(FAINT in marks["marker"]["opacity"] for marks in traces):
        traces.append(legend_key("differs in other columns", MARKS["no"] | {"opacity": FAINT}))
    name, star = "this row", MARKS["this row"]
    if len(in_view(scene.current)) < len(scene.current):
        name, star = "this row, out of view", star | {"symbol": "star-open"}
    return [*traces, trace(name, scene.current, round(float(scene.chances(scene.current).sum()), 3), star)]


def _opacity(scene: Scene, scales: Sequence[Scale], rows: Ints) -> Floats:
    """An answer is faint where its other columns set it apart from the slice, so that it seems to contradict it."""
    if len(scales) == len(scene.columns):
        return np.ones(len(rows))
    in_slice = scene.mix(np.full(len(rows), scene.through), rows, [scale.column for scale in scales])
    return np.where(np.abs(in_slice - scene.chances(rows)) > ELSEWHERE, FAINT, 1.0)


def _shares(scene: Scene) -> str:
    _, unsure, yes = np.bincount(zones(scene.probed_chances), minlength=3) / max(len(scene.probed), 1)
    if not unsure:
        return f"Yes for {_share(yes)} of the rows, and almost none is in doubt."
    return f"Yes for {_share(yes)} of the rows, and unsure of {_share(unsure)}."


def _share(share: float) -> str:
    return "under 1%" if share < 0.005 else f"{share:.0%}"


def _stretches(x: Scale, grid: Floats, chances: Floats) -> str:
    """In the column's own units, no finer than the plot."""
    zone, found = zones(chances), {1: list[str](), 2: list[str]()}
    step, first = grid[1] - grid[0], int(np.sum(grid < x.low))
    changes = first + 1 + np.flatnonzero(np.diff(zone[first:]))
    for start, stop in pairwise([first, *changes, len(grid)]):
        low = x.named(grid[start] - step / 2, step, math.ceil)
        high = x.named(grid[stop - 1] + step / 2, step, math.floor)
        if zone[start] and (words := _stretch(x, low, high, start == first, stop == len(grid))):
            found[zone[start]].append(words)
    if first and zone[0]:
        found[zone[0]].append("missing values")
    return by_zone(found[2], found[1], length=60)


def _stretch(x: Scale, low: tuple[float, str], high: tuple[float, str], from_start: bool, to_end: bool) -> str:
    if from_start or to_end:
        less, more = ("earlier", "later") if x.column.noun == "date" else ("less", "more")
        return f"{low[1]} or {more}" if not from_start else "all in view" if to_end else f"{high[1]} or {less}"
    return "" if low[0] > high[0] else low[1] if low[1] == high[1] else f"{low[1]} to {high[1]}"


def _histogram(scene: Scene, x: Scale) -> Floats:
    """A whole number fills its unit evenly, or bars that hold two values would tower over those that hold one."""
    places, seen = scattered(scene.snapshot.table, x, np.random.default_rng(0))
    counts = np.bincount(x.bins(places[seen], BARS), minlength=BARS).astype(float)
    values = scene.values(x.column)
    wholes, rows = np.unique(values[np.isfinite(values)], return_counts=True)
    if not x.counts or not len(wholes):
        return counts
    ends = (wholes[:, None] + [-0.5, 0.5]).ravel()
    totals = np.repeat(np.append(0, rows.cumsum()), 2)[1:-1]
    even = np.diff(np.interp(np.linspace(x.start, x.high, BARS + 1), ends, totals))
    return np.where(x.centres(BARS) < x.low, counts, even)


def _wiggle(pieces: list[Floats]) -> int:
    """How often a boundary breaks off or turns back."""
    directions = (np.sign(steps[steps != 0]) for piece in pieces for steps in np.diff(piece, axis=0).T)
    return len(pieces) + sum(int(np.count_nonzero(np.diff(signs))) for signs in directions) // 4


def _curve(x: Scale, grid: Floats, chances: Floats) -> Spec:
    """With a gap after the strip of missing values."""
    heights = chances.round(3).tolist()
    if strip := int(np.sum(grid < x.low)):
        heights[strip - 1] = None
    line = {"line": {"color": YES, "width": 2}, "hovertemplate": "%{y:.0%} yes<extra></extra>", "showlegend": False}
    return scatter("lines", x.shown(grid), heights, name="chance of yes", **line)


def _lines(count: int, x: list[object], y: list[object]) -> Spec:
    name = f"{count} guesses" if count > 1 else "a guess"
    return scatter("lines", x, y, name=name, line={"color": HYPOTHESIS, "width": 1.2}, hoverinfo="skip")
