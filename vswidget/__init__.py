"""Label a whole table from a few dozen answers. The names in `__all__` are public; everything else is private."""

from . import datasets
from .core.audit import Audit
from .core.class_audit import ClassAudit
from .core.importing import ImportReport
from .core.notices import JournalNotice
from .core.options import Options
from .core.query import Query
from .core.representatives import da2
from .core.session import Session
from .core.simulation import simulate
from .handover.classifier import Classifier, load
from .handover.drift import DriftWarning
from .handover.explanation import Explanation
from .handover.rules.rule import Rule
from .hosts.labeler import Labeler, label
from .journal.format import JournalError
from .journal.labels import read_labels
from .table.notices import ColumnNotice
from .table.sources import File
from .tasks.classes.progress import ClassProgress
from .tasks.classes.rules import ClassRules
from .tasks.find.progress import FindProgress
from .tasks.match.progress import Progress

__all__ = [
    "Audit",
    "ClassAudit",
    "ClassProgress",
    "ClassRules",
    "Classifier",
    "ColumnNotice",
    "DriftWarning",
    "Explanation",
    "File",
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
