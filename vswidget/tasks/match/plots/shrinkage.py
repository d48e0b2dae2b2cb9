"""The version space shrinking, answer by answer."""

from collections.abc import Sequence
from math import log10

from ....core.training import CurvePoint
from ....plots.plot import Plot
from ....plots.style import DASHES, SERIES, axis, count_axis, figure, labels, thinned
from ....table.display import plural
from ..snapshot import Snapshot

RECENT = 10  # answers, over which a trend is told
HELP = (
    "A line is a question's version space: all the guesses that still fit your answers. It falls by one bit each time "
    "that they are halved. The grey area is the rows that the model is unsure of."
)


def shrinkage(snapshot: Snapshot) -> Plot:
    """Each point carries its number of steps as `customdata`, for going back to it."""
    wordings = snapshot.questions.wordings
    curve = thinned(snapshot.past.curve(), len(wordings))
    common = {
        "type": "scatter",
        "x": [point.answers for point in curve],
        "customdata": [point.steps for point in curve],
    }
    traces = [
        {
            "name": name,
            "mode": "lines" if len(curve) > 1 else "markers",
            "y": [point.bits[number] for point in curve],
            "marker": {"color": SERIES[number % 6]},
            "line": {"color": SERIES[number % 6], "dash": DASHES[number // 6], "width": 2},
            "text": [_left(point.bits[number]) for point in curve],
            "hovertemplate": "%{text} after %{x}",
            **common,
        }
        for number, name in enumerate(labels(wordings, 22))
    ]
    doubt = {
        "name": "rows in doubt",
        "mode": "lines",
        "y": [round(point.doubt) or None for point in curve],
        "yaxis": "y2",
        "connectgaps": True,
        "line": {"color": "rgba(128,128,128,0.6)", "width": 1},
        "fill": "tozeroy",
        "fillcolor": "rgba(128,128,128,0.12)",
        "hovertemplate": "about %{y:,} after %{x}",
        **common,
    }
    lowest = min(-4, *snapshot.bits, *(bits or 0 for point in curve for bits in point.bits))
    most_doubt = max(10, *(point.doubt for point in curve))
    spec = figure(
        [*traces, doubt],
        xaxis=count_axis("answers", len(snapshot.answered)),
        yaxis=axis(range=[1.15 * lowest, -0.08 * lowest], tickvals=[0, lowest], ticktext=["more", "less"]),
        yaxis2=axis(type="log", range=[0, 1.05 * log10(most_doubt)], overlaying="y", visible=False),
        hovermode="x",
    )
    return Plot(spec, _trend(curve), title="What is left to learn", help=HELP)


def _left(bits: float | None) -> str:
    if bits is None or bits > -1:
        return "most left"
    return f"1 in {2**-bits:,.0f} left" if bits > -30 else "under 1 in a billion left"


def _trend(curve: Sequence[CurvePoint]) -> str:
    if not (last := curve[-1]).answers:
        return "The lines will fall as you answer."
    if not (now := round(last.doubt)):
        return "Almost no row is still in doubt."
    doubt = f"About {plural(now, 'row')} in doubt"
    then = next((point for point in reversed(curve) if 0 < point.answers <= last.answers - RECENT), last)
    if (before := round(then.doubt)) == now:
        return f"{doubt}."
    return f"{doubt}, {'down' if now < before else 'up'} from {before:,} at answer {then.answers:,}."
