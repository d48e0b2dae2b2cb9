"""A private copy of the user's table, with its columns encoded on demand."""

import re
from collections.abc import Collection, Hashable, Sequence
from copy import copy
from typing import Any, Protocol, cast

import numpy as np
import pandas as pd

from ..engine.arrays import Bools, Ints, sample_of
from ..engine.caching import cached_property
from ..engine.data.points import Points
from . import capacity, notices
from .combine import Combine
from .contents import as_chat, as_list
from .duplicates import Duplicates
from .encoders import learn, plausible_kinds
from .encoders.categories import IDS
from .encoders.contents import Contents
from .encoders.encoder import Encoder, Values
from .frames import Field, as_frame, fields, find_fields
from .questions import Question, Questions, by_wording, check_wordings
from .reading import Reading, choose_encoder
from .where import Limits, inside

INDEX_LEFTOVERS = ("index", "level_0", "Unnamed: 0", "__index_level_0__", "__null_dask_index__")
"""What `reset_index` and a round trip through CSV or Parquet make of the index. They say nothing about a row."""
ADDED_PREFIX = "vswidget_"
"""What an export puts before the name of an added column, if that is taken."""
PAIR_IDS = ("vswidget_left", "vswidget_right")
"""In a table of pairs, the ids of each pair's two records, which are its key."""


class Origin(Protocol):
    """What a table was worked out from."""

    @property
    def shown(self) -> Sequence[str]:
        """The columns by which a row is listed."""

    def position(self, label: Hashable) -> int | None: ...

    def embed(self, embed: Any) -> None:
        """Fill the cache with the vectors that this `embed=`, which the user has asked for, will need."""


