"""How well each tag's rows stand apart from the rest, and how the doubt about it has fallen."""

import numpy as np

from ...plots.doubt import doubt_lines
from ...plots.plot import Plot
from ...plots.strips import Strip, strips
from ...plots.style import SERIES
from ...table.display import shorten_apart
from .snapshot import TagSnapshot

PROBED_ROWS = 2_000


def tag_strips(snapshot: TagSnapshot, position: int | None, axes_of: TagSnapshot) -> Plot:
    """A strip for each of a few tags. Answers stand where the other answers would put them."""
    fit, rows, shown = snapshot.fit, snapshot.table.sample(PROBED_ROWS), _shown(axes_of, position)
    chances, thresholds = fit.model.probabilities(snapshot.fit.table.take(rows)), snapshot.thresholds()
    own = [None] * len(snapshot.names) if position is None else list(snapshot.guesses(position).values())
    lines = [
        Strip(
            str(snapshot.names[tag]),
            chances[:, tag],
            thresholds[tag],
            fit.positions,
            fit.held_out[:, tag],
            fit.values[:, tag],
            own[tag],
        )
        for tag in shown
    ]
    caption = "Each tag gets a strip, on which its rows move to the right."
    checked = [tag for tag in shown if fit.yeses[tag] > 1]
    if checked:
        right = {tag: np.mean(fit.held_out[fit.values[:, tag] == 1, tag] > thresholds[tag]) for tag in checked}
        worst = min(right, key=right.__getitem__)
        name = shorten_apart([str(snapshot.names[worst])], 24)[0]
        missed = f"The model would have missed {1 - right[worst]:.0%} of your “{name}” rows."
        caption = missed if right[worst] < 1 else "The model would have found these tags wherever you gave them."
    which = "with the most answers" if position is None else "likeliest for this row"
    caption += f" Only the {len(shown)} tags {which}." * (len(shown) < len(snapshot.names))
    help = "Grey is the table, and the bar is the tag's threshold. Each answer is placed as if it had not been given."
    return Plot(strips(lines, "chance of the tag", position), caption, title="Tags", help=help)


def tag_doubt(snapshot: TagSnapshot, position: int | None) -> Plot:
    shown = _shown(snapshot, position)
    names = [str(snapshot.names[tag]) for tag in shown]
    lines = dict(zip(shown, zip(names, SERIES, strict=False), strict=True))
    return doubt_lines(snapshot.recorded_curve(), len(snapshot.fit.positions), lines, "tag")


def _shown(snapshot: TagSnapshot, position: int | None) -> list[int]:
    ranks = np.array(snapshot.fit.yeses if position is None else list(snapshot.guesses(position).values()), float)
    if snapshot.training.focus is not None:
        ranks[snapshot.training.focus] = np.inf
    return sorted(np.argsort(-ranks, kind="stable")[: len(SERIES)].tolist())
