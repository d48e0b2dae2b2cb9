"""What the user says about how to read their columns: `kinds=`, `embed=` and `about=`."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from . import pictures
from .embedding.embedder import Embedder
from .embedding.models import DEFAULTS, model_name
from .encoders import KINDS, recognise
from .encoders.contents import Contents
from .encoders.encoder import Encoder
from .frames import Field, find_fields
from .names import one_of


@dataclass(frozen=True)
class Reading:
    kinds: Mapping[Any, str] | None = None
    embed: Any = None
    about: str | None = None

    def __post_init__(self) -> None:
        if self.kinds is not None and not isinstance(self.kinds, Mapping):
            raise TypeError(f'kinds= takes a dict such as {{"title": "text"}}, not {self.kinds!r}.')
        for kind in (self.kinds or {}).values():
            one_of("kind of column", kind, KINDS)
        for model in self.embed.values() if isinstance(self.embed, Mapping) else [self.embed]:
            if not (model is None or isinstance(model, bool | str | os.PathLike) or _function(model)) or model == "":
                raise TypeError(
                    f"embed= takes True, a model's name or folder, a function, or a dict of these by column, "
                    f"not {model!r}."
                )
        if self.about is not None and not isinstance(self.about, str):
            raise TypeError(f"about= takes a few words that describe a match, not {self.about!r}.")
        for name in ("kinds", "embed"):
            if isinstance(given := getattr(self, name), Mapping):  # by name, as the journal gives them back
                object.__setattr__(self, name, {Field(column).name: value for column, value in given.items()})

    @property
    def columns(self) -> list[str]:
        return [*(self.kinds or ()), *(self.embed if isinstance(self.embed, Mapping) else ())]

    def spec(self) -> dict[str, Any]:
        """As JSON. A function cannot be written down, so its column goes back to its words or pixels."""
        embed = self.embed
        embed = {name: _named(model) for name, model in embed.items()} if isinstance(embed, Mapping) else _named(embed)
        return {"kinds": self.kinds, "embed": embed, "about": self.about}

    def by_field(self, frame: pd.DataFrame) -> tuple[dict[Field, str], dict[Field, Any]]:
        """The kinds and the models that are given for particular columns."""
        kinds, models = (
            {field: value for name, value in given.items() for field in find_fields(frame, [name])}
            for given in (self.kinds or {}, self.embed if isinstance(self.embed, Mapping) else {})
        )
        return kinds, models

    @property
    def general_model(self) -> Any:
        return None if isinstance(self.embed, Mapping) else self.embed


def choose_encoder(contents: Contents, kind: str | None, own_model: Any, general_model: Any) -> Encoder:
    """A column that is given a model of its own is text, unless it is pictures."""
    if own_model and kind is None and contents.probe:
        shows = contents.mostly(lambda cell: pictures.is_picture(cell) or pictures.is_picture_url(cell))
        kind = "picture" if shows else "text" if contents.mostly(lambda cell: isinstance(cell, str)) else None
    encoder = recognise(contents, kind)
    model = own_model or general_model
    if model and (medium := encoder.medium):
        model = DEFAULTS[medium] if model is True else _function(model) or model_name(model)
        return encoder.with_embedder(Embedder(model, medium))
    if own_model and contents.series.notna().any():
        raise ValueError(f"embed= is for text and pictures, but {encoder.name!r} is read as {encoder.kind}s.")
    return encoder


def _function(model: Any) -> Any:
    """A loaded SentenceTransformer is callable too, but it is `encode` that takes text."""
    if callable(model):
        return getattr(model, "encode", model)
    return None


def _named(model: Any) -> Any:
    return False if _function(model) else model_name(model) if isinstance(model, str | os.PathLike) else model
