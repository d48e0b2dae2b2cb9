"""The doubt about each class or tag, answer by answer."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..table.display import shorten_apart
from .plot import Plot
from .style import MAX_POINTS, axis, figure, labels


def doubt_lines(
    curve: Sequence[Any], answers: int, lines: Mapping[int, tuple[str, str]], noun: str, legend: bool = True
) -> Plot:
    """`lines` has a name and a colour by the number of each that is drawn.

    Each point carries its number of steps as `customdata`, for going back to it.
    """
    curve = curve[:: -(len(curve) * len(lines) // MAX_POINTS + 1)][::-1]
    traces = [
        {
            "type": "scatter",
            "mode": "lines" if len(curve) > 3 else "lines+markers",  # an import leaves a single point
            "showlegend": legend,
            "name": name,
            "x": [point.answers for point in curve],
            "y": [point.bits[number] or None for point in curve],
            "customdata": [point.steps for point in curve],
            "connectgaps": True,
            "line": {"color": lines[number][1], "width": 1.5},
            "hovertemplate": "after %{x}",
        }
        for number, name in zip(lines, labels([name for name, _ in lines.values()], 18), strict=True)
    ]
    across = axis("answers", range=[0, 1.02 * max(answers, 10)], showgrid=False)
    spec = figure(traces, xaxis=across, yaxis=axis("doubt", rangemode="tozero", tickvals=[0], ticktext=["none"]))
    doubt = {number: bits for number in lines if (bits := curve[-1].bits[number])}
    caption = f"Each {noun} gets a line, which falls as the model grows sure of it."
    if len(doubt) > 1:
        least, *_, most = (lines[number][0] for number in sorted(doubt, key=doubt.__getitem__))
        caption = "The model is surest of “{}”, and least sure of “{}”.".format(*shorten_apart([least, most], 24))
    help = f"A line is what is still unknown about a {noun}, in bits for each row that it has. Lower is surer."
    return Plot(spec, caption, title="Doubt", help=help)
