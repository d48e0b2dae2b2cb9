"""Vectors on disk, by model and content."""

import os
import sqlite3
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from ...engine.arrays import Floats

_SCHEMA = "CREATE TABLE IF NOT EXISTS vectors (model TEXT, digest BLOB, vector BLOB, PRIMARY KEY (model, digest))"


def recall(model: str, digests: Sequence[bytes]) -> dict[bytes, Floats]:
    found: dict[bytes, Floats] = {}
    with _database() as database:
        for digest in digests:
            query = database.execute("SELECT vector FROM vectors WHERE model = ? AND digest = ?", (model, digest))
            if row := query.fetchone():
                found[digest] = np.frombuffer(row[0], "<f4")
    return found


def remember(model: str, vectors: dict[bytes, Floats]) -> None:
    rows = [(model, digest, vector.astype("<f4").tobytes()) for digest, vector in vectors.items()]
    with _database() as database:
        database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    """One transaction. A full disk or a damaged file costs only the cache."""
    path = Path(os.environ.get("VSWIDGET_CACHE") or user_cache_path("vswidget")) / "embeddings.sqlite"
    started = False
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=30)) as database, database:
            database.execute(_SCHEMA)
            started = True
            yield database
    except (OSError, sqlite3.Error) as error:
        warnings.warn(f"Embeddings are not being kept in {path}: {error}.", stacklevel=1)
        if not started:
            with closing(sqlite3.connect(":memory:")) as database:
                yield database.execute(_SCHEMA).connection
