import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import sparse
from scipy.special import ndtr

import vswidget as vs
from vswidget.engine.data.axes import VectorAxis
from vswidget.engine.data.points import Points
from vswidget.engine.data.vectors import Vectors
from vswidget.engine.spaces.linear import space as linear
from vswidget.engine.spaces.linear.design import Design
from vswidget.engine.spaces.linear.families import BIAS, OFFSET, linear_space
from vswidget.engine.spaces.linear.keywords import CHANCE, STRESS, Keywords
from vswidget.engine.spaces.protocol import Evidence

RNG = np.random.default_rng(0)
TRUTH = pd.Series(RNG.random(200) < 0.3)
MATRIX = (RNG.normal(size=(200, 40)) + 1.0 * TRUTH.to_numpy()[:, None]).astype(np.float32)
COUNTS = sparse.csr_array(MATRIX * (MATRIX > 0.5))


def chances(table):
    session = vs.Session(table)
    session.import_labels(TRUTH[:30])
    return session.predict_proba().to_numpy()


def test_arrays_lists_and_arrow_lists_are_read_alike():
    expected = chances(pd.DataFrame({"v": list(MATRIX)}))
    assert ((expected > 0.5) == TRUTH).mean() > 0.95
    fixed = pa.FixedSizeListArray.from_arrays(MATRIX.ravel(), 40)
    for table in pd.DataFrame({"v": MATRIX.tolist()}), pa.table({"v": MATRIX.tolist()}), pa.table({"v": fixed}):
        assert chances(table) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
@pytest.mark.parametrize("table", [pd.DataFrame({"vector": list(MATRIX)}), COUNTS], ids=["dense", "sparse"])
def test_exported_vectors_are_scored_and_learned_as_before(table, suffix):
    session = vs.Session(table)
    session.import_labels(TRUTH[:30])
    path, model = session.export(f"out.{suffix}"), session.classifier()
    assert model.predict_proba(path).to_numpy() == pytest.approx(model.predict_proba(table).to_numpy(), abs=1e-4)
    assert chances(getattr(pd, f"read_{suffix}")(path)[["vector"]]) == pytest.approx(chances(table), abs=1e-3)


@pytest.mark.parametrize("cells", [[f"[{n}, {n + 1}]" for n in range(9)], ["[1, 0, 0]", "[0, 1, 0]"] * 9])
def test_bins_and_repeated_lists_written_as_text_stay_categories(cells):
    assert vs.Session(pd.DataFrame({"v": cells})).kinds == {"v": "category"}


def test_a_parquet_file_of_arrow_backed_lists_opens():
    pd.DataFrame({"v": pd.array(MATRIX.tolist(), pd.ArrowDtype(pa.list_(pa.float64())))}).to_parquet("v.parquet")
    assert chances("v.parquet") == pytest.approx(chances(pd.DataFrame({"v": list(MATRIX)})), abs=1e-3)


def test_a_batch_of_arrays_comes_back_from_a_spreadsheet():
    session = vs.Session(pd.DataFrame({"v": list(MATRIX), "x": RNG.random(200)}))
    batch = session.batch(5).assign(label=TRUTH)
    batch.to_csv("batch.csv")
    session.import_labels(pd.read_csv("batch.csv"))
    assert session.labels.label.to_dict() == batch.label.to_dict()
    with pytest.warns(UserWarning, match="Could not place 5 rows"):
        session.import_labels(pd.read_csv("batch.csv")[["v", "label"]])


@pytest.mark.parametrize("form", [sparse.csc_matrix, sparse.coo_array, sparse.lil_matrix, sparse.dok_array])
def test_every_sparse_format_is_read_alike(form):
    assert chances(form(COUNTS)) == pytest.approx(chances(COUNTS))


def test_a_sparse_matrix_too_wide_to_be_dense_is_learned():
    wide = sparse.csr_array((COUNTS.data, COUNTS.indices.astype(np.int64) * 10**9, COUNTS.indptr), (200, 10**11))
    assert chances(wide) == pytest.approx(chances(COUNTS), abs=1e-3)


def test_missing_vectors_are_allowed_and_uneven_ones_are_not():
    assert np.isfinite(chances(pd.DataFrame({"v": [None, *MATRIX[1:]]}))).all()
    with pytest.raises(ValueError, match="arrays of 3 and of 40 numbers"):
        vs.Session(pd.DataFrame({"v": [np.ones(3), *MATRIX[1:]]}), ["v"])


