"""Words that the matches share far more often than the table's rows do get a wider prior.

Under one prior for all words, a label that hangs on "coat" is spread over every word of the first few coats.
"""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...data.vectors import Vectors

STRESS = 1.5  # accuracy is level from 1 to 3
CHANCE = 3  # texts, added to both counts so that a word of one or two matches gains little
SAMPLE = 20_000  # distinct texts, which give a word's rate closely enough beside CHANCE


@dataclass(frozen=True, eq=False)
class Keywords:
    rates: Floats
    """For each word, the share of the table's distinct texts that have it."""

    @classmethod
    def of(cls, column: Vectors) -> "Keywords":
        assert column.store.sparse is not None
        words = column.store.sparse[:: 1 + len(column.store.dense) // SAMPLE]
        return cls(np.asarray(np.bincount(words.indices, minlength=words.shape[1]) / words.shape[0], np.float32))

    def stress(self, answered: Vectors, matches: Floats) -> Floats:
        """1 + STRESS log²(found / expected) for each word that is found in more matches than expected, and else 1.

        `matches` is how far each answer says yes. The dense part comes first.
        """
        assert answered.sparse is not None
        words, places = np.unique(answered.sparse.indices, return_inverse=True)
        found = np.bincount(places, np.repeat(matches, np.diff(answered.sparse.indptr)))
        lift = (found + CHANCE) / (matches.sum() * self.rates[words] + CHANCE)
        width = answered.store.dense.shape[1]
        stress = np.ones(width + len(self.rates), np.float32)
        stress[width + words] += STRESS * np.log(np.maximum(lift, 1)) ** 2
        return stress
