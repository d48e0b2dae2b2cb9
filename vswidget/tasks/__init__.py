"""The kinds of label, a folder each. To add one, subclass `Task` and list it here."""

from typing import Any

from ..core.task import Task
from .classes.task import Classes
from .find.task import Find
from .match.task import Match
from .pairs.task import PairsTask
from .tags.task import Tags

TASKS: list[Task[Any]] = [Match(), Find(), Classes(), Tags(), PairsTask()]
"""The first is the one that a call gets if it asks for none."""
