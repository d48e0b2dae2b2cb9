"""The quantities that a rule compares with a number."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...engine.arrays import Floats
from ...table.encoders.encoder import Encoder
from ...table.encoders.quantities import QuantityEncoder

Values = Mapping[Encoder, Floats]
Form = Literal["value", "sum", "ratio", "product", "disc"]


@dataclass(frozen=True)
class Measure:
    """`numbers` are the factors of a sum's later columns, or the centre of a disc, which measures squared distance."""

    form: Form
    columns: tuple[QuantityEncoder, ...]
    numbers: tuple[float, ...] = ()

    @property
    def cost(self) -> float:
        """How hard it is to read, where a plain comparison is 1."""
        return 2.0 if self.form == "disc" else 0.5 + 0.5 * len(self.columns) + 0.4 * len(self.numbers)

    def of(self, values: Values) -> Floats:
        first, *rest = (values[column] for column in self.columns)
        with np.errstate(all="ignore"):
            match self.form:
                case "value" | "sum":
                    return sum((factor * other for factor, other in zip(self.numbers, rest, strict=True)), first)
                case "ratio":
                    return first / rest[0]
                case "product":
                    return first * rest[0]
                case "disc":
                    return (first - self.numbers[0]) ** 2 + (rest[0] - self.numbers[1]) ** 2

    def written(self, names: Sequence[str], square: str) -> str:
        """The same arithmetic in the same order, so that no row on a boundary changes sides."""
        first, *rest = names
        match self.form:
            case "value" | "sum":
                terms = zip(self.numbers, rest, strict=True)
                return first + "".join(_signed(factor, name) for factor, name in terms)
            case "ratio":
                return f"{first} / {rest[0]}"
            case "product":
                return f"{first} * {rest[0]}"
            case "disc":
                pairs = zip(names, self.numbers, strict=True)
                return " + ".join(square.format(f"({name}{_signed(-at)})" if at else name) for name, at in pairs)


def numeral(number: float) -> str:
    return str(int(number)) if number == int(number) and abs(number) < 1e19 else repr(float(number))


def _signed(number: float, name: str = "") -> str:
    size = numeral(abs(number))
    term = size if not name else name if size == "1" else f"{size} * {name}"
    return f" {'-' if number < 0 else '+'} {term}"
