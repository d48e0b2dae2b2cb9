"""Why a row has its tags."""

from typing import Any

import numpy as np

from ...engine.arrays import Floats, Ints
from ...engine.factvs import Rows
from ...handover.explanation import Explanation, explain
from ...table.display import percent
from .snapshot import TagSnapshot

EXPLAINED = 4  # tags of one row; a focus reaches any other


class TagJudge:
    """One tag, as a yes or no."""

    outside = 0

    def __init__(self, snapshot: TagSnapshot, position: int, tag: int, threshold: float) -> None:
        self._row = snapshot.fit.table.take(np.array([position]))
        self._hints = snapshot.training.hints
        self.questions = snapshot.questions
        self._model = snapshot.fit.model
        self._tag = tag
        self._threshold = threshold
        self._name = repr(str(snapshot.names[tag]))
        said = zip(snapshot.labeled.tolist(), snapshot.said(snapshot.labeled)[:, tag], strict=True)
        self.said = {position: int(value) for position, value in said if not np.isnan(value)}

    def verdicts(self, rows: Rows) -> Ints:
        return (self.chances(rows)[:, 1] > self._threshold).astype(int)

    def chances(self, rows: Rows) -> Floats:
        chances = self._model.probabilities(self._row.varied(rows[0]))[:, self._tag]
        return np.column_stack([1 - chances, chances])

    def name(self, verdict: int) -> str:
        return f"{'' if verdict else 'not '}tagged {self._name}"

    def side(self, verdict: int, helps: bool) -> str:
        return f"{'for' if helps == bool(verdict) else 'against'} {self._name}"

    def chance(self, verdict: int, chances: Floats) -> str:
        return f"chance of the tag: {percent(chances[1])}"

    def reasons(self, row: Rows) -> list[str]:
        says = ((hint.name, says[0, self._tag]) for hint, says in zip(self._hints, self._row.says, strict=True))
        return [f"The hint {name!r} speaks {self.side(1, said == 1)}" for name, said in says if not np.isnan(said)]


def explain_tags(snapshot: TagSnapshot, position: int, threshold: Any) -> Explanation:
    """The tag in focus; or else those that the row has, surest first; or else the one that it comes nearest to."""
    thresholds = snapshot.thresholds(threshold)
    focus = snapshot.training.focus
    leads = snapshot.chances(np.array([position]))[0] - thresholds
    tags = [int(tag) for tag in np.argsort(-leads, kind="stable") if not np.isnan(snapshot.fit.values[:, tag]).all()]
    if not tags:
        raise ValueError("There is nothing to explain before the first answer.")
    tags = [focus] if focus is not None else [tag for tag in tags if leads[tag] > 0][:EXPLAINED] or tags[:1]
    parts = [
        explain(TagJudge(snapshot, position, tag, thresholds[tag]), snapshot.table, snapshot.training, position)
        for tag in tags
    ]
    if len(parts) == 1:
        return parts[0]
    sections = [
        (f"{snapshot.names[tag]}: {title.lower()}", lines)
        for tag, part in zip(tags, parts, strict=True)
        for title, lines in part.sections
    ]
    return Explanation(
        " ".join(part.headline for part in parts), sections, parts[0].weights, parts[0].similar, parts[0].change
    )
