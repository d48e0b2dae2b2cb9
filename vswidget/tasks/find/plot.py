"""Matches found against rows read, in a search for every match."""

import numpy as np

from ...plots.plot import Plot
from ...plots.style import MAX_POINTS, YES, axis, count_axis, figure, scatter
from ...table.display import plural
from ..match.outlook import ranges_at
from .method import Search

LEAST_FOUND = 4  # the end of the axis at first, so that one answer does not fill the plot


def matches_found(search: Search) -> Plot:
    """Beside it, what reading in random order would find, if the table has as many matches as are predicted."""
    found = np.append(0, np.cumsum(search.trail.matched))
    last, total = len(found) - 1, int(found[-1])
    read = np.unique(np.linspace(0, last, MAX_POINTS).round().astype(int))
    steps, dotted = {"color": YES, "width": 2, "shape": "hv"}, {"color": "rgb(128,128,128)", "width": 1, "dash": "dot"}
    hover = "%{y:,} in %{x:,} rows<extra></extra>"
    traces = [scatter("lines", read.tolist(), found[read].tolist(), name="found", line=steps, hovertemplate=hover)]
    if total:
        by_chance = [0, round(last * ranges_at(search).predicted / max(len(search.table.inside), 1), 2)]
        traces.append(
            scatter("lines", [0, last], by_chance, name="in random order (estimate)", line=dotted, hoverinfo="skip")
        )
    top = max(total, LEAST_FOUND)
    spec = figure(
        traces,
        xaxis=count_axis("rows read", last),
        yaxis=axis(range=[-0.15 * top, 1.08 * top], nticks=4),
        hovermode="x",
    )
    dry = last - int(np.searchsorted(found, total))
    lately = f", and none in the last {dry:,}" if 0 < dry < last else ""
    caption = f"{plural(total, 'match')} in {plural(last, 'row')}{lately}."
    help = "The curve flattens as the matches run out. The dotted line is what reading in random order would find."
    return Plot(spec, caption, title="Matches found", help=help)
