"""Finding each record's likeliest partners without comparing all pairs."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ....engine.arrays import Floats, Ints
from ....engine.interruption import checkpoint
from .vectors import products

SPARE = 6  # more partners are proposed than are kept
KEPT = 2  # partners of each record, however unlike it
MEANINGS = 4e8  # pairs up to which all are compared in meaning; past that, each record meets only its own cluster
CHUNK = 2_000  # records at a time, for the progress bar


class Reach(NamedTuple):
    """How far a search goes."""

    partners: int
    """For each record, at most so many."""
    looks: int
    """The records that one may meet, through its rarest pieces. This keeps the time linear."""
    share: float
    """Of the likeness of a record's best partner, below which only its first few are kept."""


def partners(
    directions: sparse.csr_array, seekers: Ints, others: Ints, reach: Reach, advance: Callable[[int], object]
) -> tuple[Ints, Ints]:
    """Pairs of rows with a high inner product. The rarest pieces propose them, and all pieces decide.

    `advance` is told how many more seekers are done.
    """
    from sparse_dot_topn import sp_matmul_topn

    index = sparse.csr_matrix(directions[others].T)
    sizes, parts = np.diff(index.indptr), []
    for start in range(0, len(seekers), CHUNK):
        checkpoint()
        rows = seekers[start : start + CHUNK]
        found = sp_matmul_topn(_rarest(directions[rows], sizes, reach.looks), index, reach.partners + SPARE).tocoo()
        left, right = rows[found.row], others[found.col]
        parts.append(best_partners(left[left != right], right[left != right], directions, reach))
        advance(len(rows))
    return np.concatenate([left for left, _ in parts]), np.concatenate([right for _, right in parts])


def nearest_in_meaning(vectors: Floats, seekers: Ints, others: Ints, count: int) -> tuple[Ints, Ints]:
    from sklearn.cluster import MiniBatchKMeans
    from sklearn.neighbors import NearestNeighbors

    seekers, others = (rows[vectors[rows].any(axis=1)] for rows in (seekers, others))
    clusters = np.zeros(len(vectors), int)
    left = [seekers[:0]]
    right = [others[:0]]
    if len(seekers) * len(others) > MEANINGS:
        clusters = MiniBatchKMeans(len(others) // CHUNK + 1, random_state=0).fit(vectors[others]).predict(vectors)
    for cluster in np.intersect1d(clusters[seekers], clusters[others]):
        checkpoint()
        own, theirs = (rows[clusters[rows] == cluster] for rows in (seekers, others))
        near = NearestNeighbors(n_neighbors=min(count, len(theirs))).fit(vectors[theirs]).kneighbors(vectors[own])[1]
        left.append(np.repeat(own, near.shape[1]))
        right.append(theirs[near.ravel()])
    first, second = np.concatenate(left), np.concatenate(right)
    return first[first != second], second[first != second]


def best_partners(left: Ints, right: Ints, directions: sparse.csr_array, reach: Reach) -> tuple[Ints, Ints]:
    likeness = products(directions, left, right)
    order = np.lexsort((-likeness, left))
    left, right, likeness = left[order], right[order], likeness[order]
    firsts = np.searchsorted(left, left)
    ranks = np.arange(len(left)) - firsts
    kept = (ranks < reach.partners) & ((ranks < KEPT) | (likeness > reach.share * likeness[firsts]))
    return left[kept], right[kept]


def _rarest(rows: sparse.csr_array, sizes: Ints, looks: int) -> sparse.csr_matrix:
    """Each row's pieces from the rarest on, until so many records have them. It always keeps one."""
    owners = np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr))
    costs = sizes[rows.indices]
    order = np.lexsort((costs, owners))
    spent = np.append(0, np.cumsum(costs[order], dtype=np.int64))
    kept = order[(spent[:-1] - spent[rows.indptr[owners]] < looks) & (costs[order] > 0)]
    return sparse.csr_matrix((rows.data[kept], (owners[kept], rows.indices[kept])), rows.shape)
