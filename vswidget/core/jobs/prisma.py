"""The counts for the identification and screening boxes of a PRISMA flow diagram."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from ...table.sources.source import Source
from .job import Job


def prisma_counts(job: Job, source: Source) -> pd.Series:
    """A record counts once, as included if any of its copies was. A disputed one is unsure."""
    if not job.labels.is_yes_or_no or job.table.origin or source.is_sampled:
        raise ValueError("PRISMA counts are for a review that says yes or no, and holds all its records.")
    groups = job.prepared.duplicates.groups
    records = np.where(groups < 0, len(groups) + np.arange(len(groups)), groups)
    inside = set(records[job.table.admits].tolist())
    said: dict[int, set[Hashable]] = {}
    for position, row in job.answered.items():
        if (record := int(records[position])) in inside:
            said.setdefault(record, set()).add(None if row.disputed else row.answer.label)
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
