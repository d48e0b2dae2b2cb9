"""Matches found against rows read, in a search for every match."""

import numpy as np

from ...plots.plot import Plot
from ...plots.style import MAX_POINTS, YES, axis, count_axis, figure
from ...table.display import plural
from ..match.outlook import ranges_at
from .method import Search

LEAST_FOUND = 4  # the end of the axis at first, so that one answer does not fill the plot


def matches_found(search: Search) -> Plot:
    """Beside it, what reading in random order would find, if the table has as many matches as are predicted."""
    found = np.append(0, np.cumsum(search.trail.matched))
    last, total = len(found) - 1, int(found[-1])
    read = np.unique(np.linspace(0, last, MAX_POINTS).round().astype(int))
    curve = {
        "name": f"{total:,} found",
        "x": read.tolist(),
        "y": found[read].tolist(),
        "line": {"color": YES, "width": 2, "shape": "hv"},
        "hovertemplate": "%{y:,} in %{x:,} rows<extra></extra>",
    }
    by_chance = {
        "name": "in random order (estimate)",
        "x": [0, last],
        "y": [0, round(last * ranges_at(search).predicted / max(len(search.table.inside), 1), 2)],
        "line": {"color": "rgb(128,128,128)", "width": 1, "dash": "dot"},
        "hoverinfo": "skip",
    }
    top = max(total, LEAST_FOUND)
    spec = figure(
        [{"type": "scatter", "mode": "lines"} | line for line in [curve, by_chance][: 1 + bool(total)]],
        xaxis=count_axis("rows read", last),
        yaxis=axis(range=[-0.15 * top, 1.08 * top], nticks=4),
        hovermode="x",
    )
    dry = last - int(np.searchsorted(found, total))
    caption = f"{plural(total, 'match')} in {plural(last, 'row')}" + f", and none in the last {dry:,}" * (
        0 < dry < last
    )
    help = "The curve flattens as the matches run out. The dotted line is what reading in random order would find."
    return Plot(spec, f"{caption}.", title="Matches found", help=help)
