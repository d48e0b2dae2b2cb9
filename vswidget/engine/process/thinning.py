"""Which answers the process is given, since its cost is cubic in them."""

import numpy as np

from ..arrays import Ints

MAX_TRAINED = 300  # rows for the kernel's weights, which invert a matrix at every step


def round_number(answers: int) -> int:
    """How many of the first answers train the kernel. It moves on when they have grown by about a tenth."""
    stride = 1 << max(answers.bit_length() - 4, 0)
    return answers // stride * stride


def thinned(turns: Ints, most: int, latest: int) -> Ints:
    """At most so many rows: the `latest`, so that an answer always tells, and of the rest each label's first in turn.

    `turns` says of each row how many with its label came before it.
    """
    turns = turns.copy()
    turns[-latest:] = -1
    return np.sort(np.argsort(turns, kind="stable")[:most])
