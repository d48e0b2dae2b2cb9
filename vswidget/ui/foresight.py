"""Working out the next row while the user reads this one."""

from functools import partial
from itertools import combinations
from math import prod

from ..session.replies import Reply, parse_reply
from .desk import Desk

LIKELIEST = 8


def look_ahead(desk: Desk, rank: int, position: int, answers: list[bool | None], guesses: list[float]) -> None:
    """`answers` are the toggles as they stand. The one-key replies and the model's own bets follow them."""
    core, chosen = desk.core, (tuple(answers), None)
    replies: list[Reply] = [chosen, parse_reply(False, core.questions), ((True,) * len(answers), None)]
    replies += [(bet, None) for bet in _likeliest(guesses)] if len(guesses) == len(answers) else []
    for number, reply in enumerate(dict.fromkeys(replies)):
        work = partial(core.look_ahead, position, reply)
        desk.errands.collect(desk.version, (position, reply), rank + number, work)


def _likeliest(guesses: list[float]) -> list[tuple[bool, ...]]:
    closest = sorted(range(len(guesses)), key=lambda question: abs(guesses[question] - 0.5))[:5]
    flips = (flipped for size in range(len(closest) + 1) for flipped in combinations(closest, size))
    bets = [tuple((guess >= 0.5) != (k in flipped) for k, guess in enumerate(guesses)) for flipped in flips]
    return sorted(bets, key=lambda bet: -prod(p if yes else 1 - p for yes, p in zip(bet, guesses, strict=True)))[
        :LIKELIEST
    ]
