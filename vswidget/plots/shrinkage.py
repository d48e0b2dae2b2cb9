"""The version space shrinking, answer by answer."""

from ..results.snapshot import Snapshot
from .style import DASHES, SERIES, Spec, axis, figure, plain

MAX_POINTS = 600


def shrinkage(snapshot: Snapshot) -> Spec:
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
            "line": {"color": SERIES[number % 6], "dash": DASHES[number // 6 % 3], "width": 2},
            "hovertemplate": "%{y:.1f} bits after %{x}",
            **common,
        }
        for number, wording in enumerate(wordings)
    ]
    doubt = {
        "name": "rows in doubt",
        "mode": "lines",
        "y": [max(round(point.doubt), 1) for point in curve],
        "yaxis": "y2",
        "line": {"color": "rgba(128,128,128,0.6)", "width": 1},
        "fill": "tozeroy",
        "fillcolor": "rgba(128,128,128,0.12)",
        "hovertemplate": "about %{y:,} after %{x}",
        "showlegend": False,
        **common,
    }
    last = max(len(snapshot.answered), 10)
    return figure(
        [*traces, doubt],
        xaxis=axis("answers", range=[0, last * 1.02], showgrid=False),
        yaxis=axis("volume left (bits)", rangemode="nonpositive" if len(curve) > 1 else "normal"),
        yaxis2=axis("rows in doubt (grey)", type="log", dtick=1, overlaying="y", side="right", showgrid=False),
        showlegend=1 < len(wordings) <= 6,
    )