class Table:
    def __init__(
        self,
        table: Any,
        *,
        copy: bool = True,
        reading: Reading | None = None,
        aside: Collection[str] = (),
        origin: Origin | None = None,
    ) -> None:
        frame = as_frame(table)
        self.frame = frame.copy() if copy else frame
        self.aside, self.origin = aside, origin
        self._duplicates: dict[frozenset[tuple[Field, str]], Duplicates] = {}
        self._unused: dict[Field, str] = {}
        self._read_as(reading or Reading())
        self._limit(())

    def __len__(self) -> int:
        return len(self.frame)

    # Rows and their limits.

    def within(self, limits: Limits) -> "Table":
        """The same rows, at the same positions and encoded in the same way, under other limits."""
        table = copy(self)
        table._limit(limits)
        return table

    def _limit(self, limits: Limits) -> None:
        self.limits = limits
        self.admits: Bools = inside(limits, self.frame)
        """For each row, whether it is inside the limits. Only those are asked, counted and predicted."""
        self.inside: Ints = np.flatnonzero(self.admits)
        """The positions of those rows."""
        self._samples: dict[int, Ints] = {}

    def sample(self, size: int) -> Ints:
        """Uniform positions inside the limits, always the same."""
        if size not in self._samples:
            self._samples[size] = sample_of(self.inside, size, np.random.default_rng(0))
        return self._samples[size]

    def masked(self, values: np.ndarray, outside: Any = 0) -> np.ndarray:
        """`values` has the rows along its first axis. Those outside the limits get `outside`."""
        if not self.limits:
            return values
        values = values.copy()
        values[~self.admits] = outside
        return values

    def label(self, position: int) -> Hashable:
        """A row's index label."""
        label: Hashable = self.frame.index[position : position + 1].tolist()[0]
        return label

    def name(self, position: int) -> str:
        """Such as "row 7", or of a pair "rows 7 and 12"."""
        label = self.label(position)
        return "rows {} and {}".format(*label) if self.origin and isinstance(label, tuple) else f"row {label}"

    def position(self, label: Hashable, index: pd.Index | None = None) -> int:
        """The one row that a label names, in the table's index or in another of the same rows."""
        if self.origin and (position := self.origin.position(label)) is not None:
            return position
        try:
            found = (self.frame.index if index is None else index).get_loc(label)
        except (KeyError, TypeError, pd.errors.InvalidIndexError):
            raise KeyError(
                f"No row has the index label {label!r}. To count from the top, use session.row(position=)."
            ) from None
        positions = [found] if isinstance(found, int | np.integer) else np.arange(len(self))[found]
        if len(positions) != 1:
            raise ValueError(
                f"The index label {label!r} names {len(positions)} rows. Pick one with session.row(position=)."
            )
        return int(positions[0])

    # Columns. Each is recognised, which is quick, and learned only once something asks for its values.

    @cached_property
    def fields(self) -> list[Field]:
        return fields(self.frame)

    @cached_property
    def series(self) -> dict[Field, pd.Series]:
        return {field: series for field, (_, series) in zip(self.fields, self.frame.items(), strict=True)}

    @property
    def own_key(self) -> list[Field]:
        return [field for field in self.fields if field.name in PAIR_IDS] if self.origin else []

    @cached_property
    def content(self) -> list[Field]:
        """The columns that say something about a row's subject."""
        return [field for field in self.fields if field not in self._incidental] or self.fields

    @cached_property
    def _incidental(self) -> dict[Field, str | None]:
        """The other columns, each with what the user should be told of it."""
        found: dict[Field, str | None] = {field: None for field in self.fields if field.name in self.aside}
        found |= {field: notices.LEFTOVER for field in self.fields if field.label in INDEX_LEFTOVERS}
        return found | dict.fromkeys(_added_by_export(self.fields), notices.EXPORTED)

    def reread(self, reading: Reading) -> "Table":
        """The same rows. Only the columns that are now read differently are encoded again."""
        if reading == self.reading:
            return self
        table = copy(self)
        table._read_as(reading)
        for field, (column, values) in self._learned.items():
            before, now = self.recognised(field), table.recognised(field)
            if before and now and (before.kind, before.embedder) == (now.kind, now.embedder):
                same_lead = reading.about == self.reading.about
                table._learned[field] = column if same_lead else column.led_by(reading.about), values
        return table

    def _read_as(self, reading: Reading) -> None:
        self.reading = reading
        self._kinds, self._models = reading.by_field(self.frame)
        self._recognised: dict[Field, Encoder | str] = {}
        """Or why the column cannot be read."""
        self._learned: dict[Field, tuple[Encoder, Any]] = {}
        self._other_values: dict[Encoder, Any] = {}
        self._doubts: dict[Field, str | None] = {}

    def recognised(self, field: Field) -> Encoder | None:
        """A column's encoder before it has learned, to ask what its kind can do. None if it cannot be read."""
        if field not in self._recognised:
            kind, model = self._kinds.get(field), self._models.get(field)
            try:
                self._recognised[field] = choose_encoder(self._contents(field), kind, model, self.reading.general_model)
            except ValueError as error:
                self._recognised[field] = str(error)
        found = self._recognised[field]
        return None if isinstance(found, str) else found

    def column(self, field: Field) -> Encoder:
        """Its encoder, which may first have to wait for a model."""
        if field not in self._learned:
            if (recognised := self.recognised(field)) is None:
                raise ValueError(self._recognised[field])
            column, values = learn(field, self.series[field], recognised)
            self._learned[field] = column.led_by(self.reading.about), values
        return self._learned[field][0]

    def values(self, column: Encoder[Values]) -> Values:
        """`column` may also be another view of its field than the table's own."""
        own, values = self._learned.get(column.field, (None, None))
        if own is not column:
            if column not in self._other_values:
                self._other_values[column] = column.encode(self.series[column.field])
            values = self._other_values[column]
        return cast(Values, values)

    def kind(self, field: Field) -> str | None:
        column = self.recognised(field)
        return column.kind if column else None

    def choices(self, field: Field) -> list[str]:
        """The kinds that are worth offering for a column."""
        return plausible_kinds(self._contents(field), self.kind(field))

    def thumbnail(self, field: Field, position: int, pixels: int) -> str | None:
        """A data URL; None unless the cell is a picture that can be read."""
        column = self.recognised(field)
        return column.thumbnail(self.series[field].array[position], pixels) if column else None

    def chat(self, field: Field, position: int) -> list[tuple[str, str]] | None:
        """Who speaks and what they say, if the cell is a chat."""
        return as_chat(as_list(self.series[field].array[position]))

    def _contents(self, field: Field) -> Contents:
        return Contents(field, self.series[field])

    # Questions about the columns.

    def duplicates(self, questions: Questions) -> Duplicates:
        """Only text makes them depend on the questions."""
        modelled = questions.columns if any(column.prose for column in questions.columns) else []
        key = frozenset((column.field, column.kind) for column in modelled)
        if key not in self._duplicates:
            content = {field: self.series[field] for field in self.content}
            self._duplicates[key] = Duplicates(content, {column: self.series[column.field] for column in modelled})
        return self._duplicates[key]

    def points(self, questions: Questions) -> Points:
        """All the questions' columns together."""
        return Points([column.axis for column in questions.columns], [self.values(c) for c in questions.columns])

    def questions(self, spec: Any, combine: Any, unmodelled: Sequence[Field] = ()) -> Questions:
        """A question with None for its columns is about all the usable ones that are not `unmodelled`."""
        rest = [field for field in self.content if field not in unmodelled]
        named = by_wording(spec)
        if not named:
            raise ValueError("There must be at least one question.")
        capacity.check(len(named), capacity.MAX_QUESTIONS, "questions", "Join the ones about related columns.")
        check_wordings(list(named))
        logic = Combine.parse(combine, list(named))
        chosen = {
            wording: rest if names is None else find_fields(self.frame, names) for wording, names in named.items()
        }
        count = len({field for group in chosen.values() for field in group})
        capacity.check(count, capacity.MAX_COLUMNS, "columns in questions", "Reduce them first, for example by PCA.")
        items, unused = [], dict[Field, str]()
        if any(names is None for names in named.values()):
            spoken_for = {*self.content, *unmodelled}
            unused = {field: why for field, why in self._incidental.items() if why and field not in spoken_for}
        for wording, group in chosen.items():
            columns = self._usable(group, unused) if named[wording] is None else list(map(self.column, group))
            if not columns:
                why = " ".join(notices.left_out_notices(unused))
                raise ValueError(f"The question {wording!r} has no columns to learn from. {why}".strip())
            items.append(Question(wording, tuple(columns)))
        self._unused = unused
        return Questions(tuple(items), logic, tuple(self.fields))

    @property
    def left_out(self) -> dict[str, str]:
        """Why each column is not used, among those that a question about all columns would have had."""
        return {field.name: reason for field, reason in self._unused.items()}

    def notices(self, questions: Questions) -> list[notices.Notice]:
        used = questions.columns
        guessed = [column for column in used if not self._is_given(column.field)]
        passed_over = self._unused.keys() - {column.field for column in used}
        unused = {field: reason for field, reason in self._unused.items() if field in passed_over}
        ids = [field for field, reason in unused.items() if reason == IDS]
        doubts = map(self._doubt, [*(column.field for column in guessed), *ids])
        return notices.about_columns(used, guessed, unused, list(filter(None, doubts)), self.reading)

    def _usable(self, group: list[Field], unused: dict[Field, str]) -> list[Encoder]:
        """Without constant columns, names and ids; or with them, if there is nothing else. Says why in `unused`."""
        columns = []
        for field in group:
            if problem := self._problem(field):
                unused[field] = problem
            else:
                columns.append(self.column(field))
        useless = [column for column in columns if not column.informative(self.values(column))]
        if len(useless) == len(columns):
            return columns
        for column in useless:
            unused[column.field] = notices.GIVEN_AS_ID if self._kinds.get(column.field) == "id" else column.why_useless
        return [column for column in columns if column not in useless]

    def _problem(self, field: Field) -> str | None:
        """Why a column cannot be read. What the user asked for, such as a model, raises instead."""
        try:
            if (recognised := self.recognised(field)) and recognised.medium:
                recognised.check(self.series[field])
            else:
                self.column(field)
        except ValueError as error:
            if self._is_given(field):
                raise
            return str(error)
        return None

    def _is_given(self, field: Field) -> bool:
        """The user has said how to read it."""
        return field in self._kinds or bool(self._models.get(field))

    def _doubt(self, field: Field) -> str | None:
        if field not in self._doubts:
            column = self.recognised(field)
            self._doubts[field] = column.doubt(self._contents(field)) if column else None
        return self._doubts[field]


def _added_by_export(fields: list[Field]) -> list[Field]:
    """A label with its probability beside it, and who gave it. Learning from those would only copy the old model."""
    names = [re.sub(f"^({ADDED_PREFIX})+", "", field.name) for field in fields]
    added = {
        place for place, name in enumerate(names) if name in ("labeled_by", "answered_by") and "probability" in names
    }
    for place, name in enumerate(names):
        if name in ("match", "class", "tags") and names[place + 1 : place + 2] == ["probability"]:
            added |= {place, place + 1}
        if name == "note" and place - 1 in added and names[place - 1].endswith("_by"):
            added.add(place)
    return [fields[place] for place in sorted(added)]
