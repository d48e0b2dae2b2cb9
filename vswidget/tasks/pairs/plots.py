"""Where the matches lie along two comparisons, and how the doubt has fallen."""

from dataclasses import replace

import numpy as np

from ...plots.doubt import doubt_lines
from ...plots.plot import Plot, in_words
from ...plots.scale import check_axes
from ...plots.style import MARKS, NO, YES, ZONES, Spec, axis, figure, plain, row_marks, zones
from .candidates.lining_up import OVERALL
from .snapshot import PairSnapshot

DOTS = 350  # of each zone, so that the few matches show among the many others
MISSING = -0.1  # where a pair stands if a value is missing
COLOURS = (NO, "rgb(128,128,128)", YES)


def likeness_plot(
    snapshot: PairSnapshot, position: int | None, x: str | None, y: str | None, axes_of: PairSnapshot
) -> Plot:
    table = snapshot.table
    fit = snapshot.fit
    rng = np.random.default_rng(0)
    columns = {column.name: column for column in snapshot.questions.columns}
    telling = _telling(axes_of)
    check_axes(columns, x, y)
    others = [name for name in [OVERALL, *telling] if name in columns and name not in (x, y)] or list(columns)
    x = x or others.pop(0)
    y = y or (others or [x])[0]

    def marks(name: str, rows: np.ndarray, marker: Spec, spread: float = 0) -> Spec:
        values = (np.nan_to_num(table.frame[name].to_numpy()[rows], nan=MISSING) for name in (x, y))
        across, up = ((own + rng.uniform(-spread, spread, len(rows))).round(3).tolist() for own in values)
        return row_marks(name, rows, across, up, marker)

    traces = []
    zone = zones(snapshot.probabilities[table.inside])
    for number, (name, colour) in enumerate(zip(ZONES, COLOURS, strict=True)):
        rows = table.inside[zone == number]
        marker = {"color": colour, "size": 4, "opacity": 0.3}
        traces.append(marks(name, rows[:: len(rows) // DOTS + 1], marker, 0.012))
    traces += [
        marks("no", fit.positions[~fit.labels][-DOTS:], MARKS["no"]),
        marks("yes", fit.positions[fit.labels][-DOTS:], MARKS["yes"]),
        marks("this pair", np.array([] if position is None else [position], int), MARKS["this row"]),
    ]
    scale = {
        "range": [MISSING - 0.05, 1.05],
        "tickvals": [MISSING, 0.1, 0.5, 1],
        "ticktext": ["missing", "unlike", "", "equal"],
    }
    spec = figure(traces, xaxis=axis(plain(x), **scale), yaxis=axis(plain(y), **scale))
    caption = (
        f"The model goes mostly by {in_words([f'“{name}”' for name in telling[:2]])}."
        if telling and len(fit.positions)
        else "Pairs that are more alike lie further up and to the right."
    )
    help = "Each dot is a pair, placed by how alike its rows are. Of the many unlike pairs only some are drawn."
    return Plot(spec, caption, (columns[x], columns[y]), title="How alike the pairs are", help=help)


def doubt_plot(snapshot: PairSnapshot) -> Plot:
    plot = doubt_lines(snapshot.past.curve(), len(snapshot.training.said), {0: ("doubt", YES)}, "pair")
    help = "The line is what is still unknown about which pairs match, in bits for each match. Lower is surer."
    return replace(plot, caption="It falls as the model grows sure which pairs match.", help=help)


def _telling(snapshot: PairSnapshot) -> list[str]:
    """The fields, by how much they move the log odds among the pairs that are not clear."""
    fit, design = snapshot.fit, snapshot.design
    rows = np.flatnonzero(np.abs(fit.logits) < 6)
    parts = fit.rows(rows[:: len(rows) // 2_000 + 1])[:, : len(design.terms)] * fit.weights[: len(design.terms)]
    names = [name for name in snapshot.pairs.measures if name != OVERALL]
    return sorted(names, key=lambda name: -np.std(parts @ design.about([name])) if len(parts) else 0)
