"""What sorts rows that the session has never seen, and how it is stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ...core.named.names import name_index
from ...engine.arrays import Floats, Ints
from ...handover.predictor import LearnedColumns
from ...handover.stored.columns import storable_names
from ...handover.stored.forms import form
from .model.cues import ClassCues, HintCue
from .model.forest import Forest
from .model.model import ClassModel

NO_QUESTIONS = "Classes have no questions, so by_question= does not apply. predict_proba() has a column for each class."


@dataclass(frozen=True, eq=False, repr=False)
class ClassPredictor(LearnedColumns):
    classes: list[Any]
    model: ClassModel
    label_name = "class"

    def __repr__(self) -> str:
        return f"classes={self.classes}"

    def score(self, frame: pd.DataFrame) -> pd.DataFrame:
        return scored(self.classes, *self.model.likeliest(self.questions.encode(frame)[0])).set_axis(frame.index)

    def probabilities(self, frame: pd.DataFrame, by_question: bool) -> pd.DataFrame:
        if by_question:
            raise ValueError(NO_QUESTIONS)
        chances = self.model.probabilities(self.questions.encode(frame)[0])
        return pd.DataFrame(chances, frame.index, name_index(self.classes))


def named(classes: Sequence[Any], numbers: Ints) -> pd.Categorical:
    """A number below zero is missing."""
    return pd.Categorical.from_codes(numbers, name_index(classes))


def scored(classes: Sequence[Any], labels: Ints, confidences: Floats) -> pd.DataFrame:
    return pd.DataFrame({"class": named(classes, labels), "probability": confidences})


form(
    "classes",
    ClassPredictor,
    "questions classes model",
    write=lambda p: [p.questions, storable_names(p.classes), p.model],
)
form("class model", ClassModel, "kernel anchors dual forest sharpness cues")
form("class cues", ClassCues, "names hints name_weight hint_weights")
form("hint cue", HintCue, "teacher")
form("forest", Forest, "trees feature cut left label")
