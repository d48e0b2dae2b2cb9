"""A session's settings, and the empty version spaces that they stand for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

from ..engine.data.axes import CategoryAxis
from ..engine.data.kernels import Kernel, Polynomial, Radial
from ..engine.data.points import Points
from ..engine.factvs import Factored, Logic, Loss, Rows
from ..engine.optvs.cone import KernelSpace, Sampler
from ..engine.spaces.categories import CategorySpace
from ..engine.spaces.families import default_space
from ..engine.spaces.protocol import VersionSpace
from ..table.names import one_of, unknown, whole_number

Method = Literal["auto", "factvs", "optvs", "da2"]


def refuse_unknown(options: dict[str, Any], known: Sequence[str]) -> None:
    for name in options:
        if name not in known:
            raise TypeError(unknown("option", name, known))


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

    def __new__(cls, **options: Any) -> "Options":
        refuse_unknown(options, list(cls.__dataclass_fields__))
        return super().__new__(cls)

    def __post_init__(self) -> None:
        one_of("kernel", self.kernel, ("rbf", "linear", "polynomial"))
        for name in ("degree", "hypotheses", "burn_in", "thinning", "candidates"):
            whole_number(name, getattr(self, name), 1)
        for name, value in (("gamma", 1 if self.gamma is None else self.gamma), ("jitter", self.jitter)):
            if not 0 < value < float("inf"):
                raise ValueError(f"{name} must be a positive number, not {value!r}.")


@dataclass(frozen=True)
class Settings:
    method: Method
    loss: Loss
    options: Options
    seed: int

    def __post_init__(self) -> None:
        one_of("method", self.method, get_args(Method))
        one_of("loss", self.loss, get_args(Loss))
        whole_number("seed", self.seed, 0)
        if not isinstance(self.options, Options):
            raise TypeError(f"options= takes a vs.Options, not {type(self.options).__name__}.")
        if self.options != Options() and not self.published:
            raise ValueError(f'method="{self.method}" has no settings. options= is for "optvs" and "factvs".')

    @property
    def published(self) -> bool:
        return self.method in ("factvs", "optvs")

    def prior(self, rows: Rows, logic: Logic) -> Factored:
        build = self._published_space if self.published else default_space
        spaces = tuple(build(points, self.seed * 1000 + number) for number, points in enumerate(rows))
        return Factored(spaces, logic, by_vote=self.published)

    def _published_space(self, table: Points, seed: int) -> VersionSpace:
        options, axes = self.options, table.axes
        if self.method == "factvs" and all(isinstance(axis, CategoryAxis) for axis in axes):
            return CategorySpace()
        width = sum(axis.count if isinstance(axis, CategoryAxis) else 1 for axis in axes)
        kernels: dict[str, Kernel] = {
            "rbf": Radial(options.gamma or 1 / width, "standard"),
            "linear": Polynomial(options.gamma or 1, "standard"),
            "polynomial": Polynomial(options.gamma or 1 / width, "standard", bias=1, degree=options.degree),
        }
        sampler = Sampler(options.hypotheses, options.burn_in, options.thinning, options.jitter)
        return KernelSpace(kernels[options.kernel], sampler, seed)
