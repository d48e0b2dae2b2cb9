"""Objects as a zip file: model.json, which lists their forms and fields, and the arrays that those point to.

A form is the stable name under which an object is stored, so that its class is free to change.
A form's name and the meaning of its fields are kept for good. A new field needs a default with the old behaviour.
When a class goes, or scores differently, its old scoring moves here and goes on reading its form.
"""

import json
from collections.abc import Callable, Iterable
from io import BytesIO
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

VERSION = 1
MAX_BYTES = 2**30
"""Unpacked. No model comes near it, and a small zip file can unpack to far more."""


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


class Refused(ValueError):
    """The file is sound, but this release cannot take it."""


def pack(root: Any) -> bytes:
    objects: list[dict[str, Any]] = []
    seen: dict[int, tuple[Any, dict[str, int]]] = {}  # holding each item keeps its id from being reused

    def plain(item: Any) -> Any:
        if isinstance(item, np.generic):
            item = item.item()
        if item is None or isinstance(item, str | int | float):
            return item
        if type(item) is list:
            return [plain(part) for part in item]
        if type(item) in (tuple, dict):
            return {type(item).__name__: plain(list(item.items() if type(item) is dict else item))}
        if id(item) not in seen:
            seen[id(item)] = item, array(item) if isinstance(item, np.ndarray) else described(item)
        return seen[id(item)][1]

    def array(values: np.ndarray) -> dict[str, int]:
        number = len(archive.filelist)
        with archive.open(f"{number}.npy", "w") as file:
            np.save(file, values, allow_pickle=False)
        return {"array": number}

    def described(item: Any) -> dict[str, int]:
        name, fields, write, _ = BY_CLASS[type(item)]
        objects.append({"form": name, "fields": dict(zip(fields, map(plain, write(item)), strict=True))})
        return {"object": len(objects) - 1}

    with ZipFile(data := BytesIO(), "w", ZIP_DEFLATED) as archive:
        model = {"format": "vswidget", "version": VERSION, "root": plain(root), "objects": objects}
        with archive.open("model.json", "w") as file:
            file.write(json.dumps(model).encode())
    return data.getvalue()


def unpack(data: bytes) -> Any:
    """Builds nothing but registered forms and numeric arrays, so a file cannot run code."""
    objects: list[Any] = []

    def built(item: Any) -> Any:
        match item:
            case list():
                return [built(part) for part in item]
            case {"tuple": parts}:
                return tuple(built(parts))
            case {"dict": pairs}:
                return dict(built(pairs))
            case {"array": number}:
                return np.load(BytesIO(archive.read(f"{number}.npy")), allow_pickle=False)
            case {"object": number}:
                return objects[number]
        return item

    with ZipFile(BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.filelist) > MAX_BYTES:
            raise Refused(f"The model is past the limit of {MAX_BYTES:,} bytes.")
        model = json.loads(archive.read("model.json"))
        if model["version"] > VERSION or not all(map(_is_known, model["objects"])):
            raise Refused("The model was saved by a newer release of vswidget. Upgrade to open it.")
        for entry in model["objects"]:  # each points only to earlier ones
            objects.append(BY_NAME[entry["form"]].read(**{name: built(v) for name, v in entry["fields"].items()}))
        return built(model["root"])


def _is_known(entry: dict[str, Any]) -> bool:
    return entry["form"] in BY_NAME and set(entry["fields"]) <= set(BY_NAME[entry["form"]].fields)
