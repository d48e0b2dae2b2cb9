"""Which column, if any, tells the matches from the noes that no reason explains."""

import numpy as np

from .arrays import Bools, Floats, Rng
from .data.axes import CategoryAxis, NumberAxis
from .data.points import Points

FALSE_OFFERS = 0.02  # the test is repeated after every answer, so it is stricter than the usual 5%
SHUFFLES = 400  # resolves that level
CUTS = np.linspace(0, 1, 17)[1:-1]  # finer cuts of a few dozen rows add nothing


def telling_column(points: Points, is_match: Bools, rng: Rng) -> int | None:
    """The column with the split that correlates best with the labels, if shuffled labels seldom do as well.

    Comparing the best split of all columns with the best under each shuffle allows for how many were tried.
    """
    splits = [_splits(axis, column) for axis, column in zip(points.axes, points.columns, strict=True)]
    owners, sides = np.repeat(np.arange(len(splits)), list(map(len, splits))), np.vstack(splits)
    if not len(sides) or is_match.all() or not is_match.any():
        return None
    shuffled = rng.permuted(np.tile(is_match, (SHUFFLES, 1)), axis=1)
    correlations = np.abs(_standard(sides) @ _standard(np.vstack([is_match, shuffled])).T)
    best = correlations.max(axis=0)
    return int(owners[correlations[:, 0].argmax()]) if np.mean(best >= best[0] - 1e-5) <= FALSE_OFFERS else None


def _splits(axis: object, values: Floats) -> Bools:
    """Splits by rows: one category, or the missing values, or those up to a cut, against the rest."""
    if isinstance(axis, CategoryAxis):
        sides = np.unique(values)[:, None] == values
    elif isinstance(axis, NumberAxis) and not (missing := np.isnan(values)).all():
        sides = np.vstack([values <= np.unique(np.quantile(values[~missing], CUTS))[:, None], missing])
    else:
        sides = np.zeros((0, len(values)), bool)
    return np.asarray(sides[sides.any(axis=1) & ~sides.all(axis=1)])


def _standard(lines: Bools) -> Floats:
    centred = lines.astype(np.float32) - lines.mean(axis=1, keepdims=True, dtype=np.float32)
    return np.asarray(centred / np.linalg.norm(centred, axis=1, keepdims=True))
