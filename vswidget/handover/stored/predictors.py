"""The forms of the limits around a predictor."""

from ...table.typed import Bounds
from ...table.where import Allowed, AllowedQuantities
from ..limited import Limited
from .forms import form

form("limited", Limited, "inner limits")
form("bounds", Bounds, "column low high high_included")
form("allowed", Allowed, "column missing")
form("allowed quantities", AllowedQuantities, "column spans missing")
