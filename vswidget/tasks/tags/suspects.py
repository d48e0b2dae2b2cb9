"""Answers to a tag that look like slips."""

import numpy as np
import pandas as pd

from ...core.named.names import name_index
from ...core.training import TrainingSet
from ...engine.arrays import Floats
from .model import TagFit
from .snapshot import TagSnapshot

OVERLOOKED = 0.05  # the chance that a tag which a row has is left out
STRAY = 0.02  # for each tag that a row has, the chance of one more by mistake
LISTED = 0.2  # the chance of being wrong from which an answer is listed


def slips(fit: TagFit, training: TrainingSet) -> Floats:
    """Answered rows by tags: the probability that each answer is wrong. A tag's first two yeses cannot be checked."""
    yes = fit.values == 1
    no = fit.values == 0
    chances = fit.held_out
    stray = STRAY * min(yes.sum() / max(no.sum(), 1), 1)
    slipped = np.where(yes, stray * (1 - chances), OVERLOOKED * chances)
    meant = np.where(yes, (1 - OVERLOOKED) * chances, (1 - stray) * (1 - chances))
    checked = (yes | no) & (fit.yeses > 2) & ~training.answers.confirmed.T
    return np.where(checked, slipped / np.maximum(slipped + meant, 1e-12), 0)


def tag_suspects(snapshot: TagSnapshot) -> pd.DataFrame:
    fit = snapshot.fit
    wrong = slips(snapshot.fit, snapshot.training)
    rows, tags = np.nonzero(wrong > LISTED)
    order = np.argsort(-wrong[rows, tags], kind="stable")
    rows, tags = rows[order], tags[order]
    said = fit.values[rows, tags] == 1
    chances = fit.held_out[rows, tags]
    columns = {
        "position": fit.positions[rows],
        "tag": name_index(snapshot.names)[tags],
        "answer": said,
        "chance": np.where(said, chances, 1 - chances),
        "wrong": wrong[rows, tags],
    }
    return pd.DataFrame(columns, snapshot.table.frame.index[fit.positions[rows]])
