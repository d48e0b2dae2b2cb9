"""Scoring rows that the model has never seen, with an eye on drift."""

from collections.abc import Iterator
from typing import Any

from ..table.encoders.encoder import Encoder
from ..table.progress import progress
from ..table.sources.source import WORKERS, Batch, Score, Source, in_order
from .drift import Drift
from .limited import parts_of
from .predictor import Predictor


def workers_for(predictor: Predictor) -> int:
    """A pretrained model or a user's function may not be safe on two threads."""
    return 1 if any(column.is_rich for column in predictor.encoders) else WORKERS


def readers_of(predictor: Predictor) -> list[Encoder]:
    """An encoder for every column that it reads, those of its limits too."""
    inner, limits = parts_of(predictor)
    return list({column.field: column for column in [*(limit.column for limit in limits), *inner.encoders]}.values())


def for_matches(predictor: Predictor) -> Predictor:
    if predictor.label_name != "match":
        raise ValueError("This model gives classes or tags, so it has no matches. Take all rows, and filter them.")
    return predictor.for_labels()


def scored(
    source: Source, predictor: Predictor, score: Score, drift: Drift, whole: bool
) -> Iterator[tuple[Batch, Any]]:
    batches = source.batches(readers_of(predictor), whole=whole)
    if not source.streamed:  # on the caller's thread, which an interruption reaches
        (batch,) = batches
        scores = score(batch.frame)
        drift.watch(batch.frame)
        yield batch, scores
        return
    with progress("Scoring", total=source.known_rows) as bar:
        for batch, scores in in_order(lambda batch: score(batch.frame), batches, workers_for(predictor)):
            drift.watch(batch.frame)
            yield batch, scores
            bar.update(len(batch.frame))
