"""Several people on one job: who is shown what, and how well they agree."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from datetime import datetime
from itertools import islice, pairwise
from math import floor

import numpy as np
import pandas as pd

from ...engine.answers import BLOCK
from ...journal.ids import person_id
from ...journal.lines import Answers
from .consensus import Consensus
from .job import Job

BREAK = 300  # seconds; a longer gap between two answers is no time spent on the second


def held_by_others(job: Job) -> list[int]:
    """The rows on the others' screens, and those of batches that have not come back."""
    shown = [line.row or "" for who, line in sorted(job.saved.on_screen.items()) if who != job.who]
    out = sorted(job.saved.handed_out - job.saved.histories.answered)
    return [job.positions[row] for row in [*shown, *out] if row in job.positions]


def overlap(job: Job) -> int | None:
    """When one is due, a random row that a colleague has labeled and this person has not seen."""
    seen, share = job.saved.histories.seen, job.settings.overlap
    count = seen[job.who]
    for_everyone = share == "everyone"
    if not seen.keys() - {job.who, None}:
        return None
    if not for_everyone and floor((count + 1) * float(share) + 1e-9) == floor(count * float(share) + 1e-9):
        return None
    held = set() if for_everyone else set(held_by_others(job))
    unseen = (
        position
        for position, consensus in reversed(job.answered.items())
        if job.who not in consensus.histories
        and (for_everyone or (len(consensus.histories) == 1 and job.labels.value(consensus.answer) is not None))
        and position not in held
        and job.table.admits[position]
    )
    rows = list(islice(unseen, BLOCK))[::-1]  # to change an early row would undo all fits since
    rng = np.random.default_rng([job.settings.seed, count, *job.who.encode()])
    return int(rng.choice(rows)) if rows else None


def disagreements(job: Job) -> pd.DataFrame:
    rows = {position: consensus for position, consensus in job.answered.items() if consensus.disputed}
    cells = [[_labels(job, consensus).get(who) for who in job.tally.people] for consensus in rows.values()]
    frame = pd.DataFrame(cells, job.table.frame.index[list(rows)], list(map(job.name_of, job.tally.people)), object)
    frame = frame.astype(job.labels.dtype)
    if any(notes := [notes_on(job, consensus) for consensus in rows.values()]):
        frame.insert(frame.shape[1], "note", notes, allow_duplicates=True)
    return frame


def agreement(job: Job) -> float:
    return krippendorff_alpha(list(said.values()) for said in _statements(job))


def krippendorff_alpha(rows: Iterable[Sequence[Hashable]]) -> float:
    """1 − observed / expected disagreement, over the pairs of labels given to one row. NaN if there are none."""
    counts = [Counter(labels) for labels in rows if len(labels) > 1]
    if not counts:
        return float("nan")
    totals = sum(counts, Counter[Hashable]())
    n = totals.total()
    observed = sum((row.total() ** 2 - sum(k * k for k in row.values())) / (row.total() - 1) for row in counts)
    expected = (n * n - sum(k * k for k in totals.values())) / (n - 1)
    return 1 - observed / expected if expected else 1.0


def team(job: Job) -> pd.DataFrame:
    """For each person: their answers, the median seconds for one, and how often a colleague said the same."""
    times: dict[str, list[datetime]] = {}
    for step in (taken.step for taken in job.saved.active):
        if isinstance(step, Answers) and len(step.entries) == 1 and step.entries[0].who is None:
            times.setdefault(person_id(step.by), []).append(datetime.fromisoformat(step.at))
    labels, rows = _statements(job), []
    for who in job.tally.people:
        gaps = [(later - earlier).total_seconds() for earlier, later in pairwise(times.get(who, []))]
        same = [said[who] == label for said in labels if who in said for other, label in said.items() if other != who]
        answers = sum(who in consensus.opinions for consensus in job.answered.values())
        seconds = pd.Series([gap for gap in gaps if gap < BREAK], dtype=float).median()
        shared = sum(len(said) - 1 for row in job.answered.values() if who in (said := _labels(job, row)))
        rows.append((answers, seconds, shared, np.mean(same) if same else np.nan))
    index = pd.Index(map(job.name_of, job.tally.people), name="who")
    return pd.DataFrame(rows, index, ["answers", "seconds", "shared", "agreement"])


def notes_on(job: Job, consensus: Consensus) -> str:
    notes = {who: history.answer.note for who, history in consensus.histories.items() if history.answer}
    named = len(consensus.histories) > 1
    return "\n".join(f"{job.name_of(who)}: {note}" if named and who else note for who, note in notes.items() if note)


def _statements(job: Job) -> list[dict[str, Hashable]]:
    """By person, for each label or tag of each row that several have answered."""
    units: dict[tuple[int, Hashable], dict[str, Hashable]] = {}
    for position, consensus in job.answered.items():
        if len(consensus.opinions) > 1:
            for who, answer in consensus.opinions.items():
                for about, said in job.labels.statements(answer).items():
                    units.setdefault((position, about), {})[who] = said
    return list(units.values())


def _labels(job: Job, consensus: Consensus) -> dict[str, Hashable]:
    labels = {who: job.labels.value(answer) for who, answer in consensus.opinions.items()}
    return {who: label for who, label in labels.items() if label is not None}
