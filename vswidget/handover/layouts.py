"""The ways in which a file can hold each row's tags."""

from typing import Literal, get_args

import numpy as np
import pandas as pd

from ..table.names import one_of
from .files.cells import free_name
from .predictor import Predictor

Layout = Literal["columns", "list", "text"]
RESERVED = ("probability", "labeled_by", "answered_by", "note")
"""The other columns that an export may add."""


def labels_in(scores: pd.DataFrame, predictor: Predictor) -> pd.Series | pd.DataFrame:
    """Tags have a column each, and any other label the first."""
    return scores.iloc[:, :-1] if predictor.label_name == "tags" else scores.iloc[:, 0]


def checked_layout(layout: Layout | None, predictor: Predictor) -> Layout | None:
    if predictor.label_name == "tags":
        return one_of("layout", layout or "columns", get_args(Layout))
    if layout is not None:
        raise ValueError("A layout says how to write tags, and this model gives none.")
    return None


def laid_out(scores: pd.DataFrame, layout: Layout | None) -> pd.DataFrame:
    """A boolean column for each tag, or one column "tags" with a list or with the names between semicolons."""
    if layout is None:
        return scores
    names = [str(name) for name in scores.columns[:-1]]
    if layout == "columns":
        taken = list(RESERVED)
        for name in names:
            taken.append(free_name(name, taken))
        return scores.set_axis([*taken[len(RESERVED) :], "probability"], axis=1)
    if layout == "text" and (clash := next((name for name in names if ";" in name), None)):
        raise ValueError(f'The tag {clash!r} holds a semicolon, which separates tags. Use the layout "list".')
    lists = [[names[tag] for tag in np.flatnonzero(row)] for row in scores.iloc[:, :-1].to_numpy(bool)]
    tags = pd.Series(lists, dtype=object) if layout == "list" else pd.Series(map("; ".join, lists), dtype="str")
    return pd.DataFrame({"tags": tags.array, "probability": scores.iloc[:, -1].array}, scores.index)
