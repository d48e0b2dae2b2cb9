"""The stable names under which objects are stored, so that their classes are free to change.

A form's name and the meaning of its fields are kept for good. A new field needs a default with the old behaviour.
When a class goes, or scores differently, its old scoring moves here and goes on reading its form.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple


class Form(NamedTuple):
    name: str
    fields: list[str]
    write: Callable[[Any], Iterable[Any]]
    read: Callable[..., Any]


BY_NAME: dict[str, Form] = {}
BY_CLASS: dict[type, Form] = {}


def form(name: str, cls: type, fields: str, *, write: Any = None, read: Any = None) -> None:
    """`write` gives an object's fields in order, by default its attributes. `read` takes them by keyword."""
    names = fields.split()
    write = write or (lambda item: [getattr(item, field) for field in names])
    BY_NAME[name] = BY_CLASS[cls] = Form(name, names, write, read or cls)
