"""Whether a table is the one that the benchmarks were run on."""

import hashlib
from typing import Any

import numpy as np
import pandas as pd

Summary = dict[str, Any]


def summarize(table: pd.DataFrame) -> Summary:
    """Its shape, the rows of each label or tag, and a digest of its cells."""
    column = next((name for name in ("label", "class") if name in table), None)
    counts = table[column].explode().dropna().astype(str).value_counts().sort_index().to_dict() if column else {}
    digest = hashlib.sha256()
    for name, cells in table.items():
        digest.update(f"{name}\n".encode() + _bytes(cells))
    return {"rows": len(table), "columns": table.shape[1], "cells": digest.hexdigest()[:16], "labels": counts}


def differences(found: Summary, expected: Summary) -> list[str]:
    notes = [
        f"{found[key]:,} {key}, not {expected[key]:,}" for key in ("rows", "columns") if found[key] != expected[key]
    ]
    for label in sorted(found["labels"] | expected["labels"]):
        count, wanted = (summary["labels"].get(label, 0) for summary in (found, expected))
        if count != wanted:
            notes.append(f"{count:,} labeled {label}, not {wanted:,}")
    if not notes and found["cells"] != expected["cells"]:
        notes.append("the same shape and label counts, but other cells or another order")
    return notes


def _bytes(cells: pd.Series) -> bytes:
    """The same with any version of pandas or Pillow: numbers count to single precision, and pictures not at all."""
    if cells.dtype.kind == "M":
        return cells.to_numpy("datetime64[s]").tobytes()
    if cells.dtype.kind in "biuf":
        return cells.dtype.kind.encode() + np.nan_to_num(cells.to_numpy("<f4"), nan=np.inf).tobytes()
    texts = (" ".join(cell) if isinstance(cell, list | np.ndarray) else cell for cell in cells)
    return "\0".join(text if isinstance(text, str) else "" for text in texts).encode()
