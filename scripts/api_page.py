"""Writes docs/api.md from the docstrings, so that `help()` and the manual agree."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import griffe

import vswidget as vs

ROOT = Path(__file__).parents[1]
TARGET = ROOT / "docs" / "api.md"
INTRODUCTION = """# API

What is on this page is public and keeps working in later releases. Submodules and anything else are private.
`python -m scripts.api_page` writes it from the docstrings."""
FIRST = ["label", "Labeler", "Session", "plot", "Query", "serve", "Server", "pairs", "File", "load", "Classifier"]


def page() -> str:
    package: Any = griffe.load("vswidget", search_paths=[ROOT], docstring_parser="google")
    found = {name: package[name].final_target for name in vs.__all__ if name != "datasets"}
    found |= {f"datasets.{name}": it for name, it in _public(package["datasets"]) if it.is_function}
    found["plot"] = package["core.figures.Figures"]
    parts = [INTRODUCTION]
    for name in sorted(found, key=lambda name: (FIRST.index(name) if name in FIRST else len(FIRST), name.lower())):
        parts += _described("session.plot" if name == "plot" else f"vs.{name}", found[name])
    return "\n\n".join(parts) + "\n"


def _described(name: str, thing: Any) -> Iterator[str]:
    yield f"## {name}"
    maker = thing.members.get("__init__") if thing.is_class else thing
    if maker and "makes these" not in thing.docstring.value and name != "session.plot":
        yield f"`{name}{_signature(maker)}`"
    yield from _prose(thing)
    members = [(own, member) for own, member in _public(thing) if thing.is_class]
    if attributes := [f"| `{own}` | {_line(member)} |" for own, member in members if not member.is_function]:
        yield "\n".join(["| Attribute | Is |", "|---|---|", *attributes])
    for own, member in (pair for pair in members if pair[1].is_function):
        yield f"### {name.removeprefix('vs.')}.{own}"
        yield f"`{own}{_signature(member)}`"
        yield from _prose(member)


def _public(thing: Any) -> Iterator[tuple[str, Any]]:
    for name, member in thing.all_members.items():
        if not name.startswith("_") and not (member.is_alias and not member.inherited):
            yield name, member


def _signature(function: Any) -> str:
    parts: list[str] = []
    for parameter in (parameter for parameter in function.parameters if parameter.name != "self"):
        stars = {"variadic positional": "*", "variadic keyword": "**"}.get(parameter.kind.value, "")
        if parameter.kind.value == "keyword-only" and not any(part.startswith("*") for part in parts):
            parts.append("*")
        has_default = parameter.default is not None and not stars
        parts.append(stars + parameter.name + f"={parameter.default}" * has_default)
    return f"({', '.join(parts)})"


def _prose(thing: Any) -> Iterator[str]:
    for section in thing.docstring.parsed if thing.docstring else ():
        if section.kind.value == "parameters":
            rows = (f"| `{it.name}` | {_unwrapped(it.description)} |" for it in section.value)
            yield "\n".join(["| Argument | Meaning |", "|---|---|", *rows])
        else:
            yield section.value


def _line(thing: Any) -> str:
    return _unwrapped(thing.docstring.value) if thing.docstring else ""


def _unwrapped(text: str) -> str:
    return re.sub(r"^\*", r"\\*", " ".join(text.split())).replace("|", r"\|")


if __name__ == "__main__":
    TARGET.write_text(page(), "utf-8")
