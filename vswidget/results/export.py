"""Writing the table with its predictions, a batch at a time."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
import pandas as pd
from tqdm.auto import tqdm

from ..methods.snapshot import Snapshot
from ..table.frames import extra, fields
from ..table.sources import Source

ADDED = ("match", "probability", "labeled_by")
FORMULA = r"^(?=\s*[=+\-@]|[\t\r])"
NUMBER = r"[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"


def export(snapshot: Snapshot, source: Source | None, path: Path, journal: Path | None) -> Path:
    """Write beside `path` and rename at the end, so that an interruption leaves no half of a file."""
    path = path.expanduser()
    write = {".parquet": _write_parquet, ".csv": _write_csv}.get(path.suffix.lower())
    if write is None:
        raise ValueError(f"Cannot tell the format of {path.name!r}. End its name in .parquet or .csv.")
    if path.resolve() == journal or (source and source.holds(path)):
        raise ValueError(f"{path} is, or is inside, what this session reads. Export to another place.")
    if not path.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {path.parent} to export into.")
    partial = path.with_name(f".{path.name}.{uuid4().hex[:8]}.partial")
    try:
        write(_streamed(snapshot, source) if source else _in_memory(snapshot), partial)
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)
    return path


Batch = tuple[Any, dict[str, Any]]
"""A pandas or Arrow table, and the columns to add to it."""


def _in_memory(snapshot: Snapshot) -> Iterator[Batch]:
    frame = snapshot.table.frame
    by_user = np.zeros(len(frame), bool)
    by_user[snapshot.labeled] = True
    yield frame, _added(snapshot.predictions, snapshot.probabilities, by_user)


def _streamed(snapshot: Snapshot, source: Source) -> Iterator[Batch]:
    numbers, labels = source.sampled[snapshot.labeled], snapshot.labels[~np.isnan(snapshot.labels)]
    model, start = snapshot.model, 0
    with tqdm(total=source.rows, unit="row", unit_scale=True, desc="Exporting", delay=1) as bar:
        for batch, frame in source.batches([column.field.label for column in snapshot.questions.columns]):
            rows = snapshot.questions.encode(frame)
            probability = model.probability(rows)
            match = model.predict(rows) if model.by_vote else probability > 0.5
            here = (numbers >= start) & (numbers < start + len(frame))
            own, by_user = numbers[here] - start, np.zeros(len(frame), bool)
            match[own], probability[own], by_user[own] = labels[here] == 1, labels[here], True
            yield batch, _added(match, probability, by_user)
            start += len(frame)
            bar.update(len(frame))


def _added(match: Any, probability: Any, by_user: Any) -> dict[str, Any]:
    return dict(
        zip(
            ADDED,
            (match, probability, pd.Categorical.from_codes(by_user.astype("i1"), pd.Index(["model", "user"]))),
            strict=True,
        )
    )


def _free_name(name: str, taken: Any) -> str:
    while name in taken:
        name = f"vswidget_{name}"
    return name


def _joined(table: Any, added: dict[str, Any]) -> pd.DataFrame:
    """One frame with unique text names, and the index as columns unless it only counts the rows."""
    if not isinstance(table, pd.DataFrame):
        table = table.to_pandas(ignore_metadata=True, integer_object_nulls=True)
    frame: pd.DataFrame = table.set_axis([field.name for field in fields(table)], axis=1)
    index = frame.index
    if index.names != [None] or not index.equals(pd.RangeIndex(len(frame))):
        levels = ["index" if index.nlevels == 1 else f"level_{n}" for n in range(index.nlevels)]
        names = [
            _free_name(level if name is None else str(name), frame.columns)
            for name, level in zip(index.names, levels, strict=True)
        ]
        frame = frame.reset_index(names=names)
    return frame.assign(**{_free_name(name, frame.columns): values for name, values in added.items()})


def _write_parquet(batches: Iterator[Batch], path: Path) -> None:
    arrow, parquet = extra("pyarrow", "parquet"), extra("pyarrow.parquet", "parquet")
    writer = None
    try:
        for table, added in batches:
            if isinstance(table, pd.DataFrame):
                frame = pd.concat([_storable(series) for _, series in _joined(table, added).items()], axis=1)
                joined = arrow.Table.from_pandas(frame, preserve_index=False)
            else:
                joined = table.replace_schema_metadata()
                for name, values in added.items():
                    joined = joined.append_column(_free_name(name, table.column_names), arrow.array(values))
            writer = writer or parquet.ParquetWriter(path, joined.schema)
            writer.write_table(joined.cast(writer.schema))
    finally:
        if writer:
            writer.close()


def _storable(series: pd.Series) -> pd.Series:
    """Parquet has no type for the bins that `pd.cut` makes, or for numbers mixed with words. They become text."""
    if isinstance(series.dtype, pd.CategoricalDtype) and isinstance(series.dtype.categories, pd.IntervalIndex):
        return series.cat.rename_categories(str)
    return series.astype("string") if pd.api.types.infer_dtype(series) == "mixed-integer" else series


def _write_csv(batches: Iterator[Batch], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        for number, batch in enumerate(batches):
            frame = _joined(*batch)
            inert = pd.concat([_inert(series) for _, series in frame.items()], axis=1)
            header = _inert(pd.Series(frame.columns)).tolist() if number == 0 else False
            # With CRLF as the terminator, a lone carriage return in a cell is quoted too.
            inert.to_csv(file, header=header, index=False, lineterminator="\r\n")


def _inert(series: pd.Series) -> pd.Series:
    """An apostrophe before any text that a spreadsheet would run as a formula."""
    if series.dtype.kind in "biufcmM":
        return series
    text = series.astype(object).astype("string[python]")
    risky = (text.str.contains(FORMULA) & ~text.str.fullmatch(NUMBER)).fillna(False).astype(bool)
    return text.mask(risky, "'" + text)
