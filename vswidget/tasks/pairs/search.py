"""Records as sparse vectors, and finding each one's likeliest partners without comparing all pairs."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...engine.arrays import Floats, Ints
from ...engine.interruption import checkpoint

FEATURES = 200, 2**16, 2**22  # pieces are hashed to so many for each record, at least and at most
MULTIPLIED = 2_000_000  # stored values that are multiplied at a time
Advance = Callable[[float], object]
"""Moves a progress bar on by so many records."""

SPARE = 6  # more partners are proposed than are kept
KEPT = 2  # partners of each record, however unlike it
MEANINGS = 4e8  # pairs up to which all are compared in meaning; past that, each record meets only its own cluster
CHUNK = 2_000  # records at a time, for the progress bar


def counted(texts: Sequence[str], analyzer: Callable[[str], list[str]], records: int) -> sparse.csr_array:
    """Texts by features: 1 where a text has one."""
    from sklearn.feature_extraction import FeatureHasher  # slow to import

    features = int(np.clip(FEATURES[0] * records, *FEATURES[1:]))
    matrix = sparse.csr_array(
        FeatureHasher(features, input_type="string", alternate_sign=False, dtype=np.float32).transform(
            map(analyzer, texts)
        )
    )
    matrix.data[:] = 1
    return matrix


def pieces_of(texts: Sequence[str]) -> sparse.csr_array:
    """As `counted`, for the runs of three and four letters in the words. Each distinct word is cut up once."""
    numbers: dict[str, int] = {}
    words = [[numbers.setdefault(word, len(numbers)) for word in text.split()] for text in texts]
    starts = np.cumsum([0, *map(len, words)], dtype=np.int32)
    flat = np.fromiter((number for own in words for number in own), np.int32, starts[-1])
    by_word = sparse.csr_array((np.ones(len(flat), np.float32), flat, starts), (len(texts), len(numbers) + 1))
    matrix = by_word @ counted([*numbers, ""], _pieces, len(texts))
    matrix.data[:] = 1
    matrix.sort_indices()
    return matrix


def by_rarity(matrix: sparse.csr_array) -> sparse.csr_array:
    having = np.bincount(matrix.indices, minlength=matrix.shape[1])
    rarity = np.log((matrix.shape[0] + 20) / (having + 1)).astype(np.float32)  # in a tiny table nothing is rare
    return sparse.csr_array((rarity[matrix.indices], matrix.indices, matrix.indptr), matrix.shape)


def scaled(matrix: sparse.csr_array, factors: Floats) -> sparse.csr_array:
    """Each row by its own factor."""
    data = matrix.data * np.repeat(factors.astype(np.float32), np.diff(matrix.indptr))
    return sparse.csr_array((data, matrix.indices, matrix.indptr), matrix.shape)


def split_lengths(matrix: sparse.csr_array) -> tuple[sparse.csr_array, Floats]:
    """The rows' directions, and their lengths."""
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    return scaled(matrix, 1 / np.maximum(lengths, 1e-9)), lengths


def products(matrix: sparse.csr_array, left: Ints, right: Ints) -> Floats:
    """The inner product of each pair of rows."""
    found, step = np.zeros(len(left), np.float32), max(MULTIPLIED * matrix.shape[0] // max(matrix.nnz, 1), 1)
    for start in range(0, len(left), step):
        checkpoint()
        part = slice(start, start + step)
        found[part] = matrix[left[part]].multiply(matrix[right[part]]).sum(axis=1)
    return found


def _pieces(word: str) -> list[str]:
    padded = f" {word} "
    return [padded[start : start + size] for size in (3, 4) for start in range(len(padded) - size + 1)]


class Reach(NamedTuple):
    """How far a search goes."""

    partners: int
    """For each record, at most so many."""
    looks: int
    """The records that one may meet, through its rarest pieces. This keeps the time linear."""
    share: float
    """Of the likeness of a record's best partner, below which only its first few are kept."""


def partners(
    directions: sparse.csr_array, seekers: Ints, others: Ints, reach: Reach, advance: Advance
) -> tuple[Ints, Ints]:
    """Pairs of rows with a high inner product. The rarest pieces propose them, and all pieces decide."""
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
    clusters, left, right = np.zeros(len(vectors), int), [seekers[:0]], [others[:0]]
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
    owners, costs = np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr)), sizes[rows.indices]
    order = np.lexsort((costs, owners))
    spent = np.append(0, np.cumsum(costs[order], dtype=np.int64))
    kept = order[(spent[:-1] - spent[rows.indptr[owners]] < looks) & (costs[order] > 0)]
    return sparse.csr_matrix((rows.data[kept], (owners[kept], rows.indices[kept])), rows.shape)
