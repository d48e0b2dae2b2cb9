"""Colours that colour-blind readers can tell apart (Okabe and Ito), on light and dark backgrounds alike."""

import base64
import html
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from ..engine.arrays import Floats
from ..table.display import shorten

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Spec: TypeAlias = dict[str, Any]

YES, NO, CURRENT = "#1580c4", "#d55e00", "#f0b400"
HYPOTHESIS = "rgba(21,128,196,0.55)"
CLOUD, GRID = "rgba(128,128,128,0.35)", "rgba(128,128,128,0.18)"
SERIES = ("#1580c4", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
DASHES = ("solid", "dash", "dot")


def plain(text: str, length: int = 40) -> str:
    """Users' text, which plotly would otherwise read as HTML, or between dollar signs as TeX."""
    return html.escape(shorten(" ".join(text.split()), length), quote=False).replace("$", "&#36;")


def axis(title: str = "", **settings: Any) -> Spec:
    title_spec = {"text": title, "standoff": 6}
    return {"title": title_spec, "gridcolor": GRID, "zeroline": False, "automargin": True, **settings}


def figure(traces: list[Spec], **layout: Any) -> Spec:
    legend = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "itemwidth": 30}
    return {"data": traces, "layout": {"legend": legend, "hovermode": "closest", "showlegend": True, **layout}}


def packed(percentages: Floats) -> Spec:
    """A matrix as bytes, in plotly's notation for typed arrays."""
    data = base64.b64encode(np.ascontiguousarray(percentages.round(), np.uint8).tobytes()).decode()
    return {"dtype": "u1", "bdata": data, "shape": ", ".join(map(str, percentages.shape))}


def as_figure(spec: Spec, title: str) -> "Figure":
    from plotly.graph_objects import Figure  # slow to import, and the widget does without

    heading = {"text": plain(title, 160), "font": {"size": 14}}
    return Figure(spec).update_layout(template="plotly_white", title=heading, height=460)