def test_the_rule_on_vectors_points_to_the_classifier():
    session = vs.Session(pd.DataFrame({"v": list(MATRIX)}))
    session.import_labels(TRUTH[:30])
    assert not session.rule().faithful
    assert "classifier" in str(session.rule())


def fitted(points, labels, steps):
    space = linear_space(points, (1.0,))
    for count in steps:
        space = space.narrow(Evidence(points.take(slice(count)), labels[:count] * 1.0, 1.0 - labels[:count]))
    return space


def test_the_posterior_mean_agrees_with_importance_sampling():
    rng = np.random.default_rng(0)
    x, labels = rng.normal(size=(8, 3)).astype(np.float32) / 2, np.arange(8) % 3 == 0
    x[labels] += 0.5
    space = fitted(Points([VectorAxis(3)], [Vectors.of(x)]), labels, [8])
    draws = rng.normal(size=(400_000, 4)) * [1, 1, 1, BIAS**0.5] + [0, 0, 0, OFFSET]
    margins = (draws[:, :3] @ x.T + draws[:, 3:]) / space.fuzz**0.5
    weights = ndtr(np.where(labels, margins, -margins)).prod(axis=1)
    assert [*space.weights.slopes[0], space.weights.intercept] == pytest.approx(
        weights @ draws / weights.sum(), abs=0.1
    )
    assert space.log_volume == pytest.approx(np.log(weights.mean()), abs=0.15)


def test_a_small_working_set_reaches_the_full_fit(monkeypatch):
    points, labels = Points([VectorAxis(40)], [Vectors.of(MATRIX / 7)]), TRUTH.to_numpy()
    full = fitted(points, labels, [100]).margin(points)
    monkeypatch.setattr(linear, "WORKING", 32)
    assert np.corrcoef(full, fitted(points, labels, range(4, 101, 4)).margin(points))[0, 1] > 0.99


def test_a_stress_acts_on_the_kernel_and_the_weights_alike():
    rng = np.random.default_rng(0)
    topics, words, other = rng.random((3, 5, 4), np.float32)
    blocks, factors = [Vectors.of(topics, sparse.csr_array(words)), Vectors.of(other)], rng.random(5)
    text, stress = np.hstack([topics, words]), rng.random(8, np.float32)
    design = Design((0.7, 0.3), 0.1, {0: stress})
    expected = 0.7 * text @ np.diag(stress) @ text.T + 0.3 * other @ other.T + 0.1
    assert design.kernel(blocks, blocks) == pytest.approx(expected, 1e-5)
    assert design.weights(blocks, factors).at(blocks) == pytest.approx(expected @ factors, 1e-5)


def test_only_words_that_the_matches_have_more_often_than_the_table_are_stressed():
    rows = np.arange(100)
    words = np.column_stack([rows < 4, rows >= 0, (rows >= 4) & (rows < 8)])  # of matches, of all, of other answers
    column = Vectors.of(np.zeros((100, 1), np.float32), sparse.csr_array(words * np.float32(0.3)))
    stress = Keywords.of(column).stress(column[:8], 1.0 * (rows[:8] < 4))
    assert stress == pytest.approx([1, 1 + STRESS * np.log((4 + CHANCE) / (4 * 0.04 + CHANCE)) ** 2, 1, 1])


def texts_with_a_keyword():
    """Twenty words of two hundred in each, and one more in every tenth."""
    labels = np.arange(600) % 10 == 0
    words = np.column_stack([labels, np.random.default_rng(0).random((600, 200)) < 0.1]) / np.float32(21**0.5)
    return Points([VectorAxis(1)], [Vectors.of(np.zeros((600, 1), np.float32), sparse.csr_array(words))]), labels


def test_a_keyword_stands_out_sooner_than_under_an_even_prior(monkeypatch):
    points, labels = texts_with_a_keyword()
    stressed = fitted(points, labels, [50]).margin(points)
    monkeypatch.setattr("vswidget.engine.spaces.linear.keywords.STRESS", 0)
    even = fitted(points, labels, [50]).margin(points)
    assert np.corrcoef(stressed[50:], labels[50:])[0, 1] > np.corrcoef(even[50:], labels[50:])[0, 1] + 0.05


def test_the_stress_of_earlier_steps_leaves_no_trace():
    points, labels = texts_with_a_keyword()
    at_once = fitted(points, labels, [50]).margin(points)
    assert fitted(points, labels, range(5, 51, 5)).margin(points) == pytest.approx(at_once, abs=0.15)
