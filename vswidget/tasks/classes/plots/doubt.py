"""Each class's doubt, answer by answer."""

from ....plots.plot import Plot
from ....plots.style import MAX_POINTS, axis, figure
from ....table.display import shorten_apart
from ..snapshot import ClassSnapshot
from .scene import ClassScene


def class_doubt(snapshot: ClassSnapshot, position: int | None = None) -> Plot:
    """Each point carries its number of steps as `customdata`, for going back to it."""
    scene, curve = ClassScene(snapshot, position), snapshot.recorded_curve()
    curve = curve[:: -(len(curve) * len(scene.shown) // MAX_POINTS + 1)][::-1]
    traces = [
        {
            "type": "scatter",
            "mode": "lines" if len(curve) > 3 else "lines+markers",  # an import leaves a single point
            "showlegend": position is None or len(scene.shown) == len(snapshot.classes),
            "name": scene.name(number),
            "x": [point.answers for point in curve],
            "y": [point.bits[number] or None for point in curve],
            "customdata": [point.steps for point in curve],
            "connectgaps": True,
            "line": {"color": scene.colour(number), "width": 1.5},
            "hovertemplate": "after %{x}",
        }
        for number in scene.shown
    ]
    across = axis("answers", range=[0, 1.02 * max(len(snapshot.answered), 10)], showgrid=False)
    spec = figure(traces, xaxis=across, yaxis=axis("doubt", rangemode="tozero", tickvals=[0], ticktext=["none"]))
    doubt = {number: bits for number in scene.shown if (bits := curve[-1].bits[number])}
    caption = "Each class gets a line, which falls as the model grows sure of it."
    if len(doubt) > 1:
        least, *_, most = (str(snapshot.classes[number]) for number in sorted(doubt, key=doubt.__getitem__))
        caption = "The model is surest of “{}”, and least sure of “{}”.".format(*shorten_apart([least, most], 24))
    help = "A line is what is still unknown about a class, in bits for each row that it has. Lower is surer."
    return Plot(spec, caption, title="Doubt", help=help)
