"""Answers about pairs that look like slips."""

import numpy as np
import pandas as pd

from ...core.training import TrainingSet
from ...engine.arrays import Bools, Floats
from .model.fitting import PairFit, groups_of

SLIP_RATE = 0.03
LISTED = 0.1  # the chance of being wrong from which an answer is listed
CONTRADICTED = 0.6  # at least, for a no between two records that a chain of yeses makes the same


def slips(fit: PairFit, training: TrainingSet) -> Floats:
    """For each answer that has a label, the probability that it is wrong."""
    chances = np.where(fit.labels, fit.held_out, 1 - fit.held_out)
    wrong = SLIP_RATE * (1 - chances) / (SLIP_RATE * (1 - chances) + (1 - SLIP_RATE) * chances)
    confirmed = training.answers.confirmed[0][~np.isnan(training.labels)]
    return np.maximum(wrong * ~confirmed, CONTRADICTED * contradicted(fit) / (1 + confirmed))


def slips_by_row(fit: PairFit, training: TrainingSet) -> Floats:
    """The same, for every answered pair."""
    wrong = np.zeros(len(training.said))
    wrong[~np.isnan(training.labels)] = slips(fit, training)
    return wrong


def contradicted(fit: PairFit) -> Bools:
    found = fit.evidence.records
    groups = groups_of(found, fit.evidence.record_count, fit.positions[fit.labels])
    return np.asarray(~fit.labels & (groups[found.left[fit.positions]] == groups[found.right[fit.positions]]))


def pair_suspects(fit: PairFit, training: TrainingSet, index: pd.Index) -> pd.DataFrame:
    wrong = slips(fit, training)
    rows = np.flatnonzero(wrong > LISTED)
    rows = rows[np.argsort(-wrong[rows], kind="stable")]
    columns = {
        "position": fit.positions[rows],
        "answer": fit.labels[rows],
        "chance": np.where(fit.labels, fit.held_out, 1 - fit.held_out)[rows],
        "wrong": wrong[rows],
        "contradicted": contradicted(fit)[rows],
    }
    return pd.DataFrame(columns, index[fit.positions[rows]])
