"""DA²: a fixed budget of representative rows, chosen without the answers. The default's model learns from them."""

from ....core.choosing import Pick
from ..strategy import Round
from .auto import Auto


class DA2(Auto):
    has_budget = True

    def pick(self, round: Round) -> Pick:
        return self.representatives.next(round.situation.seen, round.situation.budget, exact=True), "opening"
