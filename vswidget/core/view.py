"""What a task shows in the page. These types travel to it, and its TypeScript is generated from them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypedDict

import numpy as np

from ..engine.arrays import Ints
from ..journal.lines import Answer
from ..table.frames import Field
from .jobs.job import Job
from .query import Query
from .task import Fitted

LIKELIEST = 8  # answers that are fitted ahead: about as many as can be while a row is read
RANGE = "The true value is in this range nine times in ten."
SCORE = f"The F-score: 100% means that every match is found, and nothing else. {RANGE}"


class PlotOptions(NamedTuple):
    position: int | None
    """The row that the plot is drawn through."""
    question: int = 0
    x: str | None = None
    y: str | None = None
    view: str | None = None
    whole: bool = False


class Said(TypedDict, total=False):
    """What the user has set on the card. Questions and options go by their ids, and columns by their names."""

    answers: dict[str, bool | None]
    label: bool | None
    because: list[list[str]]
    new: list[str]
    """The names of options to add and choose."""
    note: str


class Option(TypedDict):
    """A label to choose."""

    id: str
    name: str
    description: str
    colour: str | None


class Choices(TypedDict):
    """The form for choosing among options."""

    form: Literal["choices"]
    title: str
    options: list[Option]
    chances: list[float]
    """Empty where the model must not, or cannot yet, guess."""
    many: bool
    """A row may have any number of them."""
    can_add: bool
    can_rule_out: bool
    focus: str | None
    """The option that the user is working on, which comes first."""
    earlier: Said | None
    conflict: list[str]


class Toggle(TypedDict):
    id: str
    wording: str
    columns: list[str]
    guess: bool | None


class Toggles(TypedDict):
    """The form for yes or no."""

    form: Literal["toggles"]
    title: str
    pointing: bool
    """The user judges the whole row and may point at cells, from which the questions grow."""
    questions: list[Toggle]
    earlier: Said | None
    conflict: list[str]


class SideBySide(TypedDict):
    """One field of two records."""

    name: str
    """The column that compares them."""
    heading: str
    sides: list[list[tuple[str, bool]]]
    """Each value in pieces, with whether the other lacks that piece."""
    modelled: bool


class LinedUp(TypedDict):
    """A left column, and how it is compared."""

    left: str
    right: list[str]
    """Empty if it is left out."""
    kind: str
    choices: list[str]
    """The right columns that it could go with."""


class Measure(TypedDict):
    """A figure in the user's words."""

    name: str
    text: str
    help: str
    bar: tuple[float, float] | None
    """Its range, where it is a share."""


class Group(TypedDict):
    """Some rows of the results."""

    id: str
    name: str
    colour: str | None
    detail: str


class Overview(TypedDict):
    measures: list[Measure]
    groups: list[Group]
    threshold: float | None
    """The one in force, for a task that has one."""


