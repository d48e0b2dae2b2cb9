"""Colours that colour-blind readers can tell apart (Okabe and Ito), on light and dark backgrounds alike."""

import base64
import html
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from ..engine.arrays import Floats, Ints
from ..engine.selection.pool import in_doubt
from ..table.display import shorten, shorten_apart

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Spec: TypeAlias = dict[str, Any]

MAX_POINTS = 600  # over all of a plot's curves: about one for each pixel
YES, NO, CURRENT = "#1580c4", "#d55e00", "#f0b400"
HYPOTHESIS = "rgba(148,92,200,0.85)"
CLOUD, GRID = "rgba(128,128,128,0.35)", "rgba(128,128,128,0.18)"
SERIES = ("#1580c4", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
QUIET = {"hoverinfo": "skip", "showlegend": False}
MARKS: dict[str, Spec] = {
    "yes": {"color": YES, "size": 9, "line": {"width": 1, "color": "white"}},
    "no": {"color": NO, "size": 8, "symbol": "x"},
    "this row": {"color": CURRENT, "size": 15, "symbol": "star", "line": {"width": 1, "color": "#333"}},
}

ZONES = ("likely no", "unsure", "likely yes")
ZONE_COLOURS = ("rgba(213,94,0,0.2)", "rgba(128,128,128,0.25)", "rgba(21,128,196,0.35)")
ZONE_SHADES: list[list[object]] = [
    [0, ZONE_COLOURS[0]],
    [0.1, ZONE_COLOURS[0]],
    [0.105, "rgba(213,94,0,0.08)"],
    [0.5, "rgba(128,128,128,0)"],
    [0.895, "rgba(21,128,196,0.14)"],
    [0.9, ZONE_COLOURS[2]],
    [1, ZONE_COLOURS[2]],
]
"""By the chance of yes: flat where the model is sure, and a faint lean where it is not."""


def zones(chances: Floats) -> Ints:
    """Each chance's number in `ZONES`."""
    return np.where(in_doubt(chances), 1, 2 * (chances > 0.5))


def scatter(mode: str, x: Any, y: Any, **settings: Any) -> Spec:
    return {"type": "scatter", "mode": mode, "x": x, "y": y, **settings}


def row_marks(name: str, rows: Ints, x: Any, y: Any, marker: Spec | None = None) -> Spec:
    """Rows of the table, which can be pointed at and opened. Without a `marker`, the name is one of `MARKS`."""
    settings = {"customdata": rows.tolist(), "cliponaxis": False, "showlegend": bool(len(rows))}
    return scatter("markers", x, y, name=name, marker=marker or MARKS[name], **settings)


def legend_key(name: str, marker: Spec) -> Spec:
    return scatter("markers", [None], [None], name=name, marker=marker)


def zone_keys(unsure: str = "rgba(128,128,128,0)") -> list[Spec]:
    square = {"symbol": "square", "size": 11, "line": {"width": 1, "color": CLOUD}}
    colours = ZONE_COLOURS[2], unsure, ZONE_COLOURS[0]
    return [legend_key(name, square | {"color": colour}) for name, colour in zip(ZONES[::-1], colours, strict=True)]


def plain(text: str, length: int = 40) -> str:
    """Users' text, which plotly would otherwise read as HTML, or between dollar signs as TeX."""
    return html.escape(shorten(" ".join(text.split()), length), quote=False).replace("$", "&#36;")


def labels(texts: Sequence[str], length: int) -> list[str]:
    """As `plain`, for texts that are shown together."""
    return [plain(text, len(text)) for text in shorten_apart(texts, length)]


def axis(title: str = "", **settings: Any) -> Spec:
    title_spec = {"text": title, "standoff": 6}
    return {"title": title_spec, "gridcolor": GRID, "zeroline": False, "automargin": True, **settings}


def count_axis(unit: str, count: int) -> Spec:
    """Its first tick names the unit, since a title would take a fifth of so low a plot."""
    return axis(
        range=[0, 1.02 * max(count, 10)], showgrid=False, ticksuffix=f" {unit}", showticksuffix="first", nticks=5
    )


def thinned(curve: Sequence[Any], lines: int) -> Sequence[Any]:
    """It keeps the last point."""
    return curve[:: -(len(curve) * lines // MAX_POINTS + 1)][::-1]


def figure(traces: list[Spec], **layout: Any) -> Spec:
    legend = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "itemwidth": 30}
    return {"data": traces, "layout": {"legend": legend, "hovermode": "closest", "showlegend": True, **layout}}


def packed(percentages: Floats | Ints) -> Spec:
    """A matrix as bytes, in plotly's notation for typed arrays."""
    data = base64.b64encode(np.ascontiguousarray(percentages.round(), np.uint8).tobytes()).decode()
    return {"dtype": "u1", "bdata": data, "shape": ", ".join(map(str, percentages.shape))}


def as_figure(spec: Spec, title: str, caption: str = "") -> "Figure":
    from plotly.graph_objects import Figure  # slow to import, and the widget does without

    heading = {"text": plain(title, 100), "font": {"size": 14}, "subtitle": {"text": plain(caption, 200)}, "y": 0.95}
    return Figure(spec).update_layout(template="plotly_white", title=heading, height=460, margin={"t": 120})
