"""A figure with the words that go with it."""

from dataclasses import dataclass

from ..table.encoders.encoder import Encoder
from .scale import Scale
from .style import Spec


@dataclass(frozen=True)
class Plot:
    figure: Spec
    caption: str = ""
    columns: tuple[Encoder, ...] = ()
    """Those that it draws."""
    scales: tuple[Scale, ...] = ()
    """Its axes, where a click between the points can stand for a row."""
    title: str = "Hypotheses"
    help: str = ""
    """How to read it, and any word of our own that it needs."""


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))
