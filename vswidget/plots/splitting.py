"""DA²'s two steps in one picture."""

from collections.abc import Sequence

import numpy as np

from ..engine.arrays import Floats, sample_rows
from ..engine.da2 import EXACT_ROWS, Splitting, unit_bounds
from ..engine.data.points import Points
from ..table.encoders.encoder import Encoder
from .style import CLOUD, MARKS, NO, YES, Spec, axis, figure, plain, scatter


def splitting(result: Splitting, points: Points, columns: Sequence[Encoder]) -> Spec:
    """Two plain numeric columns are shown as they are, and any other table along its two principal axes."""
    sample = sample_rows(len(points), EXACT_ROWS, np.random.default_rng(0))
    embedded = result.embed(sample)
    nouns = [column.quantity and column.quantity.noun for column in columns]
    if embedded.shape[1] == 2 and nouns == ["number", "number"]:
        low, high = np.array([unit_bounds(number) for number, _ in points.numbers]).T
        directions = np.eye(2)
        stretch = high - low
        titles = [plain(column.name) for column in columns]
    else:
        found = np.linalg.svd(embedded - embedded.mean(axis=0), full_matrices=False)[2][:2]
        directions = np.pad(found, ((0, 2 - len(found)), (0, 0)))
        low = np.zeros(2)
        stretch = np.ones(2)
        titles = ["first principal axis", "second principal axis"]

    def trace(name: str, flat: Floats, mode: str = "markers", **style: object) -> Spec:
        x, y = (low + stretch * flat).T
        return scatter(mode, x, y, name=name, **style)

    centres = result.centres @ directions.T
    angles = np.append(np.linspace(0, 2 * np.pi, 41), np.nan)
    rims = centres[:, None] + result.radius * np.column_stack([np.cos(angles), np.sin(angles)])
    traces = [
        trace("left out", embedded[~np.isin(sample, result.half)] @ directions.T, marker={"color": CLOUD, "size": 4}),
        trace("kept half", result.embed(result.half) @ directions.T, marker={"color": YES, "size": 4, "opacity": 0.6}),
        trace("balls", rims.reshape(-1, 2), mode="lines", line={"color": NO, "width": 1.5}),
        trace("centres", centres, marker={"color": NO, "size": 7, "symbol": "cross"}),
        trace("chosen rows", result.embed(result.chosen) @ directions.T, marker=MARKS["this row"]),
    ]
    return figure(traces, xaxis=axis(titles[0]), yaxis=axis(titles[1]))
