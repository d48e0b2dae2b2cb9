"""What the page and the controller say to each other. js/transport/protocol.ts has the same names."""

from typing import Any, Literal, NotRequired, TypedDict


class Request(TypedDict):
    id: str
    kind: str
    arguments: dict[str, Any]
    stamp: NotRequired[int]
    edition: NotRequired[int]


class Reply(TypedDict, total=False):
    id: str
    result: Any
    screen: "Screen"
    error: str
    unsaved: bool


class Offer(TypedDict):
    """A button. It sends an action, or opens a tab."""

    text: str
    kind: NotRequired[str]
    arguments: NotRequired[dict[str, Any]]
    tab: NotRequired[str]
    key: NotRequired[str]
    confirm: NotRequired[str]
    """What to ask before acting."""


class Notice(TypedDict):
    text: str
    offers: list[Offer]


class Pause(TypedDict):
    """What stands in place of a row."""

    title: str
    text: str
    offers: list[Offer]


class ColumnLayout(TypedDict):
    name: str
    letters: int | None
    """How many its values need. None for prose and pictures, which take the whole width."""
    histogram: list[int] | None
    modelled: bool


class QuestionLayout(TypedDict):
    wording: str
    columns: list[int]
    """Places in `Layout.columns`."""
    hidden: int


class Layout(TypedDict):
    """What stays the same from row to row."""

    form: str
    pointing: bool
    """The user may point at cells, and the questions grow from that."""
    columns: list[ColumnLayout]
    hidden: int
    questions: list[QuestionLayout]
    path: str | None


class Cell(TypedDict):
    text: str | None
    at: NotRequired[float]
    """Its place on the histogram, from 0 to 1."""
    share: NotRequired[float]
    """Of the rows below it, or in its category."""
    link: NotRequired[bool]
    picture: NotRequired[str]
    pieces: NotRequired[list[tuple[str, float]]]
    """The text in order, with how much each piece speaks for yes, from -1 to 1."""


class ShownCell(Cell):
    name: str


class Row(TypedDict):
    position: int
    name: str
    title: str
    reason: str
    why: str
    aside: bool
    blind: bool
    shown: list[ShownCell]
    html: dict[str, str] | None
    cells: list[Cell]
    asked: Any
    """For the form that `Layout.form` names."""


class Proposal(TypedDict):
    """The toggles as a row opens."""

    answers: list[bool | None]
    guessed: bool
    label: bool | None
    guesses: list[float]
    because: list[list[int]]
    """The reasons of an earlier answer, as places in `Layout.columns`."""
    conflicts: list[str]


class Summary(TypedDict):
    """The header, and the line of advice."""

    outlook: str
    state: Literal["learning", "limited", "exact"]
    caption: str
    advice: str
    offers: list[Offer]


class Screen(TypedDict):
    stamp: int
    revision: int
    edition: int
    layout: Layout | None
    answers: int
    notices: list[Notice]
    canUndo: bool
    canRedo: bool
    audit: dict[str, int] | None
    row: Row | None
    pause: Pause | None
