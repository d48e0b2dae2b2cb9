"""A private copy of the user's table, with its columns encoded on demand."""

import re
from collections.abc import Collection, Hashable, Sequence
from typing import Any, Protocol

import numpy as np
import pandas as pd

from ..engine.arrays import Bools, Ints, sample_of
from ..engine.caching import cached_property
from ..engine.data.points import Points
from . import limits, notices
from .columns import Columns
from .combine import Combine
from .contents import as_chat, as_list
from .duplicates import Duplicates
from .encoders.encoder import Encoder, Values
from .frames import Field, as_frame, fields, find_fields
from .questions import Question, Questions, by_wording, check_wordings
from .reading import Reading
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
        self.reading = reading or Reading()
        self.aside, self.origin = aside, origin
        self._columns = Columns(self.frame, self.reading)
        self._unused: dict[Field, str] = {}
        self._duplicates: dict[frozenset[tuple[Field, str]], Duplicates] = {}
        self._samples: dict[int, Ints] = {}
        self.limits: Limits = ()
        self.admits: Bools = np.ones(len(self.frame), bool)
        """For each row, whether it is inside the limits. Only those are asked, counted and predicted."""

    def __len__(self) -> int:
        return len(self.frame)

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

    @cached_property
    def inside(self) -> Ints:
        """The positions of the rows inside the limits."""
        return np.flatnonzero(self.admits)

    def within(self, limits: Limits) -> "Table":
        """The same rows, at the same positions and encoded in the same way, under other limits."""
        table = Table(self.frame, copy=False, reading=self.reading, aside=self.aside, origin=self.origin)
        table._columns, table._duplicates = self._columns, self._duplicates
        table.limits, table.admits = limits, inside(limits, self.frame)
        return table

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

    def reread(self, reading: Reading) -> "Table":
        """The same rows. Only the columns that are now read differently are encoded again."""
        if reading == self.reading:
            return self
        table = Table(self.frame, copy=False, reading=reading, aside=self.aside, origin=self.origin)
        table._columns.adopt(self._columns)
        table._duplicates = self._duplicates
        table.limits, table.admits = self.limits, self.admits
        return table

    def column(self, field: Field) -> Encoder:
        return self._columns.encoder(field)

    def values(self, column: Encoder[Values]) -> Values:
        return self._columns.values(column)

    def kind(self, field: Field) -> str | None:
        """None if it cannot be read. Unlike `column`, this never waits for a model."""
        return self._columns.kind(field)

    def recognised(self, field: Field) -> Encoder | None:
        """A column's encoder before it has learned, to ask what its kind can do. This never waits for a model."""
        return self._columns.recognised(field)

    def choices(self, field: Field) -> list[str]:
        """The kinds that are worth offering for a column."""
        return self._columns.choices(field)

    def thumbnail(self, field: Field, position: int, pixels: int) -> str | None:
        """A data URL; None unless the cell is a picture that can be read."""
        return self._columns.thumbnail(field, position, pixels)

    def chat(self, field: Field, position: int) -> list[tuple[str, str]] | None:
        """Who speaks and what they say, if the cell is a chat."""
        return as_chat(as_list(self.series[field].array[position]))

    @property
    def left_out(self) -> dict[str, str]:
        """Why each column is not used, among those that a question about all columns would have had."""
        return {field.name: reason for field, reason in self._unused.items()}

    def notices(self, questions: Questions) -> list[notices.Told]:
        used = {column.field for column in questions.columns}
        unused = {field: reason for field, reason in self._unused.items() if field not in used}
        return list(self._columns.notices(questions.columns, unused))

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

    def sample(self, size: int) -> Ints:
        """Uniform positions inside the limits, always the same."""
        if size not in self._samples:
            self._samples[size] = sample_of(self.inside, size, np.random.default_rng(0))
        return self._samples[size]

    def questions(self, spec: Any, combine: Any, unmodelled: Sequence[Field] = ()) -> Questions:
        """A question with None for its columns is about all the usable ones that are not `unmodelled`."""
        rest = [field for field in self.content if field not in unmodelled]
        named = by_wording(spec)
        if not named:
            raise ValueError("There must be at least one question.")
        limits.check(len(named), limits.MAX_QUESTIONS, "questions", "Join the ones about related columns.")
        check_wordings(list(named))
        logic = Combine.parse(combine, list(named))
        chosen = {
            wording: rest if names is None else find_fields(self.frame, names) for wording, names in named.items()
        }
        count = len({field for group in chosen.values() for field in group})
        limits.check(count, limits.MAX_COLUMNS, "columns in questions", "Reduce them first, for example by PCA.")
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

    def _usable(self, group: list[Field], unused: dict[Field, str]) -> list[Encoder]:
        """Without constant columns, names and ids; or with them, if there is nothing else. Says why in `unused`."""
        columns = []
        for field in group:
            if problem := self._columns.problem(field):
                unused[field] = problem
            else:
                columns.append(self.column(field))
        if useful := [column for column in columns if column.informative(self.values(column))]:
            unused |= {column.field: self._columns.why_useless(column) for column in columns if column not in useful}
        return useful or columns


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
