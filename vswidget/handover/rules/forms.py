"""The stored forms of a rule's parts."""

from ..stored.forms import form
from .conditions import Among, Compare, Contains, Junction, Missing
from .measures import Measure

form("compare", Compare, "measure sign bound or_missing")
form("among", Among, "column codes negated")
form("missing", Missing, "column negated")
form("contains", Contains, "column negated")
form("junction", Junction, "word parts")
form("measure", Measure, "form columns numbers")
