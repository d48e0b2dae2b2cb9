"""The forms of a model of several classes."""

from typing import Any

import numpy as np
import pandas as pd

from ...handover.stored.forms import form
from .model.features import Features
from .model.forest import Forest
from .model.kernel import ClassKernel
from .model.model import ClassModel
from .predictor import ClassPredictor


def _names(predictor: ClassPredictor) -> list[Any]:
    """Text, numbers and the bins of `pd.cut` are kept as they are, and any other name as its text."""
    ends = (name.left if isinstance(name, pd.Interval) else name for name in predictor.classes)
    plain = (isinstance(end, str | int | float | np.number) for end in ends)
    return [name if kept else str(name) for name, kept in zip(predictor.classes, plain, strict=True)]


form("classes", ClassPredictor, "questions classes model", write=lambda p: [p.questions, _names(p), p.model])
form("interval", pd.Interval, "left right closed")
form("class model", ClassModel, "kernel anchors dual forest sharpness")
form("class kernel", ClassKernel, "features weights share")
form("class features", Features, "levels")
form("forest", Forest, "trees feature cut left label")
