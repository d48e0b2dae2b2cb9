"""Label a whole table from a few dozen answers. The names in `__all__` are public; everything else is private."""

from . import datasets
from .hosts.labeler import Labeler, label
from .journal.format import JournalError
from .journal.labels import read_labels
from .methods.options import Options
from .results.classes.progress import ClassProgress
from .results.classifier import Classifier, load
from .results.drift import DriftWarning
from .results.explanation import Explanation
from .results.finding import FindProgress
from .results.progress import Progress
from .rules.classes import ClassRules
from .rules.rule import Rule
from .session.audit import Audit
from .session.class_audit import ClassAudit
from .session.importing import ImportReport
from .session.notices import JournalNotice
from .session.query import Query
from .session.representatives import da2
from .session.session import Session
from .session.simulation import simulate
from .table.notices import ColumnNotice

__all__ = [
    "Audit",
    "ClassAudit",
    "ClassProgress",
    "ClassRules",
    "Classifier",
    "ColumnNotice",
    "DriftWarning",
    "Explanation",
    "FindProgress",
    "ImportReport",
    "JournalError",
    "JournalNotice",
    "Labeler",
    "Options",
    "Progress",
    "Query",
    "Rule",
    "Session",
    "da2",
    "datasets",
    "label",
    "load",
    "read_labels",
    "simulate",
]


def __dir__() -> list[str]:
    return __all__
