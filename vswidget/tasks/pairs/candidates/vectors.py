"""Texts as sparse vectors of their words, or of the pieces of those."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

from ....engine.arrays import Floats, Ints
from ....engine.interruption import checkpoint

FEATURES_PER_RECORD = 200  # that words and pieces are hashed to
FEWEST_FEATURES, MOST_FEATURES = 2**16, 2**22
MULTIPLIED = 2_000_000  # stored values that are multiplied at a time


def counted(texts: Sequence[str], analyzer: Callable[[str], list[str]], records: int) -> sparse.csr_array:
    """Texts by features: 1 where a text has one."""
    from sklearn.feature_extraction import FeatureHasher  # slow to import

    features = int(np.clip(FEATURES_PER_RECORD * records, FEWEST_FEATURES, MOST_FEATURES))
    hasher = FeatureHasher(features, input_type="string", alternate_sign=False, dtype=np.float32)
    matrix = sparse.csr_array(hasher.transform(map(analyzer, texts)))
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
    found = np.zeros(len(left), np.float32)
    step = max(MULTIPLIED * matrix.shape[0] // max(matrix.nnz, 1), 1)
    for start in range(0, len(left), step):
        checkpoint()
        part = slice(start, start + step)
        found[part] = matrix[left[part]].multiply(matrix[right[part]]).sum(axis=1)
    return found


def _pieces(word: str) -> list[str]:
    padded = f" {word} "
    return [padded[start : start + size] for size in (3, 4) for start in range(len(padded) - size + 1)]
