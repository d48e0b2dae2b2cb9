"""A session's settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any, Literal, get_args

from ..engine.factvs import Loss
from ..table import capacity
from ..table.frames import Field
from ..table.names import names_misspelt_options, one_of, whole_number
from ..table.reading import Reading
from ..table.sources import DEFAULT_SAMPLE
from ..table.where import limits_as_json, limits_from_json, plain_limits
from .hints.saved import SavedHint

MethodName = Literal["auto", "factvs", "optvs", "da2"]
OF_THE_LABELS = ("goal", "recall", "about", "hints", "rule", "descriptions")
"""The options that no other job on the table shares."""
KEPT = (*OF_THE_LABELS, "where", "kinds", "embed", "compare", "guidelines", "highlights", "overlap")
"""The options that the journal keeps for everyone on the job."""
BY_ENTRY = ("where", "hints", "descriptions")
"""Those of them that are saved an entry at a time, so that one person's edit leaves another's."""

MOST = {"degree": 100, "hypotheses": 10_000, "burn_in": 1_000_000, "thinning": 1_000_000}
"""Past these a kernel overflows, the votes outgrow memory, or an answer takes minutes."""


@names_misspelt_options
@dataclass(frozen=True, kw_only=True)
class Options:
    """Kernel and sampler settings for "optvs" and "factvs". The defaults are the paper's."""

    kernel: Literal["rbf", "linear", "polynomial"] = "rbf"
    """One of "rbf", "linear" and "polynomial"."""
    gamma: float | None = None
    """The kernel's scale. None is one over the number of columns, with categories one-hot."""
    degree: int = 2
    """Of the polynomial kernel."""
    jitter: float = 1e-12
    """What is added to the kernel matrix's diagonal."""
    hypotheses: int = 16
    """How many are sampled for each choice."""
    burn_in: int = 100
    """The steps of hit-and-run before the first sample."""
    thinning: int = 100
    """The steps between two samples."""
    candidates: int = 50_000
    """The most rows that are scored for each choice."""

    def __post_init__(self) -> None:
        one_of("kernel", self.kernel, ("rbf", "linear", "polynomial"))
        whole_number("candidates", self.candidates, 1)
        for name, most in MOST.items():
            if whole_number(name, getattr(self, name), 1) > most:
                raise ValueError(f"{name}={getattr(self, name):,} is past the limit of {most:,}.")
        for name, value in (("gamma", 1 if self.gamma is None else self.gamma), ("jitter", self.jitter)):
            if not 0 < value < float("inf"):
                raise ValueError(f"{name} must be a positive number, not {value!r}.")


