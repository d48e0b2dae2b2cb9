"""Editing the list of classes or tags."""

from collections.abc import Mapping
from typing import Any, TypedDict

from ...journal.ids import folded


class DraftClass(TypedDict):
    name: str
    description: str
    continues: list[str]
    """The ids of the saved classes whose rows it takes. The first is the one that it was."""


def drafted_classes(saved: Mapping[str, Any], descriptions: Mapping[str, str]) -> list[DraftClass]:
    return [
        {"name": str(name), "description": descriptions.get(id, ""), "continues": [id]} for id, name in saved.items()
    ]


def new_descriptions(
    saved: Mapping[str, Any], descriptions: Mapping[str, str], classes: list[DraftClass]
) -> dict[Any, str]:
    """By name, once the draft's names are the saved ones."""
    typed = {item["name"].strip(): item["description"].strip() for item in classes}
    return {
        name: text
        for id, name in saved.items()
        if (text := typed.get(str(name))) is not None and text != descriptions.get(id, "")
    }


def class_sources(saved: Mapping[str, Any], classes: list[DraftClass]) -> dict[Any, list[Any]]:
    """For each name, the saved classes whose rows it takes. A name that was not retyped keeps its type."""
    if any(item["continues"] and not item["name"].strip() for item in classes):
        raise ValueError("Type a name for each class.")
    typed = [folded(item["name"]) for item in classes]
    if twice := [item["name"] for item, name in zip(classes, typed, strict=True) if name and typed.count(name) > 1]:
        raise ValueError(f"Two classes are called {twice[0]!r}. To make them one, merge them.")
    as_given = {str(name): name for name in saved.values()}
    return {
        as_given.get(item["name"], item["name"].strip()): [saved[id] for id in item["continues"] if id in saved]
        for item in classes
        if item["name"].strip()
    }


def removals(saved: Mapping[str, Any], base: list[DraftClass], classes: list[DraftClass]) -> dict[Any, list[Any]]:
    """As `class_sources`, for those that this user has taken off the list."""
    before, after = ({id for item in items for id in item["continues"]} for items in (base, classes))
    return {None: names} if (names := [name for id, name in saved.items() if id in before - after]) else {}
