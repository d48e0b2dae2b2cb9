"""Learning curves, in panels that share a legend."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

COLOURS = ("#1580c4", "#d55e00", "#e69f00", "#009e73", "#7fcdbb", "#cc79a7", "#555555", "#aaaaaa", "#882255", "#000000")


def draw(
    panels: Mapping[str, Mapping[str, pd.Series]], methods: Sequence[str], measure: str, path: Path, columns: int
) -> None:
    """The first of the `methods` stands out."""
    from matplotlib.figure import Figure

    rows, lines = -(-len(panels) // columns), {}
    figure = Figure(figsize=(11, 0.6 + 2.3 * rows), layout="constrained")
    for number, (title, curves) in enumerate(panels.items()):
        axes = figure.add_subplot(rows, columns, number + 1, title=title)
        axes.spines[["top", "right"]].set_visible(False)
        axes.set(ylabel="" if number % columns else measure, xlabel="answers" * (number >= len(panels) - columns))
        for method, curve in curves.items():
            place = methods.index(method)
            style = {"linewidth": 1.2} if place else {"linewidth": 2.5, "zorder": 3}
            lines[method] = axes.plot(curve, color=COLOURS[place], **style)[0]  # type: ignore[arg-type]
    shown = [method for method in methods if method in lines]
    figure.legend([lines[method] for method in shown], shown, loc="outside lower center", ncols=5, frameon=False)
    figure.savefig(path, dpi=90)
