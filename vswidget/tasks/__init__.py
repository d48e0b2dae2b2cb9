"""The ways to learn. To add one, subclass `Method` and list it here."""

from collections.abc import Mapping
from typing import Any

from ..core.options import Options, Settings
from .classes import CLASS_METHODS
from .find.method import Finding
from .match.methods.auto import Auto
from .match.methods.da2 import DA2
from .match.methods.factvs import FactVS
from .match.methods.method import Method
from .match.methods.optvs import OptVS

METHODS: dict[str, type[Method]] = {"auto": Auto, "factvs": FactVS, "optvs": OptVS, "da2": DA2}

TARGETS: dict[str, Mapping[str, Any]] = {"match": METHODS, "class": CLASS_METHODS}


def method_for(target: str, settings: Settings) -> type[Method]:
    """Options that make no sense together are named here."""
    if settings.method not in TARGETS[target]:
        raise ValueError(f'method="{settings.method}" learns yes or no. With classes=, use "auto" or "da2".')
    method: type[Method] = TARGETS[target][settings.method]
    if settings.goal == "find":
        if target != "match":
            raise ValueError('goal="find" looks for the rows that match, so it does not go with classes=.')
        if method is not Auto:
            raise ValueError(f'method="{settings.method}" chooses rows in its own way. With goal="find", use "auto".')
        method = Finding
    if settings.options != Options() and not method.has_options:
        raise ValueError(f'method="{settings.method}" has no settings. options= is for "optvs" and "factvs".')
    return method
