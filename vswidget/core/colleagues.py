"""Several people on one job: who is shown what, and how well they agree."""

import numpy as np
import pandas as pd

from ..journal.answers import Answer
from ..journal.labels import label_dtype
from ..journal.people import Standing, krippendorff_alpha
from .job import Job

OVERLAP = 10  # one row in so many goes to a second person
UNNAMED = "(unnamed)"


def held_by_others(job: Job) -> list[int]:
    """The rows on the others' screens."""
    rows = (job.position(shown.row) for by, shown in sorted(job.saved.on_screen.items()) if by != job.by)
    return [row for row in rows if row is not None]


def overlap(job: Job) -> int | None:
    """When one is due, a random row that only one colleague has labeled."""
    count = len(job.saved.histories.people.get(job.by, ()))
    if count % OVERLAP != OVERLAP - 1:
        return None
    own = {job.tally.positions.get(row) for row in job.saved.histories.people[job.by]} | set(held_by_others(job))
    rows = [row for row, s in job.tally.inside.items() if len(s.histories) == 1 and s.answer.label is not None]
    rows = [row for row in rows if row not in own]
    return int(np.random.default_rng([job.settings.seed, count, *job.by.encode()]).choice(rows)) if rows else None


def people(job: Job) -> list[str]:
    return sorted({who for standing in job.tally.standings.values() for who in standing.histories if who is not None})


def opinions(job: Job, standing: Standing) -> dict[str, Answer]:
    """Each person's own answer, also where the row has been settled."""
    histories = {who: history for who, history in standing.histories.items() if who is not None}
    return {who: job.tally.as_given(standing.votes.get(who) or job.reader.read(h)) for who, h in histories.items()}


def disagreements(job: Job) -> pd.DataFrame:
    rows, names = {row: _labels(job, s) for row, s in job.tally.standings.items() if s.disputed}, people(job)
    cells = [[said.get(who) for who in names] for said in rows.values()]
    index, columns = job.table.frame.index[list(rows)], [who or UNNAMED for who in names]
    return pd.DataFrame(cells, index, columns, dtype=object).astype(label_dtype(job.reader, job.situation.classes))


def agreement(job: Job) -> float:
    return krippendorff_alpha(list(_labels(job, standing).values()) for standing in job.tally.standings.values())


def _labels(job: Job, standing: Standing) -> dict[str, object]:
    return {who: answer.label for who, answer in opinions(job, standing).items() if answer.label is not None}