@dataclass(frozen=True, kw_only=True, eq=False)
class Settings:
    """The options in force, checked. `Session` documents them. The questions and classes are the job's own."""

    where: Mapping[str, Any] = field(default_factory=dict)
    goal: str = "learn"
    recall: float = 0.95  # what systematic reviews ask for
    kinds: Mapping[str, str] = field(default_factory=dict)
    embed: Any = False
    compare: Mapping[str, Any] = field(default_factory=dict)
    """For pairs: by a left column, the right ones that it goes with, where the user has said so."""
    about: str = ""
    hints: Mapping[str, SavedHint] = field(default_factory=dict)
    rule: str = ""
    """The text of `Session.use_rule`."""
    descriptions: Mapping[str, str] = field(default_factory=dict)
    """Of classes or tags, by a name that each has had."""
    guidelines: str = ""
    highlights: Mapping[str, list[str]] = field(default_factory=dict)
    overlap: float | Literal["everyone"] = 0.1
    who: str = ""
    focus: Any = None
    """The name of a tag, for `Session.focus`."""
    method: MethodName = "auto"
    loss: Loss = "product"
    key: Any = None
    show: Any = None
    seed: int = 0
    budget: int = 50
    sample: int = DEFAULT_SAMPLE
    options: Options = field(default_factory=Options)

    def __post_init__(self) -> None:
        one_of("method", self.method, get_args(MethodName))
        one_of("loss", self.loss, get_args(Loss))
        whole_number("seed", self.seed, 0)
        whole_number("sample", self.sample, 1)
        capacity.check(
            whole_number("budget", self.budget, 1), capacity.MAX_REPRESENTATIVES, "rows of budget", "Ask for fewer."
        )
        if not _is_number(self.recall) or not 0 < self.recall <= 1:
            raise ValueError(f"recall is the share of the matches to find, above 0 and at most 1, not {self.recall!r}.")
        if self.overlap != "everyone" and not (_is_number(self.overlap) and 0 <= float(self.overlap) <= 1):
            raise ValueError(
                f'overlap= is the share of rows that a second person sees, or "everyone", not {self.overlap!r}.'
            )
        if not isinstance(self.options, Options):
            raise TypeError(f"options= takes a vs.Options, not {type(self.options).__name__}.")
        if not isinstance(self.who, str) or self.who.isspace():
            raise ValueError(f"who= takes the name of the person who labels, not {self.who!r}.")
        if not isinstance(self.guidelines, str):
            raise TypeError(f"guidelines= takes text, not {self.guidelines!r}.")
        capacity.check(len(self.guidelines), capacity.MAX_NOTE, "letters of guidelines", "Link to a longer document.")
        for name, text in self.descriptions.items():
            if not isinstance(text, str):
                raise TypeError(f"The description of {name!r} must be text, not {text!r}.")
            capacity.check(
                len(text), capacity.MAX_DESCRIPTION, "letters in a description", "Put the rest in guidelines=."
            )
        plain = {"where": plain_limits(self.where), "highlights": _highlights(self.highlights), "who": self.who.strip()}
        plain["compare"] = compared_columns(self.compare)
        for name, value in (plain | {"kinds": self.reading.kinds, "embed": self.reading.embed}).items():
            object.__setattr__(self, name, value)

    @classmethod
    def of(cls, saved: Mapping[str, Any], given: Mapping[str, Any]) -> "Settings":
        """What this person gave, and the journal's options wherever they gave none."""
        options = {name: saved[name] for name in KEPT if saved.get(name) is not None}
        options["where"] = limits_from_json(options.get("where", {}))
        settings = cls(**(options | dict(given)))
        extended = saved.get("extended") or 0
        return settings if extended <= settings.budget else replace(settings, budget=extended)

    @property
    def reading(self) -> Reading:
        return Reading(self.kinds, self.embed, self.about)

    @property
    def of_the_model(self) -> tuple[Any, ...]:
        """Equal where the same answers give the same model."""
        return self.method, self.loss, self.options, self.seed, self.goal, self.recall, bool(self.hints)

    def as_json(self) -> dict[str, Any]:
        """Those that the journal keeps."""
        return (
            {name: getattr(self, name) for name in KEPT} | self.reading.spec() | {"where": limits_as_json(self.where)}
        )


def compared_columns(given: Any) -> dict[str, list[str]]:
    """A column that is left out goes with none."""
    if not isinstance(given, Mapping):
        raise TypeError(f'Columns are lined up by a dict such as {{"name": "title", "id": None}}, not {given!r}.')
    listed = {name: [] if it is None else it if isinstance(it, list) else [it] for name, it in given.items()}
    return {Field(name).name: [Field(other).name for other in others] for name, others in listed.items()}


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _highlights(given: Any) -> dict[str, list[str]]:
    if not isinstance(given, Mapping) or not all(isinstance(words, list | tuple) for words in given.values()):
        raise TypeError(f'highlights= takes words such as {{"for": ["trial"], "against": ["mice"]}}, not {given!r}.')
    sides = {one_of("side in highlights=", side, ("for", "against")): words for side, words in given.items()}
    return {side: [str(word).strip() for word in words if str(word).strip()] for side, words in sides.items() if words}
