"""The doubt about each class or tag, answer by answer."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..table.display import shorten_apart
from .plot import Plot
from .style import axis, count_axis, figure, labels, scatter, thinned


def doubt_lines(curve: Sequence[Any], answers: int, lines: Mapping[int, tuple[str, str]], noun: str) -> Plot:
    """`lines` has a name and a colour by the number of each that is drawn.

    Each point carries its number of steps as `customdata`, for going back to it.
    """
    curve = thinned(curve, len(lines))
    traces = [
        scatter(
            "lines" if len(curve) > 3 else "lines+markers",  # an import leaves a single point
            [point.answers for point in curve],
            [point.bits[number] or None for point in curve],
            name=name,
            showlegend=len(lines) > 1,
            customdata=[point.steps for point in curve],
            connectgaps=True,
            line={"color": lines[number][1], "width": 1.5},
            hovertemplate="after %{x}",
        )
        for number, name in zip(lines, labels([name for name, _ in lines.values()], 18), strict=True)
    ]
    top = max(bits for trace in traces for bits in [*trace["y"], 0.1] if bits) if traces else 1
    upright = axis(range=[-0.15 * top, 1.1 * top], tickvals=[0, top], ticktext=["sure", "unsure"])
    spec = figure(traces, xaxis=count_axis("answers", answers), yaxis=upright)
    doubt = {number: bits for number in lines if (bits := curve[-1].bits[number])}
    caption = f"A line falls as the model grows sure of its {noun}."
    if len(doubt) > 1 and curve[-1].answers:
        least, *_, most = (lines[number][0] for number in sorted(doubt, key=doubt.__getitem__))
        caption = "Surest of “{}”, and least sure of “{}”.".format(*shorten_apart([least, most], 20))
    help = f"A line is what is still unknown about a {noun}, in bits for each row that it has. Lower is surer."
    return Plot(spec, caption, title="Doubt", help=help)
