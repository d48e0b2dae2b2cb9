"""Hypotheses over the values of a categorical column."""

from itertools import chain, zip_longest

import numpy as np

from ....engine.arrays import Floats, Ints
from ....plots.plot import Plot
from ....plots.style import CLOUD, MARKS, QUIET, YES, ZONE_COLOURS, Spec, axis, figure, plain, zone_keys, zones
from ....table.encoders.categories import MISSING, CategoryEncoder
from .captions import caption
from .scene import Scene

MAX_BARS = 10  # more labels than this overlap at the plot's height
DOTS = 8  # hypotheses; each is a column of dots


def category_bars(scene: Scene, column: CategoryEncoder) -> Plot:
    """A bar for the chance of yes, and beside it a column of dots for each hypothesis."""
    examples = _examples(scene, column)
    every = scene.space.probability(scene.slice({column: scene.values(column, examples)}))
    shown = _balanced(every)
    codes = _codes(scene, column, examples[shown])
    order = np.argsort(codes if column.is_ordered else every[shown], kind="stable")
    codes, rows, chances = codes[order], examples[shown][order], every[shown][order]

    names, heights = [plain(column.display(code) or "(missing)", 22) for code in codes], list(range(len(codes)))
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": chances.round(3).tolist(),
        "y": heights,
        "hovertext": names,
        "customdata": rows.tolist(),
        "hovertemplate": "%{hovertext}: %{x:.0%}<extra></extra>",
        "marker": {"color": np.take(ZONE_COLOURS, zones(chances)).tolist()},
        "showlegend": False,
    }

    def marks(name: str, marked: Ints, at: Floats) -> Spec:
        found = np.flatnonzero(np.isin(codes, _codes(scene, column, marked)))
        place = {"x": at[found].round(3).tolist(), "y": found.tolist(), "showlegend": bool(len(found))}
        return {"type": "scatter", "mode": "markers", "name": name, "marker": MARKS[name], "hoverinfo": "skip", **place}

    answered, ends = scene.snapshot.answered, np.ones(len(codes))
    traces = [
        bars,
        *zone_keys(ZONE_COLOURS[1]),
        marks("yes", answered[scene.said == 1], 1.1 * ends),
        marks("no", answered[scene.said == 0], -0.1 * ends),
        marks("this row", scene.current, chances),
    ]
    layout = {
        "xaxis": axis("chance of yes", range=[-0.17, 1.17], tickformat=".0%", tickvals=[0, 0.5, 1]),
        "yaxis": axis(tickvals=heights, ticktext=names, range=[-0.6, len(codes) - 0.4], showgrid=False),
    }
    if scene.has_boundary:
        traces.append(_dots(scene.draws(scene.slice({column: scene.values(column, rows)}), DOTS) > 0))
        layout["xaxis"]["domain"] = [0, 0.68]
        layout["xaxis2"] = axis(f"{DOTS} hypotheses", domain=[0.7, 1], anchor="y", showticklabels=False, showgrid=False)
    note = _left_out(scene, every, shown)
    return Plot(figure(traces, **layout), caption(scene, [column], every, note), (column,))


def _dots(says_yes: np.ndarray) -> Spec:
    hypothesis, height = np.indices(says_yes.shape).reshape(2, -1).tolist()
    colours, sizes = np.where(says_yes.ravel(), YES, CLOUD).tolist(), (3 + 4 * says_yes.ravel()).tolist()
    marker = {"color": colours, "size": sizes, "line": {"width": 0}, "opacity": 1}
    return {
        "type": "scatter",
        "mode": "markers",
        "xaxis": "x2",
        "x": hypothesis,
        "y": height,
        "marker": marker,
        **QUIET,
    }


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


def _left_out(scene: Scene, chances: Floats, shown: Ints) -> str:
    if len(shown) == len(chances):
        return ""
    no, unsure, yes = np.bincount(zones(chances), minlength=3)
    split = "" if scene.blank else f" ({yes:,} yes, {unsure:,} unsure, {no:,} no)"
    return f"Showing {len(shown)} of {len(chances):,} values{split}."


def _codes(scene: Scene, column: CategoryEncoder, rows: Ints) -> Floats:
    return np.nan_to_num(scene.values(column, rows), nan=MISSING)
