"""How well each tag's rows stand apart from the rest, and how the doubt about it has fallen."""

import numpy as np
from scipy.special import logit

from ...engine.arrays import Floats
from ...plots.doubt import doubt_lines
from ...plots.plot import Plot
from ...plots.style import CLOUD, QUIET, SERIES, Spec, axis, figure, labels, row_marks, scatter
from ...table.display import shorten
from .snapshot import TagSnapshot

PROBED_ROWS = 2_000
REACH = 7.0  # log odds at either end
BINS = 56
MAX_MARKS = 40  # of each side on one strip; more would hide what is under them
TICKS = {0.01: "1%", 0.1: "10%", 0.5: "50%", 0.9: "90%", 0.99: "99%"}
HELP = "Grey is the table, and the bar is the tag's threshold. Each answer is placed as if it had not been given."


def tag_strips(snapshot: TagSnapshot, position: int | None, axes_of: TagSnapshot) -> Plot:
    """A strip for each of a few tags. Answers stand where the other answers would put them."""
    fit = snapshot.fit
    shown = _shown(axes_of, position)
    thresholds = snapshot.thresholds()
    chances = fit.probabilities(snapshot.table.sample(PROBED_ROWS))
    traces = [part for level, tag in enumerate(shown) for part in _strip(level, chances[:, tag], thresholds[tag])]
    for name, value, offset in (("no", 0, 0.15), ("yes", 1, -0.15)):
        said = fit.values[:, shown] == value
        rows, levels = np.nonzero(said & (said[::-1].cumsum(axis=0)[::-1] <= MAX_MARKS))
        places = _places(fit.held_out[:, shown][rows, levels])
        traces.append(row_marks(name, fit.positions[rows], places, (levels + offset).tolist()))
    levels = np.arange(len(shown))
    if position is not None:
        own = np.array(list(snapshot.guesses(position).values()))[shown]
        traces.append(row_marks("this row", np.full(len(shown), position), _places(own), levels.tolist()))
    ticks = {"tickvals": _places(np.array(list(TICKS))), "ticktext": list(TICKS.values())}
    names = labels([str(snapshot.names[tag]) for tag in shown], 16)
    spec = figure(
        traces,
        xaxis=axis("chance of the tag", range=[-REACH - 0.3, REACH + 0.3], **ticks),
        yaxis=axis(range=[len(shown) - 0.5, -0.5], tickvals=levels.tolist(), ticktext=names, showgrid=False),
    )
    which = "with the most answers" if position is None else "likeliest for this row"
    note = f" These are the {len(shown)} tags {which}." if len(shown) < len(snapshot.names) else ""
    return Plot(spec, _finding(snapshot, shown) + note, title="Tags", help=HELP)


def tag_doubt(snapshot: TagSnapshot, position: int | None) -> Plot:
    shown = _shown(snapshot, position)
    names = [str(snapshot.names[tag]) for tag in shown]
    lines = dict(zip(shown, zip(names, SERIES, strict=False), strict=True))
    return doubt_lines(snapshot.past.curve(), len(snapshot.fit.positions), lines, "tag")


def _strip(level: int, chances: Floats, threshold: float) -> list[Spec]:
    counts, edges = np.histogram(_places(chances), BINS, (-REACH, REACH))
    widths = 0.42 * np.log1p(counts) / np.log(2 + counts.max())
    x = (edges[1:] + edges[:-1]) / 2
    outline = np.round([np.append(x, x[::-1]), level + np.append(widths, -widths[::-1])], 2).tolist()
    cut = _places(np.full(2, threshold))
    grey = {"color": "rgb(128,128,128)", "width": 2}
    return [
        scatter("none", *outline, fill="toself", fillcolor=CLOUD, **QUIET),
        scatter("lines", cut, [level - 0.42, level + 0.42], line=grey, **QUIET),
    ]


def _places(chances: Floats) -> list[float]:
    return list(logit(chances.astype(float)).clip(-REACH, REACH).round(2).tolist())


def _finding(snapshot: TagSnapshot, shown: list[int]) -> str:
    fit = snapshot.fit
    thresholds = snapshot.thresholds()
    checked = [tag for tag in shown if fit.yeses[tag] > 1]
    if not checked:
        return "Each tag gets a strip, on which its rows move to the right."
    missed = {tag: np.mean(fit.held_out[fit.values[:, tag] == 1, tag] <= thresholds[tag]) for tag in checked}
    if not missed[worst := max(missed, key=missed.__getitem__)]:
        return "The model would have found these tags wherever you gave them."
    return f"The model would have missed {missed[worst]:.0%} of your “{shorten(str(snapshot.names[worst]), 24)}” rows."


def _shown(snapshot: TagSnapshot, position: int | None) -> list[int]:
    ranks = np.array(snapshot.fit.yeses if position is None else list(snapshot.guesses(position).values()), float)
    if snapshot.training.focus is not None:
        ranks[snapshot.training.focus] = np.inf
    return sorted(np.argsort(-ranks, kind="stable")[: len(SERIES)].tolist())
