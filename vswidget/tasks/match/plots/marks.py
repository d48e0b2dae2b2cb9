"""The user's answers and the row on screen, as points."""

from collections.abc import Sequence

import numpy as np

from ....engine.arrays import Floats, Ints
from ....plots.scale import Scale
from ....plots.style import MARKS, Spec
from .scene import Scene

MAX_MARKS = 300  # more would hide what is under them
ELSEWHERE = 0.4  # a change in the chance of yes that puts an answer in another zone
FAINT = 0.3  # still visible on both backgrounds


def marks(scene: Scene, scales: Sequence[Scale]) -> list[Spec]:
    """Along one scale, no lies at the bottom, yes at the top, and the row on screen at its chance."""

    def in_view(rows: Ints) -> Ints:
        return rows[np.all([scale.holds(scene.values(scale.column, rows)) for scale in scales], axis=0)]

    def trace(name: str, rows: Ints, height: float, **marker: object) -> Spec:
        places = [scale.shown(scale.places(scene.values(scale.column, rows))) for scale in scales]
        x, y = (*places, [height] * len(rows))[:2]
        points = {"x": x, "y": y, "customdata": rows.tolist(), "cliponaxis": False, "showlegend": bool(len(rows))}
        return {"type": "scatter", "mode": "markers", "name": name, "marker": MARKS[name] | marker, **points}

    traces, faint = [], False
    for name, answer in (("yes", 1), ("no", 0)):
        rows = in_view(scene.snapshot.answered[scene.said == answer])[-MAX_MARKS:]
        opacity = _opacity(scene, scales, rows)
        traces.append(trace(name, rows, answer, opacity=opacity.tolist()))
        faint |= bool((opacity < 1).any())
    star = trace("this row", scene.current, round(float(scene.chances(scene.current).sum()), 3))
    if len(in_view(scene.current)) < len(scene.current):
        star |= {"name": "this row, out of view", "marker": star["marker"] | {"symbol": "star-open"}}
    key = {"type": "scatter", "mode": "markers", "x": [None], "y": [None], "marker": MARKS["no"] | {"opacity": FAINT}}
    return [*traces, *[key | {"name": "differs in other columns"}] * faint, star]


def _opacity(scene: Scene, scales: Sequence[Scale], rows: Ints) -> Floats:
    """An answer is faint where its other columns set it apart from the slice, so that it seems to contradict it."""
    if len(scales) == len(scene.columns):
        return np.ones(len(rows))
    in_slice = scene.mix(np.full(len(rows), scene.through), rows, [scale.column for scale in scales])
    return np.where(np.abs(in_slice - scene.chances(rows)) > ELSEWHERE, FAINT, 1.0)
