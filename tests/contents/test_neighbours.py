import numpy as np
import pytest

from vswidget.table.embedding.scaling import PULL, Scaling, unit


@pytest.fixture(scope="module")
def clusters():
    """Ten subjects under much noise, and each row's subject."""
    rng = np.random.default_rng(0)
    subjects = np.arange(1_000) % 10
    return (rng.normal(size=(10, 64))[subjects] + rng.normal(size=(1_000, 64))).astype(np.float32), subjects


def test_a_row_is_drawn_towards_its_nearest_as_sorting_finds_them(clusters):
    vectors, scaling = clusters[0], Scaling.of_directions(clusters[0])
    plain = Scaling(scaling.mean, None)(vectors)
    nearest = np.argsort(-plain @ plain.T, axis=1)[:, :4]
    expected = unit(plain + PULL * unit(plain[nearest].sum(axis=1)))
    assert np.median(np.sum(scaling(vectors) * expected, axis=1)) > 0.999


def test_rows_on_one_subject_become_more_alike(clusters):
    vectors, subjects = clusters
    scaling, same = Scaling.of_directions(vectors), subjects[:, None] == subjects
    drawn, plain = (np.mean((v @ v.T)[same]) for v in (scaling(vectors), Scaling(scaling.mean, None)(vectors)))
    assert drawn > plain + 0.1


def test_a_row_is_scaled_alike_alone_or_in_company_and_a_missing_one_stays_missing(clusters):
    vectors, scaling = np.vstack([clusters[0], np.zeros((1, 64), np.float32)]), Scaling.of_directions(clusters[0])
    assert np.array_equal(scaling(vectors)[::50], [scaling(vector[None])[0] for vector in vectors[::50]])
    assert not scaling(vectors)[-1].any()
