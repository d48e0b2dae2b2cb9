"""The counts for the identification and screening boxes of a PRISMA flow diagram."""

from collections.abc import Hashable, Mapping

import numpy as np
import pandas as pd

from ..engine.arrays import Bools, Ints


def prisma_counts(groups: Ints, admits: Bools, labels: Mapping[int, Hashable]) -> pd.Series:
    """`groups` are those of duplicates, and `labels` are people's own, by position. None is unsure.

    A record counts once, as included if any of its copies was.
    """
    records = np.where(groups < 0, len(groups) + np.arange(len(groups)), groups)
    inside = set(records[admits].tolist())
    said: dict[int, set[Hashable]] = {}
    for position, label in labels.items():
        if (record := int(records[position])) in inside:
            said.setdefault(record, set()).add(label)
    included = sum(True in own for own in said.values())
    unsure = sum(own == {None} for own in said.values())
    distinct = len(np.unique(records))
    counts = {
        "identified": len(records),
        "duplicates removed": len(records) - distinct,
        "removed by limits": distinct - len(inside),
        "not screened": len(inside) - len(said),
        "screened": len(said),
        "excluded": len(said) - included - unsure,
        "unsure": unsure,
        "included": included,
    }
    return pd.Series(counts, name="records")
