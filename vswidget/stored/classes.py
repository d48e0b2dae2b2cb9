"""The forms of a model of several classes."""

from ..engine.classes.features import Features
from ..engine.classes.forest import Forest
from ..engine.classes.kernel import ClassKernel
from ..engine.classes.model import ClassModel
from ..methods.classes.predictor import ClassPredictor
from .forms import form

form("classes", ClassPredictor, "questions classes model")
form("class model", ClassModel, "kernel anchors dual forest sharpness")
form("class kernel", ClassKernel, "features weights share")
form("class features", Features, "levels")
form("forest", Forest, "trees feature cut left label")
