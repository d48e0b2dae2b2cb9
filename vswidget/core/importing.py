"""Taking in labels from a table or another journal. The caller holds `job.open()`."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..journal.answers import Answer, Who
from ..journal.format import JournalError
from ..journal.labels import read_state
from ..journal.people import standings
from ..journal.reading import reader_for
from ..journal.saved_job import SavedJob
from ..journal.state import State
from ..table.cells import storage_of
from ..table.display import plural
from ..table.frames import Field, as_frame, fields
from ..table.identity import SOURCE_INDEX, Finder, Fingerprint, fingerprints
from ..table.table import INDEX_LEFTOVERS, Table
from .job import Job
from .parsing import classes_of, parse, parser

Given: TypeAlias = dict[Who, dict[int, Answer]]
"""By person and position in the whole table."""

NAMED = 3  # rows named in a message


@dataclass(frozen=True)
class ImportReport:
    """What `Session.import_labels` did."""

    added: int
    changed: int
    unchanged: int
    unplaced: list[Hashable]
    """The index labels, where they came from, of the rows that are not in this table or fit several of its rows."""

    def __str__(self) -> str:
        text = f"Added {plural(self.added, 'label')} and changed {self.changed:,}; {self.unchanged:,} were known."
        examples = ", ".join(map(repr, self.unplaced[:NAMED]))
        lost = f" Could not place {plural(len(self.unplaced), 'row')} (such as {examples}): no row fits, or several do."
        return text + lost * bool(self.unplaced)

    def __repr__(self) -> str:
        return str(self)


def import_labels(job: Job, labels: Any, who: str | None) -> ImportReport:
    """One step. What is already known is left out, so that importing twice confirms nothing."""
    if isinstance(labels, str | PathLike):
        try:
            state = read_state(labels)
        except JournalError as error:
            raise JournalError(f"{error} If it is a table of labels, read it with pandas and import that.") from None
        given, unplaced = _from_journal(job, state, who)
    else:
        answers, unplaced = _from_table(job, labels)
        given = {job.by if who is None else who: answers}
    new: Given = {}
    counts = {"added": 0, "changed": 0, "unchanged": 0}
    for person, answers in given.items():
        for position, imported in answers.items():
            standing = job.tally.standings.get(position)
            history = standing.histories.get(person) if standing else None
            old = history and job.reader.read(history)
            answer = _over(job, old, imported) if old else imported
            counts["added" if old is None else "unchanged" if answer is old else "changed"] += 1
            if answer is not old:
                new.setdefault(person, {})[position] = answer
    if new:
        job.record(new)
    return ImportReport(**counts, unplaced=unplaced)


def add_examples(job: Job, examples: Any) -> None:
    """On a re-run, an example that the user has since changed stays changed."""
    labels: Any = examples.index if isinstance(examples, pd.DataFrame) else examples
    table = job.table
    if job.reader.sorts:
        raise ValueError("examples= are known matches. With classes=, give known rows to session.import_labels.")
    if isinstance(labels, pd.Series):
        boolean = labels.dtype == np.bool_
        # In a square array rows and columns have the same labels, so a mask could pass for a row.
        if labels.index.equals(table.frame.columns) and not (boolean and labels.index.equals(table.frame.index)):
            labels = [labels.name]
        elif boolean:
            labels = labels.index[labels]
    single = not pd.api.types.is_list_like(labels) or isinstance(labels, tuple)
    positions = [table.position(label) for label in ([labels] if single else labels)]
    if new := [position for position in positions if position not in job.tally.standings]:
        job.record({job.by: dict.fromkeys(new, parse(job, True))})


def _over(job: Job, old: Answer, new: Answer) -> Answer:
    """What the import leaves blank stays, unless it contradicts the rest. `old` itself if nothing changes."""
    answers = {wording: old.answers[wording] if said is None else said for wording, said in new.answers.items()}
    explained = None if job.reader.sorts else job.reader.explained(Answer(answers))
    if new.label is not None and explained not in (None, new.label):
        return new
    label = next((label for label in (new.label, explained) if label is not None), old.label)
    reasons = tuple(dict.fromkeys([*old.because * (label == old.label), *new.because]))
    merged = Answer(answers, label, new.outright or (old.outright and label == old.label), reasons, new.excluded)
    return old if replace(merged, outright=old.outright) == old else merged


def _from_table(job: Job, labels: Any) -> tuple[dict[int, Answer], list[Hashable]]:
    if isinstance(labels, pd.Series):
        labels = labels.to_frame(labels.name if labels.name in job.reader.wordings else "label")
    elif not hasattr(labels, "columns"):
        kind = type(labels).__name__
        raise TypeError(f"Labels come as a Series, a DataFrame or the path of a journal, not as {kind}.")
    frame = _with_index(job, as_frame(labels))
    own = {*job.loaded.source.columns, *INDEX_LEFTOVERS, *job.table.frame.index.names}
    own -= {"label", *job.reader.wordings}
    is_cell = np.array([field.name in own for field in fields(frame)], bool)
    said = frame.loc[:, ~is_cell]
    if "labeled_by" in said.columns:
        raise ValueError(
            "This is an export, most of whose labels are the model's. Import its journal, or keep the rows whose "
            'labeled_by is "user", with their labels in a column "label" and no other of the added columns.'
        )
    if said.columns.empty:
        raise ValueError('These rows have no labels. Add them as a column "label", or one for each question.')
    filled = np.flatnonzero((said.notna() & ~said.isin([""])).any(axis=1))
    job.check_count(len(filled))
    parsed = _parsed(job, said.iloc[filled])
    rows = filled[list(parsed)]
    positions, answers, unplaced = _placed(job, frame.loc[:, is_cell], rows), dict[int, Answer](), []
    for label, position, answer in zip(frame.index[rows].tolist(), positions, parsed.values(), strict=True):
        if position is None:
            unplaced.append(label)
        elif answers.setdefault(position, answer) != answer:
            raise ValueError(f"Row {label!r} has two different labels. Nothing was imported.")
    return answers, unplaced


def _with_index(job: Job, frame: pd.DataFrame) -> pd.DataFrame:
    """A file that was read without index_col= has its rows' index labels in a column."""
    own = job.table.frame
    names = [name for name in frame.columns if name in INDEX_LEFTOVERS or name == own.index.name == SOURCE_INDEX]
    if not names or frame.index.dtype.kind != "i":
        return frame
    name = names[0]
    if frame[name].tolist() == frame.index.tolist() or (
        not names[1:] and (name not in own.columns or own[name].tolist() == own.index.tolist())
    ):
        return frame.set_index(name).rename_axis(None)
    has_cells = any(column in own.columns for column in frame.columns.drop([*names, "label"], errors="ignore"))
    cells = set(zip(own.index, own[name], strict=True)) if name in own.columns else set()
    if has_cells or cells.issuperset(zip(frame.index, frame[name], strict=True)):
        return frame
    raise ValueError(
        f"The labels' column {name!r} may or may not hold their rows' index labels. "
        "If it does, read the file with index_col=0; if not, drop it. Nothing was imported."
    )


