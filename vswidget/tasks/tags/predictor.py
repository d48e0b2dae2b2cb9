"""What tags rows that the session has never seen, and how it is stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...core.named.names import name_index
from ...engine.arrays import Bools, Floats
from ...engine.hints.teachers import Smoother
from ...handover.predictor import LearnedColumns
from ...handover.stored.columns import storable_names
from ...handover.stored.forms import form
from ...table.encoders.encoder import Encoder
from .hints import LabelCue, RuleCue, TagRows
from .model import Cues, TagModel


@dataclass(frozen=True, eq=False, repr=False)
class TagPredictor(LearnedColumns):
    classes: list[Any]
    model: TagModel
    thresholds: Floats
    label_name = "tags"

    def __repr__(self) -> str:
        return f"tags={self.classes}"

    @property
    def encoders(self) -> Sequence[Encoder]:
        columns = [*(column for hint in self.model.cues.hints for column in hint.columns), *self.questions.columns]
        return list({column.field: column for column in columns}.values())

    def score(self, frame: pd.DataFrame) -> pd.DataFrame:
        chances = self._chances(frame)
        return scored(self.classes, chances > self.thresholds, chances).set_axis(frame.index)

    def probabilities(self, frame: pd.DataFrame, by_question: bool) -> pd.DataFrame:
        chances = self._chances(frame)
        return pd.DataFrame(chances.astype(float), frame.index, name_index(self.classes))

    def _chances(self, frame: pd.DataFrame) -> Floats:
        says = [hint.says(frame) for hint in self.model.cues.hints]
        return self.model.probabilities(TagRows(self.questions.encode(frame)[0], says))


def scored(tags: Sequence[Any], predicted: Bools, chances: Floats, inside: Bools | bool = True) -> pd.DataFrame:
    """A column for each tag, and then the probability of the least certain of them being right."""
    frame = pd.DataFrame(predicted, columns=name_index(tags))
    weakest = np.where(predicted, chances, 1 - chances).min(axis=1, initial=1).astype(float)
    frame.insert(len(tags), "probability", weakest * inside, allow_duplicates=True)
    return frame


def _fields(predictor: TagPredictor) -> list[Any]:
    return [predictor.questions, storable_names(predictor.classes), predictor.model, predictor.thresholds]


form("tags", TagPredictor, "questions classes model thresholds", write=_fields)
form("tag model", TagModel, "kernel anchors dual cues slopes commonness curve")
form("tag cues", Cues, "names hints")
form("tag rule cue", RuleCue, "rule suggested")
form(
    "tag label cue",
    LabelCue,
    "kernel anchors dual means",
    write=lambda cue: vars(cue.smoother).values(),
    read=lambda **fields: LabelCue(Smoother(**fields)),
)
