"""Which columns and which question are worth a plot."""

import numpy as np

from ....engine.arrays import Floats
from ....engine.data.vectors import Vectors
from ....engine.factvs import hinges, take
from ....table.encoders.encoder import Encoder
from ..snapshot import Snapshot
from .scene import Scene

TRIED_COLUMNS = 16  # each costs a call of the model; a plot needs two
TRIED_ROWS = 100  # likely ones, and as many at random: enough to rank columns, though not to measure them
GROUPS = 8  # of values, for the shortlist: enough to notice a range in the middle of a column


def importance(scene: Scene) -> dict[Encoder, float]:
    """How far the chance of yes moves when a column's values are shuffled. The most important comes first."""
    weights = dict.fromkeys(scene.columns, 0.0)
    if scene.blank or len(weights) == 1:
        return weights
    rng = np.random.default_rng(0)
    likely = np.argsort(-scene.probed_chances, kind="stable")[:TRIED_ROWS]
    picked = np.concatenate([likely, rng.choice(len(scene.probed), TRIED_ROWS)])
    rows = scene.probed[picked]
    donors = rng.choice(scene.probed, len(picked))
    for column in _shortlist(scene):
        weights[column] = float(np.abs(scene.mix(rows, donors, [column]) - scene.probed_chances[picked]).mean())
    return dict(sorted(weights.items(), key=lambda item: -item[1]))


def deciding_question(snapshot: Snapshot, position: int | None) -> int:
    """The one whose doubt matters most to a row's label."""
    if position is None:
        return 0
    chances = snapshot.model.chances(take(snapshot.rows, np.array([position])))
    return int(np.argmax(chances * (1 - chances) * np.abs(hinges(snapshot.model.logic, chances))))


def _shortlist(scene: Scene) -> list[Encoder]:
    if len(scene.columns) <= TRIED_COLUMNS:
        return list(scene.columns)
    explained = {c: _explained(scene.values(c, scene.probed), scene.probed_chances) for c in scene.columns}
    return sorted(explained, key=lambda column: -explained[column])[:TRIED_COLUMNS]


def _explained(values: Floats | Vectors, chances: Floats) -> float:
    """The variance of the chances between groups of a column's values. Text and pictures always make the list."""
    if isinstance(values, Vectors):
        return np.inf
    groups = np.searchsorted(np.sort(values), values) * GROUPS // len(values)
    return float(np.sum(np.bincount(groups, chances - chances.mean()) ** 2 / np.bincount(groups).clip(1)))
