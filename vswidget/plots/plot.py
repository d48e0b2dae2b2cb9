"""A figure with the words that go with it."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..table.display import shorten_apart
from ..table.encoders.encoder import Encoder
from .scale import Scale
from .style import Spec


@dataclass(frozen=True)
class Plot:
    figure: Spec
    caption: str = ""
    """What to conclude, in the user's words."""
    columns: tuple[Encoder, ...] = ()
    """Those that it draws."""
    scales: tuple[Scale, ...] = ()
    """Its axes, where a click between the points can stand for a row."""
    title: str = "Where it says yes"
    help: str = ""
    """How to read it, and any word of our own that it needs."""


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def in_words(names: Sequence[str], most: int = 3, length: int = 28) -> str:
    """A few of them, as "a, b and 4 more"."""
    shown = shorten_apart(names, length)[:most] + ([f"{len(names) - most:,} more"] if len(names) > most else [])
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
