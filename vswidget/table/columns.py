"""A table's columns: the kind that each is read as and, once something asks, its encoder and values."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, cast

import pandas as pd

from ..engine.caching import cached_property
from . import notices, pictures
from .encoders import learn, recognise
from .encoders.contents import Contents
from .encoders.encoder import Encoder, Values
from .encoders.lookalikes import doubt_about
from .encoders.pictures import PictureEncoder
from .encoders.text import TextEncoder, check_length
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
                self._learned[field] = encoder if same else self._led(encoder), values

    def encoder(self, field: Field) -> Encoder:
        if field not in self._learned:
            if isinstance(unfitted := self._recognised(field), str):
                raise ValueError(unfitted)
            encoder, values = learn(field, self._series[field], unfitted)
            self._learned[field] = self._led(encoder), values
        return self._learned[field][0]

    def values(self, column: Encoder[Values]) -> Values:
        """`column` may also be another view of its field, such as one word of a text."""
        if column.field in self._learned and self._learned[column.field][0] is column:
            return cast(Values, self._learned[column.field][1])
        if column not in self._derived:
            self._derived[column] = column.encode(self._series[column.field])
        return cast(Values, self._derived[column])

    def kind(self, field: Field) -> str | None:
        unfitted = self._recognised(field)
        return None if isinstance(unfitted, str) else unfitted.kind

    def problem(self, field: Field) -> str | None:
        """Why a column cannot be read. What the user asked for, such as a model, raises instead."""
        try:
            unfitted = self._recognised(field)
            if isinstance(unfitted, TextEncoder):
                check_length(field, self._series[field])
            if isinstance(unfitted, TextEncoder | PictureEncoder):
                return None
            self.encoder(field)
        except ValueError as error:
            if field in self._kinds or self._models.get(field):
                raise
            return str(error)
        return None

    def choices(self, field: Field) -> list[str]:
        contents, found = Contents(field, self._series[field]), [self.kind(field)]
        with suppress(ValueError):
            found.append(recognise(contents).kind)
        if not {"vector", "picture"} & set(found) or contents.mostly(lambda cell: isinstance(cell, str)):
            found += ["category", "id"]
        if contents.mostly(lambda cell: isinstance(cell, str)):
            found += ["text", "picture url" if contents.mostly(pictures.is_url) else "picture"]
            found += ["number"] * contents.mostly(lambda cell: str(cell).strip().isdigit())
        return [kind for kind in dict.fromkeys(found) if kind]

    def thumbnail(self, field: Field, position: int, pixels: int) -> str | None:
        unfitted = self._recognised(field)
        if not isinstance(unfitted, PictureEncoder):
            return None
        return pictures.thumbnail(self._series[field].array[position], pixels, unfitted.fetches)

    def why_useless(self, column: Encoder) -> str:
        return (
            notices.GIVEN_AS_ID if column.kind == "id" and column.field in self._kinds else notices.why_useless(column)
        )

    def notices(self, used: Sequence[Encoder], unused: Mapping[Field, str]) -> Iterator[notices.Told]:
        guessed = [column for column in used if column.field not in self._kinds and not self._models.get(column.field)]
        unasked = {field: reason for field, reason in unused.items() if reason != notices.GIVEN_AS_ID}
        ids = [field for field, reason in unused.items() if reason == notices.IDS]
        doubts = {field: doubt for field in [*(c.field for c in guessed), *ids] if (doubt := self._doubt(field))}
        yield from map(notices.Told, [*notices.troubles(used), *doubts.values()])
        yield from map(notices.Told, notices.option_notices(used, self._reading))
        yield from notices.guess_notices(guessed, used)
        yield from map(notices.Told, notices.left_out_notices(unasked))

    def _doubt(self, field: Field) -> str | None:
        if field not in self._doubts:
            read_from_text = getattr(self._recognised(field), "text", None)
            may_be = self.kind(field) in ("category", "id") or (read_from_text and "%y" in read_from_text.pattern)
            self._doubts[field] = doubt_about(Contents(field, self._series[field])) if may_be else None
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

    def _led(self, encoder: Encoder) -> Encoder:
        return encoder.led_by(self._reading.about) if isinstance(encoder, TextEncoder) else encoder


def _recipe(unfitted: Encoder | str) -> tuple[type, Any]:
    meaning = getattr(unfitted, "meaning", None)
    return type(unfitted), meaning and meaning.embedder
