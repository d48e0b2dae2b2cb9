"""The words that speak most for a yes and for a no."""

import numpy as np

from ....engine.arrays import largest
from ....handover.explanation.weights import word_slopes
from ....plots.plot import Plot, in_words, sentences
from ....plots.style import NO, YES, Spec, axis, figure, labels
from ....table.encoders.text import TextEncoder
from .scene import Scene

BARS = 10  # on each side; more labels than this overlap at the plot's height
CANDIDATES = 1_500  # of the table's commonest words, and as many from the answered rows
RECENT = 300  # answered rows whose words are candidates
HELP = "A bar is how far a word moves a typical text towards yes, in blue, or towards no, in orange."


def words(scene: Scene, column: TextEncoder) -> Plot:
    """A bar is what a word adds to a typical text that has it. Of two equal words the commoner is listed."""
    row = scene.snapshot.rows[scene.question].take(np.array([scene.through]))
    if scene.blank and not row.has_lead:
        hidden = axis(visible=False)
        caption = "No answers yet. The words that speak for yes and for no will appear here."
        return Plot(figure([], xaxis=hidden, yaxis=hidden), caption, (column,), title="Words")
    values, lexicon = scene.snapshot.table.values(column), column.lexicon
    answered = values[scene.snapshot.answered[-RECENT:]].sparse
    sample = values[scene.probed].sparse
    assert answered is not None
    assert sample is not None
    texts, totals = (np.bincount(sample.indices, w, len(lexicon.words)).astype(float) for w in (None, sample.data))
    seen = np.unique(answered.indices)
    numbers = np.union1d(largest(texts, CANDIDATES), seen[largest(texts[seen], CANDIDATES)])
    numbers = numbers[texts[numbers] > 0]
    names = [lexicon.words[number] for number in numbers]
    slopes = word_slopes(scene.space.probability, scene.columns, row, column, names)
    weights = slopes * totals[numbers] / texts[numbers]
    order = np.argsort(-weights * texts[numbers] ** 0.25, kind="stable")
    weights /= max(np.abs(weights).max(initial=0), 1e-12)

    def side(name: str, colour: str, ranked: np.ndarray, sign: int) -> Spec:
        shown = sorted((n for n in ranked[:BARS] if sign * weights[n] > 0), key=lambda n: -abs(weights[n]))
        shares = texts[numbers[shown]] / len(scene.probed)
        return {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "x": weights[shown].round(3).tolist(),
            "y": list(range(len(shown))),
            "text": labels([names[n] for n in shown], 16),
            "textposition": "outside",
            "constraintext": "none",
            "cliponaxis": False,
            "hovertext": [f"in {share:.1%} of rows" for share in shares],
            "hovertemplate": "%{text}: %{hovertext}<extra></extra>",
            "marker": {"color": colour},
        }

    traces = [side("against", NO, order[::-1], -1), side("for", YES, order, 1)]
    reach = 1.9 * max((abs(x) for trace in traces for x in trace["x"]), default=1)  # the rest is room for the words
    layout = {
        "xaxis": axis(range=[-reach, reach], visible=False),
        "yaxis": axis(range=[BARS - 0.4, -0.6], visible=False),
    }
    heaviest = [f"“{names[n]}”" for n in sorted(order[:BARS], key=lambda n: -weights[n]) if weights[n] > 0][:3]
    caption = sentences(
        "From your description, until there are answers." if scene.blank else "",
        f"Texts with {in_words(heaviest)} lean to yes." if heaviest else "No word speaks for a yes yet.",
    )
    help = sentences(HELP, "The meaning of the whole text counts too." if column.embedder else "")
    return Plot(figure(traces, barmode="overlay", bargap=0.3, **layout), caption, (column,), title="Words", help=help)
