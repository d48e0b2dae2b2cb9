import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy.spatial.distance import cdist, pdist

import vswidget as vs
from vswidget.engine.da2 import PENALTY, SIGMA, halve, split


def halve_directly(x, count):
    kernel, taken = np.exp(-cdist(x, x, "sqeuclidean") / (2 * SIGMA**2)), []
    for _ in range(count):
        scores = (kernel**2).sum(axis=0) / (kernel.diagonal() + PENALTY)
        scores[taken] = -np.inf
        taken.append(best := int(scores.argmax()))
        kernel = kernel - np.outer(kernel[best], kernel[best]) / (kernel[best, best] + PENALTY)
    return taken


def clusters(size):
    corners = np.array([[0, 0], [0, 10], [10, 0], [10, 10]])
    return corners[np.arange(size) % 4] + np.random.default_rng(0).normal(0, 0.5, (size, 2))


@pytest.mark.parametrize(("rows", "columns"), [(41, 2), (120, 5), (300, 12)])
def test_incremental_halving_picks_the_rows_of_the_direct_one(rows, columns):
    x = np.random.default_rng(rows).random((rows, columns))
    assert halve(x, (rows + 1) // 2).tolist() == halve_directly(x, (rows + 1) // 2)


def test_balls_grow_until_they_would_overlap():
    centres, radius = split(np.random.default_rng(0).random((400, 2)), 6, np.random.default_rng(0))
    assert 0.4 < radius / pdist(centres).min() < 0.55


@pytest.mark.parametrize("size", [200, 6000])
def test_each_cluster_is_represented(size):
    chosen = vs.da2(pd.DataFrame(clusters(size)), 4)
    assert sorted(chosen.index % 4) == [0, 1, 2, 3]


@pytest.mark.parametrize("k", [0, 1, 7, 12])
def test_rows_are_distinct_and_repeatable_even_among_duplicates(k):
    table = pd.DataFrame({"a": [1.0, 1, 1, np.nan] * 3, "b": ["x", "y", None] * 4})
    chosen = vs.da2(table, k)
    assert chosen.index.nunique() == k
    assert chosen.equals(vs.da2(table, k))


@pytest.mark.parametrize("convert", [np.asarray, pl.from_pandas, pa.Table.from_pandas])
def test_the_result_is_a_slice_of_the_same_kind(convert):
    frame = pd.DataFrame(clusters(40), columns=["a", "b"])
    chosen = vs.da2(convert(frame), 4)
    assert type(chosen) is type(convert(frame))
    assert np.array_equal(np.asarray(chosen), vs.da2(frame, 4))


def test_too_many_rows_are_refused():
    with pytest.raises(ValueError, match="only 3 rows"):
        vs.da2(np.eye(3), 4)


def test_vectors_alone_are_split_by_their_clusters():
    vectors = np.eye(8)[np.arange(120) % 4] + np.random.default_rng(0).normal(0, 0.05, (120, 8))
    assert sorted(vs.da2(pd.DataFrame({"vector": list(vectors)}), 4).index % 4) == [0, 1, 2, 3]


def test_a_missing_vector_is_not_the_most_typical_row():
    vectors = np.random.default_rng(0).standard_normal((60, 16))
    assert vs.da2(pd.DataFrame({"vector": [None, *vectors]}), 1).index[0] != 0
