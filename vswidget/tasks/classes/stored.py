"""The forms of a model of several classes."""

from ...handover.stored.columns import storable_names
from ...handover.stored.forms import form
from .model.cues import ClassCues, HintCue
from .model.forest import Forest
from .model.model import ClassModel
from .predictor import ClassPredictor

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
