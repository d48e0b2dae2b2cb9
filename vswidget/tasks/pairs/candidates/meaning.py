"""What a pretrained model makes of the records' texts, under `embed=`."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ....engine.arrays import Floats
from ....table import consent
from ....table.embedding.embedder import text_digest
from ....table.embedding.scaling import unit
from ....table.encoders.encoder import Encoder
from ....table.names import check_known
from ....table.reading import Reading
from ....table.table import Table
from .lining_up import Comparison
from .records import Records

SKETCHED = 20_000  # records by which a column is known again, for consent


def readers_for(
    left: Records, comparisons: Sequence[Comparison], embed: Any, granted: Collection[str]
) -> tuple[dict[str, Encoder], list[consent.Permission]]:
    """By comparison, an encoder with the model that `embed=` gives it and that someone here has agreed to."""
    lined_up = [it for it in comparisons if it.left and it.right]
    if isinstance(embed, Mapping):
        check_known("compared column", embed, [name for it in lined_up for name in (*it.left, *it.right)])
        models = {it.name: embed[name] for it in lined_up for name in (*it.left, *it.right) if embed.get(name)}
    else:
        models = {it.name: embed for it in lined_up if embed and it.kind in ("prose", "name")}
    if not models:
        return {}, []
    texts = {it.name: left.written(it.left)[:SKETCHED].array for it in lined_up if it.name in models}
    table = Table(pd.DataFrame(texts), copy=False)
    reading = Reading(dict.fromkeys(models, "text"), models)
    consent.grant(table, reading, granted)
    reading, withheld = consent.allowed(table, reading)
    readers = filter(None, map(table.reread(reading).recognised, table.fields))
    return {it.name: it.with_embedder(it.embedder.pinned()) for it in readers if it.embedder}, withheld


def meanings(reader: Encoder, sides: Sequence[tuple[Records, Sequence[str]]]) -> Floats:
    """A direction for each record, from the middle of them all. A missing text has none."""
    assert reader.embedder is not None
    codes, texts = pd.factorize(pd.concat([records.written(names) for records, names in sides]).replace("", None))
    vectors = reader.embedder(list(map(text_digest, texts)), texts.__getitem__, reader.name)
    if not vectors.size:
        return np.zeros((len(codes), 1), np.float32)
    return np.vstack([unit(vectors - vectors.mean(axis=0)), np.zeros(vectors.shape[1], vectors.dtype)])[codes]
