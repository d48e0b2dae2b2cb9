"""The version space shrinking, answer by answer."""

from math import log10

from ....plots.plot import Plot
from ....plots.style import DASHES, MAX_POINTS, SERIES, axis, figure, plain
from ..snapshot import Snapshot


def shrinkage(snapshot: Snapshot) -> Plot:
    """Each point carries its number of steps as `customdata`, for going back to it."""
    curve, wordings = snapshot.recorded_curve(), snapshot.questions.wordings
    curve = curve[:: -(len(curve) * len(wordings) // MAX_POINTS + 1)][::-1]
    common = {
        "type": "scatter",
        "x": [point.answers for point in curve],
        "customdata": [point.steps for point in curve],
    }
    traces = [
        {
            "name": plain(wording, 22),
            "mode": "lines" if len(curve) > 1 else "markers",
            "y": [point.bits[number] for point in curve],
            "marker": {"color": SERIES[number % 6]},
            "line": {"color": SERIES[number % 6], "dash": DASHES[number // 6], "width": 2},
            "hovertemplate": "%{y:.1f} bits after %{x}",
            **common,
        }
        for number, wording in enumerate(wordings)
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
    last = max(len(snapshot.answered), 10)
    spec = figure(
        [*traces, doubt],
        xaxis=axis("answers", range=[0, last * 1.02], showgrid=False),
        yaxis=axis("bits", range=[1.08 * lowest, -0.04 * lowest], nticks=3),
        yaxis2=axis(
            "rows",
            type="log",
            range=[0, 1.05 * log10(most_doubt)],
            dtick=1 + int(log10(most_doubt) // 3.5),
            overlaying="y",
            side="right",
            showgrid=False,
        ),
        hovermode="x",
    )
    caption = "Each bit lost halves the hypotheses that still fit your answers."
    return Plot(spec, caption, title="Version space")
