"""What a user should be told, and the notices about how their columns were read."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from .encoders.categories import IDS
from .encoders.encoder import CONSTANT, Encoder
from .frames import Field
from .reading import Reading

LISTED = 6  # names in one notice; `Session.kinds` has them all
GIVEN_AS_ID = "given as an id"
LEFTOVER = "a copy of the index"
EXPORTED = "added by an earlier export"


class ColumnNotice(UserWarning):
    """A column is left out, or is read in a way that the user may not expect."""

    __module__ = "vswidget"


class JournalNotice(UserWarning):
    """Says what a session found in its journal. The page shows these itself."""

    __module__ = "vswidget"


class Notice(NamedTuple):
    text: str
    remedy: str = ""
    """What to do in Python. The page has a button for it."""
    offer: tuple[str, str] | None = None
    """What that button does, and to what."""
    category: type[Warning] = JournalNotice

    def __str__(self) -> str:
        return f"{self.text} {self.remedy}".strip()


def _about_a_column(text: str, remedy: str = "", lacks_meaning: bool = False) -> Notice:
    return Notice(text, remedy, ("embed", "") if lacks_meaning else None, ColumnNotice)


def about_columns(
    used: Sequence[Encoder],
    guessed: Sequence[Encoder],
    unused: Mapping[Field, str],
    doubts: list[str],
    reading: Reading,
) -> list[Notice]:
    """`guessed` are the columns in use whose kind the user did not give."""
    unread = [column.unread for column in used if column.unread]
    unasked = {field: reason for field, reason in unused.items() if reason != GIVEN_AS_ID}
    return [
        *map(_about_a_column, [*unread, *doubts, *_idle_options(used, reading)]),
        *_guesses(guessed, used),
        *map(_about_a_column, left_out_notices(unasked)),
    ]


def left_out_notices(left_out: Mapping[Field, str]) -> Iterator[str]:
    by_reason: dict[str, list[Field]] = {}
    for field, reason in left_out.items():
        by_reason.setdefault(reason, []).append(field)
    for reason, fields in by_reason.items():
        if reason not in (IDS, GIVEN_AS_ID, CONSTANT, LEFTOVER, EXPORTED):
            yield f"{reason} It is left out."
        else:
            fix = f" To use one, pass {_overrule(fields[0], 'text')} or 'category'." if reason == IDS else ""
            yield f"Left out {_listed(fields)}: {reason}.{fix}"


def _guesses(guessed: Sequence[Encoder], used: Sequence[Encoder]) -> Iterator[Notice]:
    if texts := [column for column in guessed if column.prose]:
        fields = [column.field for column in texts]
        by_words = not all(column.embedder for column in texts)
        fix = f"If that is wrong, pass {_overrule(fields[0], 'category')} or 'id'."
        yield _about_a_column(
            f"Reading {_listed(fields)} as text{', by its words' if by_words else ''}.", fix, by_words
        )
    if plain := [column.field for column in used if column.medium == "picture" and not column.embedder]:
        text = f"Reading {_listed(plain)} as pictures, by colours and edges only."
        yield _about_a_column(text, "embed=True learns what they show.", lacks_meaning=True)
    if ids := [column.field for column in guessed if column.why_useless == IDS]:
        fix = f"To learn from the words, pass {_overrule(ids[0], 'text')}."
        yield _about_a_column(f"Little can be learned from {_listed(ids)}: {IDS}.", fix)


def _idle_options(columns: Sequence[Encoder], reading: Reading) -> Iterator[str]:
    if reading.embed and not any(column.medium for column in columns):
        yield "embed= has no effect: no column in use is read as text or pictures. kinds= can say that one is."
    leads = [column.prose.lead for column in columns if column.prose]
    if reading.about and not leads:
        yield "about= has no effect: no column in use is read as text. kinds= can say that one is."
    elif reading.about and not any(lead is not None for lead in leads):
        yield "about= has no effect: none of its words is in the table. Try others, or embed=True."


def _overrule(field: Field, kind: str) -> str:
    return f"kinds={{{field.name if field.occurrence else field.label!r}: {kind!r}}}"


def _listed(fields: Sequence[Field]) -> str:
    more = f" and {len(fields) - LISTED:,} more" if len(fields) > LISTED else ""
    return ", ".join(repr(field.name) for field in fields[:LISTED]) + more
