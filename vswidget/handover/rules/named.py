"""A rule for each class or tag."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from ...table.names import unknown
from .rule import FAITHFUL, Rule


class NamedRules(Mapping[Any, Rule]):
    _noun: ClassVar[str]
    _rules: dict[Any, Rule]
    agreement: float

    def __getitem__(self, name: Any) -> Rule:
        if name not in self._rules:
            raise KeyError(unknown(self._noun, name, self._rules))
        return self._rules[name]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._rules)

    def __len__(self) -> int:
        return len(self._rules)

    def __repr__(self) -> str:
        warning = "" if self.faithful else ", not faithful"
        return f"{type(self).__name__}({list(self)}, agreement={self.agreement:.2f}{warning})"

    @property
    def faithful(self) -> bool:
        """Whether `agreement` is at least 0.9. If not, prefer the classifier."""
        return self.agreement >= FAITHFUL

    @property
    def _verdict(self) -> str:
        return "Together they agree" if self.faithful else "No short rules are faithful to the model: these agree"
