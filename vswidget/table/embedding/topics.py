"""Latent semantic analysis: the few directions in which the rows of a sparse matrix differ most."""

import numpy as np
from scipy import sparse

from ...engine.arrays import Floats, Ints

TOPICS = 100  # a third as many lose four points of F, and twice as many gain none
MAX_FEATURES = 16_000  # each costs a number for every topic in a stored model
SAMPLE = 5_000  # rows: the leading topics have settled by then


def common_features(matrix: sparse.csr_array) -> Ints:
    """The columns that most rows use, in order."""
    rows = np.bincount(matrix.indices, minlength=matrix.shape[1])
    return np.sort(np.argsort(-rows, kind="stable")[: min(MAX_FEATURES, np.count_nonzero(rows))])


def find_topics(matrix: sparse.csr_array) -> Floats:
    """Features by topics, at the half precision in which they are stored."""
    from sklearn.utils.extmath import randomized_svd

    if not matrix.nnz:
        return np.zeros((matrix.shape[1], 1), np.float16)
    _, sizes, topics = randomized_svd(matrix, min(TOPICS, *matrix.shape), n_iter=3, random_state=0)
    return np.asarray(topics[sizes > 1e-4 * sizes[0]].T, np.float16, order="C")
