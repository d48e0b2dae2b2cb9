"""Embeds cells a batch at a time, keeping each batch, so that an interruption loses only the one in hand."""

import hashlib
import marshal
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...engine.arrays import Floats
from ...engine.interruption import checkpoint
from ..contents import is_sparse
from ..progress import progress
from . import cache, models

BATCH = {"text": 128, "picture": 16}  # each takes a CPU a few seconds at most
PROBES = 8  # a function has no version, so it is known by its code and by what it makes of this many cells
WORTH_KEEPING = 1e-3  # seconds for a cell: a quicker function is simply run again


@dataclass(frozen=True)
class Embedder:
    model: str | Callable[[Any], Any]
    medium: str
    revision: str | None = None
    """Of a pretrained model that a column has learned from: the hub's commit, or a digest of its folder."""
    configured: bool = True
    """It uses the model's own prompt and pooling, which the first release did not."""

    @property
    def name(self) -> str:
        return self.model if isinstance(self.model, str) else getattr(self.model, "__name__", "the function")

    def pinned(self) -> "Embedder":
        if not isinstance(self.model, str) or self.revision:
            return self
        return replace(self, revision=models.revision_of(self.model, self.medium))

    def __call__(self, digests: Sequence[bytes], read: Callable[[int], Any], column: str) -> Floats:
        """A row for each digest. `read` gives the cell at a place, or None, whose row is then zeros."""
        version = self._version(digests, read)
        found = cache.recall(version, digests)
        wanted = [place for place, digest in enumerate(digests) if digest not in found]
        if self.medium == "text":  # a batch is padded to its longest text
            wanted.sort(key=lambda place: -len(read(place)))
        with progress(f"Embedding {column}", total=len(wanted)) as bar:
            for start in range(0, len(wanted), BATCH[self.medium]):
                checkpoint()
                places = wanted[start : start + BATCH[self.medium]]
                began = time.perf_counter()
                cells = {digests[place]: cell for place in places if (cell := read(place)) is not None}
                vectors = dict(zip(cells, self._run(list(cells.values())), strict=True))
                if isinstance(self.model, str) or time.perf_counter() - began > WORTH_KEEPING * len(places):
                    cache.remember(version, vectors)
                found |= vectors
                bar.update(len(places))
        if len(widths := {len(vector) for vector in found.values()}) > 1:
            raise ValueError(
                f"embed= gave {min(widths)} numbers for some rows of {column!r} and {max(widths)} for others. "
                "It is called on a few rows at a time, so fit it beforehand."
            )
        missing = np.zeros(max(widths, default=0), np.float32)
        return np.array([found.get(digest, missing) for digest in digests]).reshape(len(digests), len(missing))

    def _run(self, cells: list[Any]) -> Floats:
        if not cells:
            return np.zeros((0, 0))
        model = self.model
        if isinstance(model, str):
            model = models.load(model, self.medium, self.pinned().revision, self.configured)
        result: Any = model(cells)
        try:
            vectors = np.asarray(result.toarray() if is_sparse(result) else result, np.float32)
        except (TypeError, ValueError) as error:
            raise ValueError(f"embed= must return a 2-D array of numbers, but {self.name} did not: {error}") from error
        if vectors.ndim != 2 or len(vectors) != len(cells) or not vectors.size:
            raise ValueError(
                f"embed= must return a row of numbers for each value, but for {len(cells)} values "
                f"{self.name} returned the shape {vectors.shape}."
            )
        if not np.isfinite(vectors).all():
            raise ValueError(f"embed= must return finite numbers, but {self.name} returned NaN or infinity.")
        return vectors

    def _version(self, digests: Sequence[bytes], read: Callable[[int], Any]) -> str:
        """What must be the same for a kept vector to be right."""
        if not isinstance(self.model, str):
            places = sorted(range(len(digests)), key=digests.__getitem__)[:PROBES]
            probed = self._run([cell for place in places if (cell := read(place)) is not None])
            code = getattr(self.model, "__code__", None)
            # Not the code's file and line, which differ each time a notebook's cell is run.
            plain = code and (code.co_code, code.co_names, [c for c in code.co_consts if not hasattr(c, "co_code")])
            state = marshal.dumps(plain, 2) + probed.astype(np.float16).tobytes()
        else:
            revision = self.pinned().revision
            if models.is_folder(models.model_name(self.model)) and revision != models.revision_of(
                self.model, self.medium
            ):
                raise ValueError(
                    f"The model in {self.model!r} is not the one that this was learned with, and would give other "
                    "labels. Put that one back, or open the session again and save its classifier."
                )
            state = f"{revision} {self.configured}".encode()
        return f"{self.medium} {self.name} {hashlib.sha256(state).hexdigest()}"


def text_digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()
