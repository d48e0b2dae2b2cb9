"""DA²: a fixed budget of representative rows, chosen without the answers. The default's model learns from them."""

from collections.abc import Sequence

from ....core.method import Pick
from ..strategy import Part, Round
from .auto import Auto


class DA2(Auto):
    has_budget = True

    def parts(self) -> Sequence[Part]:
        return (_representative,)


def _representative(round: Round) -> Pick:
    return round.representatives.next(round.training.seen, round.training.budget, exact=True), "opening"
