"""Editing the list of classes."""

from collections.abc import Hashable, Sequence
from typing import TypedDict
from uuid import uuid4

from ...core.session import Session


class DraftClass(TypedDict):
    name: str
    continues: list[int]
    """The saved classes whose rows it takes, by number. The first is the one that it was."""


def drafted_classes(saved: Sequence[Hashable]) -> list[DraftClass]:
    return [{"name": str(name), "continues": [number]} for number, name in enumerate(saved)]


def class_names(saved: Sequence[Hashable], classes: list[DraftClass]) -> list[Hashable]:
    """A name that was not retyped keeps its type."""
    if any(item["continues"] and not item["name"] for item in classes):
        raise ValueError("Type a name for each class.")
    typed = [" ".join(item["name"].casefold().split()) for item in classes if item["name"]]
    if twice := [name for name in typed if typed.count(name) > 1]:
        raise ValueError(f"Two classes are called {twice[0]!r}. To make them one, use Merge.")
    as_given = {str(name): name for name in saved}
    return [as_given.get(item["name"], item["name"]) for item in classes if item["name"]]


def apply_classes(session: Session, classes: list[DraftClass]) -> None:
    saved = list(session.classes)
    named = list(zip(class_names(saved, classes), (item["continues"] for item in classes if item["name"]), strict=True))
    for _, numbers in named:
        for number in numbers[1:]:
            session.merge_classes(saved[number], into=saved[numbers[0]])
    renames = {saved[numbers[0]]: name for name, numbers in named if numbers and saved[numbers[0]] != name}
    for old in [old for old in renames if old in renames.values()]:  # its name is wanted for another
        session.rename_class(old, interim := uuid4().hex)
        renames[interim] = renames.pop(old)
    for old, new in renames.items():
        session.rename_class(old, new)
    for name in (name for name, numbers in named if not numbers):
        session.add_class(name)
