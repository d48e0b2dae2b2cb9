"""What to conclude from a plot, and what it would otherwise hide."""

from collections.abc import Sequence

import numpy as np

from ....engine.arrays import Floats
from ....plots.plot import in_words, sentences
from ....plots.scale import Scale
from ....plots.style import zones
from ....table.display import plural, shorten
from ....table.encoders.encoder import Encoder
from .importance import importance
from .scene import Scene


def caption(scene: Scene, drawn: Sequence[Encoder], chances: Floats, finding: str, *more: str) -> str:
    """`chances` are all those in the plot, and `finding` is what they come to."""
    if scene.blank:
        return sentences("No answers yet. They will shape where the model says yes and no.", *more)
    if not scene.has_boundary:
        lacking = "no" if (scene.said == 1).any() else "yes"
        return sentences(f"The model needs a first {lacking} to tell the rows apart.", _held(scene, drawn), *more)
    empty = _why_empty(scene, drawn, chances)
    return sentences(empty or finding, _held(scene, drawn), *more)


def by_zone(yes: Sequence[str], unsure: Sequence[str], length: int = 28) -> str:
    """For the values, or stretches of values, that get a yes and that are in doubt."""
    said = f"Yes for {in_words(yes, 2, length)}." if yes else "Nothing here is a sure yes yet."
    return sentences(said, f"Unsure of {in_words(unsure, 2, length)}." if unsure else "No for the rest.")


def out_of_view(scene: Scene, scales: Sequence[Scale]) -> str:
    share = 1 - np.all([scale.holds(scene.values(scale.column)) for scale in scales], axis=0).mean()
    return f"Out of view: {plural(max(share * len(scene.snapshot.table.inside), 1), 'row')}." if share else ""


def _held(scene: Scene, drawn: Sequence[Encoder]) -> str:
    others = [column for column in scene.columns if column not in drawn]
    if not others:
        return ""
    label = scene.snapshot.table.frame.index[scene.through : scene.through + 1].tolist()[0]
    row = "this row" if scene.position is not None else f"row {shorten(str(label), 20)}"
    return f"{shorten(others[0].name, 24) if len(others) == 1 else 'Other columns'} held as in {row}."


def _why_empty(scene: Scene, drawn: Sequence[Encoder], chances: Floats) -> str:
    """A slice of one colour, and the column outside it that is to blame."""
    if not (zones(chances) == 0).all():
        return "Everything in view gets a yes." if (zones(chances) == 2).all() else ""
    others = [column for column in importance(scene) if column not in drawn][:8]
    if not others:
        return "Nothing in view gets a yes."
    liked = scene.answered(1)[-20:]
    held = np.full(len(liked), scene.through)
    culprit = min(others, key=lambda column: scene.mix(liked, held, [column]).mean())
    return f"Nothing here gets a yes, mainly because of {shorten(culprit.name, 24)}."
