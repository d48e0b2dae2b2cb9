"""Label a whole table from a few dozen answers. The names in `__all__` are public; everything else is private."""

from . import datasets
from .core.audit import Audit
from .core.importing import ImportReport
from .core.query import Query
from .core.settings import Options
from .handover.classifier import Classifier, load
from .handover.drift import DriftWarning
from .handover.explanation import Explanation
from .handover.rules.rule import Rule
from .hosts.labeler import Labeler, label
from .hosts.server import Server, serve
from .journal.lines import JournalError
from .representatives import da2
from .session import Session, read_labels
from .simulation import simulate
from .table.notices import ColumnNotice, JournalNotice
from .table.sources import File
from .tasks.classes.audit import ClassAudit
from .tasks.classes.progress import ClassProgress
from .tasks.classes.rules import ClassRules
from .tasks.find.progress import FindProgress
from .tasks.match.progress import Progress
from .tasks.pairs.candidates.source import pairs
from .tasks.pairs.predictor import Linker
from .tasks.pairs.progress import PairProgress
from .tasks.tags.audit import TagAudit
from .tasks.tags.progress import TagProgress
from .tasks.tags.rules import TagRules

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
    "Linker",
    "Options",
    "PairProgress",
    "Progress",
    "Query",
    "Rule",
    "Server",
    "Session",
    "TagAudit",
    "TagProgress",
    "TagRules",
    "da2",
    "datasets",
    "label",
    "load",
    "pairs",
    "read_labels",
    "serve",
    "simulate",
]


def __dir__() -> list[str]:
    return __all__