class TaskView(ABC, Generic[Fitted]):
    """By default, a row gets one of `options`."""

    title: ClassVar[str]
    """What Set-up calls the task."""
    question: ClassVar[str]
    """The card's heading."""
    reasons: ClassVar[Mapping[str, str]] = {}
    """Why a row is asked, where the usual words do not fit."""
    states: ClassVar[Mapping[str, str]] = {"learning": "Learning", "limited": "Levelled off", "exact": "Exact"}

    def options(self, job: Job) -> list[Option]:
        """The labels that a row of a list can be given."""
        return [
            {"id": id, "name": str(name), "description": job.descriptions.get(id, ""), "colour": None}
            for id, name in job.labels.classes.items()
        ]

    @abstractmethod
    def given(self, job: Job, said: Said) -> Any:
        """What `Session.answer` takes for it."""

    @abstractmethod
    def measures(self, progress: Any) -> list[Measure]:
        """For the header."""

    def form(self, job: Job, snapshot: Fitted, query: Query, blind: bool) -> Choices | Toggles:
        earlier = None if blind else job.own_answer(query.position)
        return {
            "form": "choices",
            "title": self.question,
            "options": self.options(job),
            "chances": [] if blind else [float(f"{chance:.3g}") for chance in self.chances(snapshot, query)],
            "many": False,
            "can_add": False,
            "can_rule_out": False,
            "focus": None,
            "earlier": self.said(job, earlier) if earlier else None,
            "conflict": [],
        }

    def side_by_side(self, job: Job, position: int) -> list[SideBySide]:
        """For a row that compares two records, what the card shows in place of its cells."""
        return []

    def lined_up(self, job: Job) -> list[LinedUp]:
        """For Set-up, where rows compare two records."""
        return []

    def chances(self, snapshot: Fitted, query: Query) -> list[float]:
        return list(query.guesses.values())

    def said(self, job: Job, answer: Answer) -> Said:
        """A saved answer, as the card would send it."""
        chosen = {} if answer.label is None else {str(answer.label): True}
        return {"answers": answer.answers | chosen, "note": answer.note}

    def likely(self, job: Job, snapshot: Fitted, query: Query, said: Said) -> Iterator[Said]:
        """What the user may send next, the likeliest first."""
        options = self.options(job)
        chances = self.chances(snapshot, query)
        return ({"answers": {options[number]["id"]: True}} for number in np.argsort(chances)[::-1][:LIKELIEST])

    def verdict(self, job: Job, said: Said) -> str:
        """The label that these answers would be saved with, if it is not plain from them."""
        return ""

    def details(self, job: Job, answer: Answer) -> list[str]:
        """What stands behind a label, for a list."""
        return []

    def overview(self, snapshot: Fitted, threshold: float | None) -> Overview:
        return {"measures": [], "groups": [group("all", "All rows")], "threshold": None}

    def rows(self, snapshot: Fitted, group: str, threshold: float | None) -> Ints:
        """Those of one of the overview's groups, in the order to list them."""
        return snapshot.table.inside

    def guess(self, snapshot: Fitted, position: int) -> str:
        """The model's label for a row of a list."""
        guesses = snapshot.guesses(position)
        best = max(guesses, key=guesses.__getitem__, default=None)
        return "" if best is None else f"{best} {brief_percent(guesses[best])}"

    def sure_rows(self, job: Job, snapshot: Fitted) -> dict[str, Ints]:
        """By option, random unseen rows that the model is sure of, to be confirmed a page at a time."""
        return {}

    def plotted_questions(self, snapshot: Fitted, position: int | None) -> tuple[list[str], int]:
        """The wordings that the upper plot can be about, and the one that matters most to this row."""
        return [], 0

    def hypotheses(self, snapshot: Fitted, question: int) -> list[str]:
        """A few rules that fit the answers so far."""
        return []

    def word_weights(self, snapshot: Fitted, field: Field, position: int) -> dict[str, float]:
        """The words of a text that sway the model, heaviest first. Above zero they speak for yes."""
        return {}

    def warning(self, job: Job, snapshot: Fitted, position: int) -> str:
        """About the row that was just answered."""
        return ""

    def suggestions(self, job: Job, snapshot: Fitted) -> list[tuple[Field, ...]]:
        """The columns of questions to offer."""
        return []


class YesOrNoView(TaskView[Fitted]):
    """For a task whose snapshot has `probabilities`, the chance of a match for each row."""

    def options(self, job: Job) -> list[Option]:
        names = {"yes": "A match", "no": "Not a match"}
        return [{"id": id, "name": name, "description": "", "colour": None} for id, name in names.items()]

    def measures(self, progress: Any) -> list[Measure]:
        if progress.f_range is None:
            return [share("score", None, SCORE)] if progress.answers else []
        matches = count("matches", progress.matches_range, f"How many there are in all. {RANGE}")
        return [matches, share("score", progress.f_range, SCORE)]

    def verdict(self, job: Job, said: Said) -> str:
        answer = job.labels.parse(self.given(job, said))
        return "" if answer.label is None else job.labels.words(answer)

    def guess(self, snapshot: Any, position: int) -> str:
        return "" if position in snapshot.labeled else brief_percent(float(snapshot.probabilities[position]))


def group(id: str, name: str, detail: str = "", colour: str | None = None) -> Group:
    return {"id": id, "name": name, "colour": colour, "detail": detail}


def share(name: str, bounds: tuple[float, float] | None, help: str) -> Measure:
    if bounds is None or np.isnan(bounds).any():
        return {"name": name, "text": "too early to say", "help": help, "bar": None}
    low, high = map(float, bounds)
    text = f"{100 * low:.0f} to {high:.0%}" if round(100 * low) < round(100 * high) else f"{high:.0%}"
    return {"name": name, "text": text, "help": help, "bar": (low, high)}


def precision_and_recall(
    things: str, precision: tuple[float, float] | None, recall: tuple[float, float] | None
) -> list[Measure]:
    return [
        share(f"Predicted {things} that are right", precision, f"Precision. {RANGE}"),
        share(f"True {things} that are found", recall, f"Recall. {RANGE}"),
    ]


def count(name: str, bounds: tuple[float, float], help: str) -> Measure:
    low, high = map(round, bounds)
    return {"name": name, "text": f"{low:,} to {high:,}" if low < high else f"{low:,}", "help": help, "bar": None}


def brief_percent(chance: float) -> str:
    """A prediction never rounds to certainty."""
    return ">99%" if chance > 0.99 else "<1%" if chance < 0.01 else f"{chance:.0%}"
