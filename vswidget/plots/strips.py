"""Rows along their probability: the table as a grey band, with the answers and the row on screen upon it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from ..engine.arrays import Floats, Ints
from .style import CLOUD, MARKS, QUIET, Spec, axis, figure, labels

REACH = 7.0  # log odds at either end
BINS = 56
MAX_MARKS = 40  # of each side on one strip; more would hide what is under them
TICKS = {0.01: "1%", 0.1: "10%", 0.5: "50%", 0.9: "90%", 0.99: "99%"}


class Strip(NamedTuple):
    name: str
    chances: Floats
    """Of a sample of the table."""
    threshold: float
    positions: Ints
    """Of the answered rows, as are the next two."""
    held_out: Floats
    said: Floats
    own: float | None
    """The chance of the row on screen."""


def strips(lines: Sequence[Strip], title: str, position: int | None) -> Spec:
    traces, marks = [], {name: dict[str, list[float]](x=[], y=[], customdata=[]) for name in MARKS}
    for level, line in enumerate(lines):
        counts, edges = np.histogram(_place(line.chances), BINS, (-REACH, REACH))
        widths, x = 0.42 * np.log1p(counts) / np.log(2 + counts.max()), (edges[1:] + edges[:-1]) / 2
        outline = {
            "x": np.append(x, x[::-1]).round(2).tolist(),
            "y": (level + np.append(widths, -widths[::-1])).round(2).tolist(),
        }
        traces.append({"type": "scatter", "mode": "none", "fill": "toself", "fillcolor": CLOUD, **outline, **QUIET})
        cut = {"x": [float(_place(line.threshold))] * 2, "y": [level - 0.42, level + 0.42]}
        traces.append(
            {"type": "scatter", "mode": "lines", "line": {"color": "rgb(128,128,128)", "width": 2}, **cut, **QUIET}
        )
        for name, value, offset in (("yes", 1, -0.15), ("no", 0, 0.15)):
            rows = np.flatnonzero(line.said == value)[-MAX_MARKS:]
            marks[name]["x"] += _place(line.held_out[rows]).round(2).tolist()
            marks[name]["y"] += [level + offset] * len(rows)
            marks[name]["customdata"] += line.positions[rows].tolist()
        if line.own is not None and position is not None:
            for key, item in zip(marks["this row"], (float(_place(line.own)), level, position), strict=True):
                marks["this row"][key].append(item)
    traces += [
        {"type": "scatter", "mode": "markers", "name": name, "marker": MARKS[name], **marks[name]}
        for name in ("no", "yes", "this row")
    ]
    across = axis(
        title, range=[-REACH - 0.3, REACH + 0.3], tickvals=logit(list(TICKS)).tolist(), ticktext=list(TICKS.values())
    )
    names = labels([line.name for line in lines], 16)
    upright = axis(range=[len(lines) - 0.5, -0.5], tickvals=list(range(len(lines))), ticktext=names, showgrid=False)
    return figure(traces, xaxis=across, yaxis=upright)


def _place(chances: Floats | float) -> Floats:
    return np.asarray(np.clip(logit(np.asarray(chances, float)), -REACH, REACH))
