"""A table's columns: the kind that each is read as and, once something asks, its encoder and values."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, cast

import numpy as np
import pandas as pd

from ..engine.caching import cached_property
from . import notices, pictures
from .encoders import learn, recognise
from .encoders.contents import Contents
from .encoders.encoder import Encoder, Values
from .frames import Field, fields
from .reading import Reading, choose_encoder


class Columns:
    def __init__(self, frame: pd.DataFrame, reading: Reading) -> None:
        self._frame, self._reading = frame, reading
        self._kinds, self._models = reading.by_field(frame)
        self._unfitted: dict[Field, Encoder | str] = {}
        """Or why the column cannot be read."""
        self._learned: dict[Field, tuple[Encoder, Any]] = {}
        self._derived: dict[Encoder, Any] = {}
        self._doubts: dict[Field, str | None] = {}

    def adopt(self, earlier: "Columns") -> None:
        """Takes over what another reading of the same frame has learned, where the two agree."""
        for field, (encoder, values) in earlier._learned.items():
            if _recipe(self._recognised(field)) == _recipe(earlier._recognised(field)):
                same = self._reading.about == earlier._reading.about
                self._learned[field] = encoder if same else encoder.led_by(self._reading.about), values

    def encoder(self, field: Field) -> Encoder:
        if field not in self._learned:
            if isinstance(unfitted := self._recognised(field), str):
                raise ValueError(unfitted)
            encoder, values = learn(field, self._series[field], unfitted)
            self._learned[field] = encoder.led_by(self._reading.about), values
        return self._learned[field][0]

    def values(self, column: Encoder[Values]) -> Values:
        """`column` may also be another view of its field, such as one word of a text."""
        if column.field in self._learned and self._learned[column.field][0] is column:
            return cast(Values, self._learned[column.field][1])
        if column not in self._derived:
            self._derived[column] = column.encode(self._series[column.field])
        return cast(Values, self._derived[column])

    def recognised(self, field: Field) -> Encoder | None:
        unfitted = self._recognised(field)
        return None if isinstance(unfitted, str) else unfitted

    def kind(self, field: Field) -> str | None:
        unfitted = self.recognised(field)
        return unfitted.kind if unfitted else None

    def problem(self, field: Field) -> str | None:
        """Why a column cannot be read. What the user asked for, such as a model, raises instead."""
        try:
            if (unfitted := self.recognised(field)) and unfitted.medium:
                unfitted.check(self._series[field])
            else:
                self.encoder(field)
        except ValueError as error:
            if field in self._kinds or self._models.get(field):
                raise
            return str(error)
        return None

    def choices(self, field: Field) -> list[str]:
        contents = Contents(field, self._series[field])
        found = [self.kind(field)]
        with suppress(ValueError):
            found.append(recognise(contents).kind)
        if not contents.probe or contents.mostly(np.isscalar) or not {"vector", "picture", "text"} & set(found):
            found += ["category", "id"]
        if contents.mostly(lambda cell: isinstance(cell, str)):
            found += ["text", "picture url" if contents.mostly(pictures.is_url) else "picture"]
            found += ["number"] * contents.mostly(lambda cell: str(cell).strip().isdigit())
        return [kind for kind in dict.fromkeys(found) if kind]

    def thumbnail(self, field: Field, position: int, pixels: int) -> str | None:
        unfitted = self.recognised(field)
        return unfitted.thumbnail(self._series[field].array[position], pixels) if unfitted else None

    def why_useless(self, column: Encoder) -> str:
        return notices.GIVEN_AS_ID if self._kinds.get(column.field) == "id" else column.why_useless

    def notices(self, used: Sequence[Encoder], unused: Mapping[Field, str]) -> Iterator[notices.Told]:
        guessed = [column for column in used if column.field not in self._kinds and not self._models.get(column.field)]
        unasked = {field: reason for field, reason in unused.items() if reason != notices.GIVEN_AS_ID}
        ids = [field for field, reason in unused.items() if reason == notices.IDS]
        doubts = {field: doubt for field in [*(c.field for c in guessed), *ids] if (doubt := self._doubt(field))}
        yield from map(notices.Told, [*(column.unread for column in used if column.unread), *doubts.values()])
        yield from map(notices.Told, notices.option_notices(used, self._reading))
        yield from notices.guess_notices(guessed, used)
        yield from map(notices.Told, notices.left_out_notices(unasked))

    def _doubt(self, field: Field) -> str | None:
        if field not in self._doubts:
            unfitted = self.recognised(field)
            self._doubts[field] = unfitted.doubt(Contents(field, self._series[field])) if unfitted else None
        return self._doubts[field]

    @cached_property
    def _series(self) -> dict[Field, pd.Series]:
        return {field: series for field, (_, series) in zip(fields(self._frame), self._frame.items(), strict=True)}

    def _recognised(self, field: Field) -> Encoder | str:
        if field not in self._unfitted:
            kind, model = self._kinds.get(field), self._models.get(field)
            try:
                contents = Contents(field, self._series[field])
                self._unfitted[field] = choose_encoder(contents, kind, model, self._reading.general_model)
            except ValueError as error:
                self._unfitted[field] = str(error)
        return self._unfitted[field]


def _recipe(unfitted: Encoder | str) -> tuple[str, Any] | None:
    return None if isinstance(unfitted, str) else (unfitted.kind, unfitted.embedder)
