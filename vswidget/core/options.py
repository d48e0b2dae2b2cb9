"""A session's settings."""

from dataclasses import dataclass
from typing import Literal, get_args

from ..engine.factvs import Loss
from ..table.names import names_misspelt_options, one_of, whole_number

MethodName = Literal["auto", "factvs", "optvs", "da2"]
Goal = Literal["learn", "find"]

MOST = {"degree": 100, "hypotheses": 10_000, "burn_in": 1_000_000, "thinning": 1_000_000}
"""Past these a kernel overflows, the votes outgrow memory, or an answer takes minutes."""


@names_misspelt_options
@dataclass(frozen=True, kw_only=True)
class Options:
    """Kernel and sampler settings for "optvs" and "factvs". The defaults are the paper's."""

    kernel: Literal["rbf", "linear", "polynomial"] = "rbf"
    gamma: float | None = None
    """The kernel's scale. None is one over the number of columns, with categories one-hot."""
    degree: int = 2
    jitter: float = 1e-12
    hypotheses: int = 16
    burn_in: int = 100
    thinning: int = 100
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


@dataclass(frozen=True)
class Settings:
    method: MethodName
    loss: Loss
    options: Options
    seed: int
    goal: Goal = "learn"
    recall: float = 0.95

    def __post_init__(self) -> None:
        one_of("method", self.method, get_args(MethodName))
        one_of("loss", self.loss, get_args(Loss))
        one_of("goal", self.goal, get_args(Goal))
        if isinstance(self.recall, bool) or not isinstance(self.recall, int | float) or not 0 < self.recall <= 1:
            raise ValueError(f"recall is the share of the matches to find, above 0 and at most 1, not {self.recall!r}.")
        whole_number("seed", self.seed, 0)
        if not isinstance(self.options, Options):
            raise TypeError(f"options= takes a vs.Options, not {type(self.options).__name__}.")
