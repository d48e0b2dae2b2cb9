"""Rows between their classes: a picture that needs no numeric column."""

import numpy as np

from ....engine.arrays import Floats, Ints
from ....plots.plot import Plot, sentences
from ....plots.scale import is_numeric
from ....plots.style import QUIET, Spec, figure, scatter
from .scene import ClassScene, tinted

DRAWN_ROWS = 500  # each is a point that the browser must draw and can hover over
JITTER = 0.05  # so that the sure rows of a class make a heap


def corners(scene: ClassScene, column: str | None) -> Plot:
    """Each class has a corner, and a row lies at the mean of the corners, weighed by its chances."""
    shown, snapshot = scene.shown, scene.snapshot
    angles = 2 * np.pi * (np.arange(len(shown)) - 0.5) / max(len(shown), 1)
    anchors = np.column_stack([np.sin(angles), np.cos(angles)])

    def places(rows: Ints, chances: Floats) -> list[list[object]]:
        weights = chances[:, shown] / np.maximum(chances[:, shown].sum(axis=1, keepdims=True), 1e-12)
        noise = np.array([np.random.default_rng(row).normal(0, JITTER, 2) for row in rows]).reshape(-1, 2)
        return list((weights @ anchors + noise).round(3).T.tolist())

    traces: list[Spec] = []
    if scene.informed:
        outline = np.vstack([anchors, anchors[:1]]).round(3).T.tolist()
        edge = {"color": "rgba(128,128,128,0.4)", "width": 1}
        traces.append(scatter("lines", *outline, line=edge, **QUIET))
        labels = scene.chances.argmax(axis=1)
        members = np.flatnonzero(np.isin(labels, shown))
        members = members[:: len(members) // DRAWN_ROWS + 1]
        for number in shown:
            own = members[labels[members] == number]
            dots = scene.marks(number, scene.probed[own], *places(scene.probed[own], scene.chances[own]))
            traces.append(
                dots | {"marker": {"color": tinted(scene.colour(number), 0.55), "size": 5}, "showlegend": False}
            )
        guess = snapshot.fit.model.probabilities(snapshot.points.take(scene.current))
        traces.append(scene.marks(None, scene.current, *places(scene.current, guess)) | {"showlegend": False})
    names = [
        {
            "x": x,
            "y": y,
            "text": scene.name(number),
            "showarrow": False,
            "xanchor": "center" if abs(x) < 0.1 else "left" if x > 0 else "right",
            "font": {"color": scene.colour(number), "size": 11},
        }
        for number, (x, y) in zip(shown, (1.16 * anchors).round(3).tolist(), strict=True)
    ]
    hidden = {"visible": False, "fixedrange": True}
    spec = figure(
        traces, xaxis=hidden | {"range": [-2.6, 2.6]}, yaxis=hidden | {"range": [-1.3, 1.3]}, annotations=names
    )
    help = "The surer a row's class, the nearer it lies to that corner. The star is this row."
    columns = snapshot.questions.columns
    named = [c for c in columns if c.name == column] or [c for c in columns if not is_numeric(c)]
    return Plot(spec, sentences(scene.finding, scene.note), tuple(named[:1]), title="Classes", help=help)
