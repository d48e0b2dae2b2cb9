"""The plots of a session with several classes."""

from .doubt import class_doubt
from .regions import class_regions

__all__ = ["class_doubt", "class_regions"]
