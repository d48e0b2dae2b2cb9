"""The lines of a journal. docs/journal.md describes them."""

import json
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any, TypeAlias
from uuid import uuid4

Line: TypeAlias = dict[str, Any]

FORMAT = "vswidget-journal"
VERSION = 1


class JournalError(ValueError):
    """A file cannot be read as a journal. It has been left as it was."""


def header() -> Line:
    return {"format": FORMAT, "version": VERSION, "id": uuid4().hex}


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def encode(event: Line) -> bytes:
    return json.dumps(event, allow_nan=False).encode() + b"\n"


HEADER_START = encode({"format": FORMAT})[:-2]


def check_header(line: bytes) -> None:
    try:
        event = json.loads(line)
    except (ValueError, RecursionError):
        event = None
    if not isinstance(event, dict) or event.get("format") != FORMAT or not _whole(event.get("version")):
        raise ValueError("it does not start as a vswidget journal does. Choose another path")
    if event["version"] > VERSION:
        raise ValueError(f"it has the newer format version {event['version']}. Upgrade vswidget to open it")


def decode(line: bytes) -> Line:
    """One line after the header, with every field checked."""
    try:
        event = json.loads(line)
    except (ValueError, RecursionError):
        raise ValueError("it is not JSON") from None
    if not isinstance(event, dict) or not isinstance(event.get("op"), str) or event["op"] not in _FIELDS:
        raise ValueError("it is no known event")
    for name, valid in _FIELDS[event["op"]].items():
        if name not in event or not valid(event[name]):
            raise ValueError(f"its {name!r} is missing or wrong")
    return event


Check: TypeAlias = Callable[[Any], bool]


def _whole(value: Any) -> bool:
    return type(value) is int and value >= 0


def _text(value: Any) -> bool:
    return isinstance(value, str)


def _number(value: Any) -> bool:
    return type(value) in (int, float)


def _answer(value: Any) -> bool:
    return value is None or isinstance(value, bool)


def _list_of(valid: Check) -> Check:
    return lambda value: isinstance(value, list) and all(map(valid, value))


def _dict_of(valid: Check) -> Check:
    return lambda value: isinstance(value, dict) and all(map(valid, value.values()))


def _entry(value: Any) -> bool:
    return (
        isinstance(value, dict)
        and _whole(value.get("row"))
        and _dict_of(_answer)(value.get("answers"))
        and _answer(value.get("label", 0))
    )


_FIELDS: dict[str, dict[str, Check]] = {
    "columns": {"names": _list_of(_text), "key": _list_of(_text)},
    "questions": {"columns": _dict_of(_list_of(_text)), "combine": lambda value: isinstance(value, str | list)},
    "row": {
        "id": _whole,
        "position": _whole,
        "index": lambda value: not isinstance(value, dict),
        "cells": _list_of(lambda value: value is None or _text(value) or _number(value)),
    },
    "answer": {"step": _whole, "at": _text, "rows": lambda value: bool(value) and _list_of(_entry)(value)},
    "skip": {"step": _whole, "at": _text, "row": _whole},
    "undo": {"step": _whole},
    "redo": {"step": _whole},
    "rename": {"old": _text, "new": _text},
    "shown": {
        "row": lambda value: value is None or _whole(value),
        "reason": _text,
        "bits": _dict_of(_number),
        "doubt": _number,
    },
}
