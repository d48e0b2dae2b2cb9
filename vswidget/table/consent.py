"""Whose word it takes to fetch URLs or load a pretrained model: that of the person at this machine.

A journal or a saved model may be someone else's, and a journal may be opened on another table. So a word is remembered
here, with a sketch of the column that it was given for, and never in those files.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import numpy as np
import pandas as pd

from . import pictures
from .cells import distinct
from .embedding.models import is_folder
from .encoders.encoder import Encoder
from .frames import Field
from .reading import Reading
from .table import Table
from .this_machine import recall, remember

SKETCH = 256  # hashes of a column's cells: a table that is cut to a fiftieth still has several of them
REMEMBERED = 200  # columns for each model or set of hosts, the latest


class Permission(NamedTuple):
    """For something that reading a column would do."""

    field: Field
    option: str
    """The one that asks for it: "kinds" or "embed"."""
    text: str
    """What follows "would"."""
    subjects: frozenset[str]
    """The hosts, or the model."""


def grant(table: Table, reading: Reading, options: Iterable[str]) -> None:
    """The user has asked for these options of this reading, in a call or by a click."""
    for permission in _permissions(table, reading):
        if permission.option in options and not _is_granted(table, permission):
            word = {"subjects": sorted(permission.subjects), "sketch": _sketch(table.series[permission.field])}
            remember("consent", _subject(permission), json.dumps([*_granted(permission), word][-REMEMBERED:]))


def allowed(table: Table, reading: Reading) -> tuple[Reading, list[Permission]]:
    """The reading without what nobody here has agreed to for this table, and what that is."""
    permissions = list(_permissions(table, reading))
    withheld = [permission for permission in permissions if not _is_granted(table, permission)]
    if not withheld:
        return reading, []
    unfetched = {permission.field.name for permission in withheld if permission.option == "kinds"}
    kinds = {name: kind for name, kind in (reading.kinds or {}).items() if name not in unfetched}
    barred = {permission.field.name for permission in withheld}
    embed: Any = reading.embed
    if isinstance(embed, Mapping):
        embed = {name: model for name, model in embed.items() if name not in barred}
    elif any(permission.option == "embed" for permission in withheld):
        embed = {
            permission.field.name: embed
            for permission in permissions
            if permission.option == "embed" and permission.field.name not in barred
        }
    return replace(reading, kinds=kinds, embed=embed), withheld


def is_needed(encoders: Iterable[Encoder]) -> bool:
    return any(column.fetches or _model_of(column) for column in encoders)


def permissions_for(encoders: Iterable[Encoder], frame: pd.DataFrame) -> list[str]:
    """What a saved model would do to score these rows, each as what follows "would"."""
    permissions = []
    for column in encoders:
        if column.fetches and (hosts := _hosts(column.field.read(frame))):
            permissions.append(_fetching(column, hosts))
        if model := _model_of(column):
            permissions.append(_loading(model))
    return list(dict.fromkeys(permissions))


def trust_model_file(data: bytes) -> None:
    remember("consent", data, "true")


def is_trusted_model_file(data: bytes) -> bool:
    return recall("consent", data) == "true"


def _permissions(table: Table, reading: Reading) -> Iterator[Permission]:
    if not reading.embed and "picture url" not in (reading.kinds or {}).values():
        return
    unfitted = Table(table.frame, copy=False, reading=reading)
    for field in table.fields:
        column = unfitted.recognised(field)
        if column and column.fetches and (hosts := _hosts(table.series[field])):
            yield Permission(field, "kinds", _fetching(column, hosts), hosts)
        if column and (model := _model_of(column)):
            subject = str(Path(model).expanduser().absolute()) if is_folder(model) else model
            yield Permission(field, "embed", _loading(model), frozenset([subject]))


def _model_of(column: Encoder) -> str | None:
    """A function needs no consent, as only a call can give one."""
    return column.embedder.model if column.embedder and isinstance(column.embedder.model, str) else None


def _fetching(column: Encoder, hosts: frozenset[str]) -> str:
    listed = ", ".join(sorted(hosts)[:3]) + (" and other hosts" if len(hosts) > 3 else "")
    return f"fetch the pictures in {column.name!r} from {listed}"


def _loading(model: str) -> str:
    return f"load the model in the folder {model!r}" if is_folder(model) else f"download and load the model {model!r}"


def _hosts(series: pd.Series) -> frozenset[str]:
    hosts = set()
    for url in filter(pictures.is_url, map(pictures.source, series.dropna())):
        with suppress(ValueError):
            hosts.add(urlsplit(url).netloc.rpartition("@")[2].lower())
    return frozenset(hosts)


def _is_granted(table: Table, permission: Permission) -> bool:
    words = [word for word in _granted(permission) if permission.subjects <= set(word["subjects"])]
    sketch = _sketch(table.series[permission.field]) if words else []
    return any(_is_same_column(sketch, word["sketch"]) for word in words)


def _sketch(series: pd.Series) -> list[int]:
    """The smallest hashes of its distinct cells, which are a sample that any two columns draw alike."""
    texts = [str(cell).encode(errors="surrogatepass") for cell in distinct(series)[1][:-1]]
    return list(np.unique(pd.util.hash_array(np.array(texts, object), categorize=False))[:SKETCH].tolist())


def _is_same_column(first: list[int], second: list[int]) -> bool:
    """Most cells of the one are in the other, as after sorting, filtering or appending."""
    reach = min((sketch[-1] for sketch in (first, second) if len(sketch) == SKETCH), default=2**64)
    mine, theirs = ({number for number in sketch if number <= reach} for sketch in (first, second))
    return first == second or 2 * len(mine & theirs) > min(len(mine), len(theirs))


def _subject(permission: Permission) -> bytes:
    """What it is remembered under: its model, or else just its option."""
    model = min(permission.subjects) if permission.option == "embed" else ""
    return f"{permission.option} {model}".encode(errors="replace")


def _granted(permission: Permission) -> list[Any]:
    with suppress(ValueError):
        return list(json.loads(recall("consent", _subject(permission))))
    return []
