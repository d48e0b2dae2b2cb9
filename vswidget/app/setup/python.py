"""A job's set-up as the call that opens it."""

import inspect
from collections.abc import Mapping
from typing import Any

from ...core.settings import Settings
from ...session import Session
from ...table.frames import Field
from ..page import Page

WIDTH = 40  # characters that fit the box; a longer call gets a line for each argument


def as_python(page: Page, arguments: Mapping[str, Any], changed: Mapping[str, Any]) -> str:
    """What Set-up cannot edit, and a function that it has not changed, stays as the user wrote it."""
    job, call = page.job, page.call
    columns = {"key": None if job.table.own_key else job.prepared.key or None, "show": job.prepared.shown or None}
    values = {**vars(job.settings), **columns, **page.saving(), **arguments, "render": page.render}
    defaults = {name: given.default for name, given in inspect.signature(Session).parameters.items()}
    defaults |= {"path": "auto", "render": None}
    questions = values.pop("questions")
    values = {name: value for name, value in values.items() if name in defaults and name != "hints"}

    def is_default(name: str, value: Any) -> bool:
        return _source(value) in (_source(defaults[name]), _source(vars(Settings()).get(name, defaults[name])))

    keywords = {name: _source(value) for name, value in values.items() if not is_default(name, value)}
    kept = {*(call.keywords.keys() - {"table", *arguments}), *({"embed"} - changed.keys())}
    keywords |= {name: source for name, source in call.keywords.items() if name in kept}
    parts = [call.table, *(f"{name}={source}" for name, source in keywords.items())]
    lines = []
    if isinstance(questions, Mapping):
        lines = ["questions = {", *(f"    {w!r}: {_source(columns)}," for w, columns in questions.items()), "}"]
    if questions is not None:
        parts.insert(1, "questions" if lines else _source(questions))
    start = f"{call.variable} = {call.function}(" if call.variable else f"{call.function}("
    short = f"{start}{', '.join(parts)})"
    lines += [short] if len(short) <= WIDTH else [start, *(f"    {part}," for part in parts), ")"]
    return "\n".join([*lines, *filter(None, [call.variable])])


def _source(value: Any) -> str:
    if isinstance(value, Field):
        return repr(value.label)
    if isinstance(value, list):
        return f"[{', '.join(dict.fromkeys(map(_source, value)))}]"
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{key!r}: {_source(item)}' for key, item in value.items())}}}"
    return getattr(value, "__name__", repr(value)) if callable(value) else repr(value)
