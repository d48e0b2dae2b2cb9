"""Hypotheses over the values of a categorical column."""

import numpy as np

from ..engine.arrays import Floats
from ..table.encoders.categories import MISSING, OrderedEncoder
from ..table.encoders.encoder import Encoder
from .scene import HYPOTHESES, Scene
from .style import CLOUD, CURRENT, NO, YES, Spec, axis, figure, plain

MAX_BARS = 12  # more labels than this overlap at the plot's height


def category_bars(scene: Scene, column: Encoder) -> Spec:
    """A bar for the chance of yes, and beside it a column of dots for each hypothesis."""
    codes, examples = _shown_values(scene, column)
    points = scene.slice({column: scene.values(column, examples)})
    chances, draws = scene.space.probability(points), scene.draws(points) > 0
    order = np.argsort(codes if isinstance(column, OrderedEncoder) else chances, kind="stable")
    codes, examples, chances, draws = codes[order], examples[order], chances[order], draws[:, order]

    names = [plain(column.display(code) or "(missing)", 26) for code in codes]
    heights = list(range(len(codes)))
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": chances.round(3).tolist(),
        "y": heights,
        "hovertext": names,
        "customdata": examples.tolist(),
        "hovertemplate": "%{hovertext}: %{x:.0%}<extra></extra>",
        "marker": {"color": "rgba(21,128,196,0.45)"},
        "showlegend": False,
    }
    hypothesis, height = np.indices(draws.shape).reshape(2, -1)
    dots = {
        "type": "scatter",
        "mode": "markers",
        "xaxis": "x2",
        "x": hypothesis.tolist(),
        "y": height.tolist(),
        "marker": {
            "color": np.where(draws.ravel(), YES, CLOUD).tolist(),
            "size": (3 + 4 * draws.ravel()).tolist(),
            "line": {"width": 0},
            "opacity": 1,
        },
        "hoverinfo": "skip",
        "showlegend": False,
    }

    def marks(name: str, rows: np.ndarray, at: float, **marker: object) -> Spec:
        found = np.flatnonzero(np.isin(codes, _codes(scene.values(column, rows)))).tolist()
        place = {"x": [at] * len(found), "y": found}
        return {"type": "scatter", "mode": "markers", "name": name, "marker": marker, "hoverinfo": "skip", **place}

    answered, current = scene.snapshot.answered, np.array([] if scene.position is None else [scene.position], int)
    traces = [
        bars,
        dots,
        marks("yes", answered[scene.said == 1], 1.05, color=YES, size=9),
        marks("no", answered[scene.said == 0], -0.05, color=NO, size=8, symbol="x"),
        marks("this row", current, 0.5, color=CURRENT, size=14, symbol="star", line={"width": 1, "color": "#333"}),
    ]
    return figure(
        traces,
        xaxis=axis("chance of yes", domain=[0, 0.62], range=[-0.1, 1.1], tickformat=".0%", tickvals=[0, 0.5, 1]),
        xaxis2=axis(f"{HYPOTHESES} hypotheses", domain=[0.66, 1], anchor="y", showticklabels=False, showgrid=False),
        yaxis=axis(tickvals=heights, ticktext=names, range=[-0.6, len(codes) - 0.4], showgrid=False),
    )


def _shown_values(scene: Scene, column: Encoder) -> tuple[Floats, np.ndarray]:
    """This row's value, those answered yes, then the commonest; and a row that has each."""
    sample = scene.snapshot.table.sample(20_000)
    _, first, counts = np.unique(_codes(scene.values(column, sample)), return_index=True, return_counts=True)
    liked = scene.snapshot.answered[scene.said == 1][::-1]
    rows = np.concatenate([[scene.through], liked, sample[first[np.argsort(-counts, kind="stable")]]])
    rows = rows[np.sort(np.unique(_codes(scene.values(column, rows)), return_index=True)[1])[:MAX_BARS]]
    return _codes(scene.values(column, rows)), rows


def _codes(values: Floats) -> Floats:
    return np.nan_to_num(values, nan=MISSING)
