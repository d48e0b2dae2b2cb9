"""The lines of a journal. docs/journal.md describes them."""

import json
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from secrets import token_hex
from typing import Any, TypeAlias

Line: TypeAlias = dict[str, Any]
Check: TypeAlias = Callable[[Any], bool]

FORMAT = "vswidget-journal"
VERSION = 2


class JournalError(ValueError):
    """A file cannot be read as a journal. It has been left as it was."""


def header() -> Line:
    return {"format": FORMAT, "version": VERSION, "id": token_hex(16)}


def new_line(op: str, **fields: Any) -> Line:
    """Ids are random, so that the lines of two copies of a journal can be put together."""
    return {"op": op, "id": token_hex(6), **fields}


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def encode(line: Line) -> bytes:
    return json.dumps(line, allow_nan=False).encode() + b"\n"


HEADER_START = encode({"format": FORMAT})[:-2]


def version_of(text: bytes) -> int:
    try:
        line = json.loads(text)
    except (ValueError, RecursionError):
        line = None
    if not isinstance(line, dict) or line.get("format") != FORMAT or not whole(line.get("version")):
        raise ValueError("it does not start as a vswidget journal does. Choose another path")
    if line["version"] > VERSION:
        raise ValueError(f"it has the newer format version {line['version']}. Upgrade vswidget to open it")
    return int(line["version"])


def decode(text: bytes, fields: Mapping[str, Mapping[str, Check]]) -> Line:
    """One line after the header, with every field checked."""
    try:
        line = json.loads(text)
    except (ValueError, RecursionError):
        raise ValueError("it is not JSON") from None
    if not isinstance(line, dict) or not isinstance(line.get("op"), str) or line["op"] not in fields:
        raise ValueError("it is no known kind of line")
    for name, valid in fields[line["op"]].items():
        if not valid(line.get(name, ...)):
            raise ValueError(f"its {name!r} is missing or wrong")
    return line


def whole(value: Any) -> bool:
    return type(value) is int and value >= 0


def of(*types: type | None) -> Check:
    return lambda value: (None if value is None else type(value)) in types


def optional(valid: Check) -> Check:
    return lambda value: value is ... or valid(value)


def list_of(valid: Check) -> Check:
    return lambda value: isinstance(value, list) and all(map(valid, value))


def dict_of(valid: Check) -> Check:
    return lambda value: isinstance(value, dict) and all(map(valid, value.values()))


def having(**fields: Check) -> Check:
    return lambda value: isinstance(value, dict) and all(valid(value.get(name, ...)) for name, valid in fields.items())


text, number, names, yes_or_no = of(str), of(int, float), list_of(of(str)), of(bool, None)
cells, index = list_of(of(str, int, float, None)), of(str, int, float, list, None)
_ENTRY = having(
    row=text,
    answers=dict_of(yes_or_no),
    label=of(bool, str, int, float, None),
    outright=optional(of(bool)),
    because=optional(list_of(names)),
    excluded=optional(list_of(of(bool, str, int, float))),
    who=optional(of(str, None)),
)
_OWN = {"id": text, "job": text, "by": text}
_STEP = {**_OWN, "at": text, "after": of(str, None)}

FIELDS: dict[str, dict[str, Check]] = {
    "columns": {"id": text, "names": names, "storage": names, "key": names, "rows": of(int, None)},
    "row": {"id": text, "columns": text, "position": whole, "index": index, "cells": cells},
    "job": {"id": text, "target": text},
    "questions": {
        **_OWN,
        "columns": dict_of(lambda value: value is None or names(value)),
        "combine": of(str, list),
        "continues": optional(dict_of(names)),
    },
    "options": {**_OWN, "values": of(dict)},
    "answer": {**_STEP, "rows": lambda value: bool(value) and list_of(_ENTRY)(value)},
    "skip": {**_STEP, "row": text},
    "revisit": {**_STEP, "question": text, "outdated": dict_of(names)},
    "classes": {**_STEP, "change": of(dict)},
    "clear": _OWN,
    "undo": {**_OWN, "step": text},
    "redo": {**_OWN, "step": text},
    "audit": {**_OWN, "name": text, "rows": names, "design": of(dict)},
    "dismiss": {**_OWN, "notices": names},
    "shown": {
        **_OWN,
        "row": of(str, None),
        "why": text,
        "bits": dict_of(number),
        "doubt": number,
        "chance": optional(of(int, float, None)),
    },
}
