"""The kinds of label, a folder each. To add one, subclass `Task` and list it here."""

from typing import Any

from ..core.task import Task
from .classes.task import Classes
from .find.task import Find
from .match.task import Match

TASKS: list[Task[Any]] = [Match(), Find(), Classes()]
"""The first is the one that a call gets if it asks for none."""
