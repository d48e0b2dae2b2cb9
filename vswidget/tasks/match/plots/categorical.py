"""Hypotheses over the values of a categorical column."""

from itertools import chain, zip_longest

import numpy as np

from ....engine.arrays import Floats, Ints
from ....plots.plot import Plot
from ....plots.style import (
    CLOUD,
    MARKS,
    QUIET,
    YES,
    ZONE_COLOURS,
    Spec,
    axis,
    figure,
    labels,
    plain,
    scatter,
    zone_keys,
    zones,
)
from ....table.encoders.categories import MISSING, CategoryEncoder
from .captions import by_zone, caption
from .scene import Scene

MAX_BARS = 10  # more labels than this overlap at the plot's height
DOTS = 8  # hypotheses; each is a column of dots
HELP = (
    "A bar is the chance of a yes for that value; click it to answer such a row. Each column of dots is one "
    "hypothesis, a guess that fits your answers, with a blue dot where it says yes."
)


def category_bars(scene: Scene, column: CategoryEncoder) -> Plot:
    """A bar for the chance of yes, and beside it a column of dots for each hypothesis."""
    rows, every = _layout(scene.framing, column)
    codes = _codes(scene, column, rows)
    chances = _chances(scene, column, rows)
    texts = [column.display(code) or "(missing)" for code in codes]
    names, heights = labels(texts, 22), list(range(len(codes)))
    common = {"type": "bar", "orientation": "h", "y": heights, "customdata": rows.tolist(), "showlegend": False}
    colours = np.take(ZONE_COLOURS, zones(chances)).tolist()
    bars = {"x": chances.round(3).tolist(), "marker": {"color": colours}, "hoverinfo": "skip", **common}
    # A bar at 0% has nothing to point at, so its whole line takes the pointer.
    lines = {
        "x": [1] * len(rows),
        "marker": {"color": "rgba(0,0,0,0)"},
        "hovertext": [f"{plain(text, 80)}: {chance:.0%}" for text, chance in zip(texts, chances, strict=True)],
        "hovertemplate": "%{hovertext}<extra></extra>",
        **common,
    }

    def marks(name: str, marked: Ints, at: Floats) -> Spec:
        found = np.flatnonzero(np.isin(codes, _codes(scene, column, marked)))
        look = {"name": name, "marker": MARKS[name], "hoverinfo": "skip", "showlegend": bool(len(found))}
        return scatter("markers", at[found].round(3).tolist(), found.tolist(), **look)

    traces = [
        bars,
        lines,
        *zone_keys(ZONE_COLOURS[1]),
        marks("yes", scene.answered(1), np.full(len(codes), 1.1)),
        marks("no", scene.answered(0), np.full(len(codes), -0.1)),
        marks("this row", scene.current, chances),
    ]
    layout = {
        "xaxis": axis("chance of yes", range=[-0.17, 1.17], tickformat=".0%", tickvals=[0, 0.5, 1]),
        "yaxis": axis(tickvals=heights, ticktext=names, range=[-0.6, len(codes) - 0.4], showgrid=False),
    }
    if scene.has_boundary:
        traces.append(_dots(scene.draws(scene.slice({column: scene.values(column, rows)}), DOTS) > 0))
        layout["xaxis"]["domain"] = [0, 0.68]
        layout["xaxis2"] = axis(f"{DOTS} guesses", domain=[0.7, 1], anchor="y", showticklabels=False, showgrid=False)
    zone = zones(all_chances := _chances(scene, column, every))
    values = np.array([column.display(code) or "missing" for code in _codes(scene, column, every)], object)
    finding = by_zone(values[zone == 2].tolist(), values[zone == 1].tolist())
    left_out = f"Showing {len(rows)} of {len(every):,} values." * (len(rows) < len(every))
    told = caption(scene, [column], all_chances, finding, left_out)
    return Plot(figure(traces, barmode="overlay", **layout), told, (column,), help=HELP)


def _layout(scene: Scene, column: CategoryEncoder) -> tuple[Ints, Ints]:
    """A row for each bar, from the bottom up, and a row for every value."""
    every = _examples(scene, column)
    chances = _chances(scene, column, every)
    shown = _balanced(chances)
    order = np.argsort(_codes(scene, column, every[shown]) if column.is_ordered else chances[shown], kind="stable")
    return every[shown][order], every


def _chances(scene: Scene, column: CategoryEncoder, rows: Ints) -> Floats:
    return scene.space.probability(scene.slice({column: scene.values(column, rows)}))


def _dots(says_yes: np.ndarray) -> Spec:
    hypothesis, height = np.indices(says_yes.shape).reshape(2, -1).tolist()
    colours = np.where(says_yes.ravel(), YES, CLOUD).tolist()
    sizes = (3 + 4 * says_yes.ravel()).tolist()
    marker = {"color": colours, "size": sizes, "line": {"width": 0}, "opacity": 1}
    return scatter("markers", hypothesis, height, xaxis="x2", marker=marker, **QUIET)


def _examples(scene: Scene, column: CategoryEncoder) -> Ints:
    """A row for each value: this row's, those answered, then the commonest."""
    codes = np.nan_to_num(scene.snapshot.table.values(column), nan=MISSING).astype(int) + 1
    counts, first = np.bincount(codes), np.zeros(codes.max() + 1, int)
    first[codes] = np.arange(len(codes))
    answered = scene.snapshot.answered[~np.isnan(scene.said)][::-1]
    rows = np.concatenate(
        [[scene.through], answered, first[np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]]]
    )
    return np.asarray(rows[np.sort(np.unique(_codes(scene, column, rows), return_index=True)[1])])


def _balanced(chances: Floats) -> Ints:
    """The first value, then the others from each zone in turn."""
    by_zone = [1 + np.flatnonzero(zones(chances[1:]) == zone)[:MAX_BARS] for zone in (2, 0, 1)]
    return np.array([0, *(number for number in chain(*zip_longest(*by_zone)) if number)][:MAX_BARS])


def _codes(scene: Scene, column: CategoryEncoder, rows: Ints) -> Floats:
    return np.nan_to_num(scene.values(column, rows), nan=MISSING)
