"""The forms of predictors, and of the limits around them."""

from ..methods.limited import Limited
from ..methods.predictor import MatchPredictor
from ..table.typed import Bounds
from ..table.where import Allowed, AllowedQuantities
from .forms import form

form("matches", MatchPredictor, "questions model")
form("limited", Limited, "inner limits")
form("bounds", Bounds, "column low high high_included")
form("allowed", Allowed, "column missing")
form("allowed quantities", AllowedQuantities, "column spans missing")
