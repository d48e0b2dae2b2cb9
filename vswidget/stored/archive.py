"""An object as a zip file: model.json, which lists forms and their fields, and the arrays that those point to."""

import json
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from .forms import BY_CLASS, BY_NAME

VERSION = 1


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
        model = json.loads(archive.read("model.json"))
        for entry in model["objects"]:  # each points only to earlier ones
            objects.append(BY_NAME[entry["form"]].read(**{name: built(v) for name, v in entry["fields"].items()}))
        return built(model["root"])