def _parsed(job: Job, said: pd.DataFrame) -> dict[int, Answer]:
    """By number, without the rows that say nothing."""
    read, answers, known = _reader(job), {}, dict[tuple[str, ...], Answer]()
    if job.reader.sorts and list(said.columns) != ["label"]:
        raise ValueError(f'Classes come in one column "label", not in {list(said.columns)}.')
    for number, (label, cells) in enumerate(zip(said.index, said.astype(object).to_numpy(), strict=True)):
        if (texts := tuple(map(repr, cells))) not in known:
            # Without "label", yes to every visible question would count as a match.
            named = {"label": None} | dict(zip(said.columns, cells, strict=True))
            try:
                known[texts] = read(cells[0] if job.reader.sorts else named)
            except ValueError as error:
                raise ValueError(f"Row {label!r}: {error} Nothing was imported.") from None
        if known[texts].label is not None or any(value is not None for value in known[texts].answers.values()):
            answers[number] = known[texts]
    return answers


def _reader(job: Job) -> Callable[[Any], Answer]:
    return classes_of(job).parse_import if job.reader.sorts else parser(job)


def _placed(job: Job, cells: pd.DataFrame, rows: np.ndarray) -> list[int | None]:
    """By the table's own cells if they came along, and otherwise by the index."""
    table, key = job.table, job.stage.key
    if set(cells.columns) - set(INDEX_LEFTOVERS):
        found = _located(job, fingerprints(cells.iloc[rows]))
        intact = cells.loc[:, [not _is_mangled(table, field, cells) for field in fields(cells)]]
        tells = set(intact.columns) - set(INDEX_LEFTOVERS) or not cells.index.equals(pd.RangeIndex(len(cells)))
        if not found and intact.shape != cells.shape and tells:
            return _placed(job, intact, rows)
        return [found.get(number) for number in range(len(rows))]
    index = table.frame.index
    if key and list(cells.index.names) == [field.name for field in key]:
        index = pd.MultiIndex.from_arrays([table.series[f] for f in key]) if key[1:] else pd.Index(table.series[key[0]])
    if cells.index.equals(index):
        return list(rows.tolist())
    positions: list[int | None] = []
    for label in cells.index[rows]:
        try:
            positions.append(table.position(label, index))
        except KeyError:
            positions.append(None)
        except ValueError:
            raise ValueError(
                f"The index label {label!r} names several rows. Import the labels together with their rows' "
                "columns, as session.labeled() gives them. Nothing was imported."
            ) from None
    return positions


