"""Label a whole table from a few dozen answers. The names in `__all__` are public; everything else is private."""

from . import datasets
from .hosts.labeler import Labeler, label
from .journal.format import JournalError
from .methods.options import Options
from .session.reading import read_labels
from .session.representatives import da2
from .session.session import Session
from .session.simulation import simulate

__all__ = ["JournalError", "Labeler", "Options", "Session", "da2", "datasets", "label", "read_labels", "simulate"]


def __dir__() -> list[str]:
    return __all__
