"""Sorting a table from known classes."""

from collections.abc import Container
from typing import Any

import numpy as np
import pandas as pd

from .classes import name_of
from .session import Session


def simulate_classes(session: Session, truth: pd.Series, n: int, scored: Container[int]) -> pd.DataFrame:
    """`truth` has a class for each row of the whole table. A missing one is answered as unsure."""
    curve = []
    for count in range(1, n + 1):
        if (query := session.ask()) is None:
            break
        label = None if pd.isna(truth.iloc[query.position]) else truth.iloc[[query.position]].tolist()[0]
        session.answer(query, label)
        if count in scored:
            curve.append([count, query.position, label, *accuracy_and_macro_f(session.predict(), truth)])
    return pd.DataFrame(curve, columns=["answers", "position", "label", "accuracy", "macro_f"])


def accuracy_and_macro_f(predicted: Any, truth: pd.Series) -> tuple[float, float]:
    """Over the rows that have both. A class that is never predicted has an F of 0."""
    both = np.asarray(pd.notna(predicted)) & truth.notna().to_numpy()
    if not both.any():
        return 0.0, 0.0
    codes, names = pd.factorize(np.concatenate([np.asarray(side, object)[both] for side in (predicted, truth)]))
    codes = pd.factorize(np.array([name_of(name) for name in names], object))[0][codes]  # a name may be kept as text
    guessed, true = np.split(codes, 2)
    right = np.bincount(true[guessed == true], minlength=codes.max() + 1)
    return float(np.mean(guessed == true)), float(np.mean(2 * right / np.bincount(codes)))