def _is_mangled(table: Table, field: Field, cells: pd.DataFrame) -> bool:
    """Arrays and pictures come back from a spreadsheet as text, which may no longer tell their rows."""
    own = table.series.get(field)
    if own is None or own.dtype.kind != "O" or table.kind(field) not in ("vector", "picture"):
        return False
    return storage_of(field.read(cells)) == "text" != storage_of(own)


def _from_journal(job: Job, state: State, who: str | None) -> tuple[Given, list[Hashable]]:
    saved = _counterpart(job, state)
    theirs, ours = reader_for(saved, saved.grown_outline), reader_for(saved, job.stage.outline)
    rows = standings(saved.histories, theirs)
    positions, read = _located(job, {row: state.rows[row] for row in rows}), _reader(job)
    given: Given = {}
    for row in filter(positions.__contains__, rows):
        each = {person: history.answer for person, history in rows[row].histories.items() if history.answer}
        for person, said in each.items() if who is None else [(who, theirs.stored(rows[row].answer))]:
            if job.reader.sorts:
                answer = read(dict.fromkeys(said.excluded, False) if said.label is None else said.label)
            else:
                answer = ours.present(replace(said, outright=said.outright or job.stage.outline.is_open))
            given.setdefault(job.by if person == "" else person, {})[positions[row]] = answer
    return given, [_label(state.rows[row]) for row in rows if row not in positions]


def _counterpart(job: Job, state: State) -> SavedJob:
    jobs = [saved for saved in state.jobs.values() if saved.target == job.brief.target and saved.histories.answered]
    if job.reader.sorts:
        jobs = [saved for saved in jobs if set(saved.classes(())) & set(job.classes)] or jobs
    elif (saved := state.job_for(job.stage.outline)) in jobs:
        return saved
    if len(jobs) == 1 and (job.reader.sorts or job.stage.outline.is_open):
        return jobs[0]
    asked = [list(saved.grown_outline.columns) for saved in state.jobs.values() if saved.histories.answered]
    raise ValueError(f"That journal has no answers to this job. It has {f'answers to {asked}' if asked else 'none'}.")


def _located(job: Job, marks: Mapping[Any, Fingerprint]) -> dict[Any, int]:
    used = {name for names in job.stage.outline.named.values() for name in names}
    read = [column.field for column in job.questions.columns]
    return Finder(job.table, job.stage.key, telling=read).locate(marks, used=used)


def _label(mark: Fingerprint) -> Hashable:
    label: Hashable = tuple(mark.index) if isinstance(mark.index, list) else mark.index
    return label
