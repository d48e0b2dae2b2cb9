"""What every encoder promises. A new kind of column adds one sample here."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy import sparse

from vswidget.engine.data.points import Points
from vswidget.handover.stored.forms import pack, unpack
from vswidget.table.contents import content_digest, sparse_frame
from vswidget.table.encoders import ENCODERS, learn
from vswidget.table.encoders.pictures import FetchingEncoder
from vswidget.table.encoders.rich import RichEncoder
from vswidget.table.frames import Field


def png(image):
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


ROWS = 60
STEPS = np.arange(ROWS) % 7
SAMPLES = {
    "OrderedEncoder": pd.Series(pd.Categorical.from_codes(STEPS % 3, ["low", "mid", "high"], ordered=True)),
    "NumberEncoder": pd.Series(STEPS * 1.5),
    "DateEncoder": pd.Series(pd.Timestamp("2024-02-27") + pd.to_timedelta(STEPS, "D")),
    "DurationEncoder": pd.Series(pd.to_timedelta(STEPS, "min")),
    "CategoryEncoder": pd.Series(np.array(list("abcdefg"))[STEPS]),
    "IdEncoder": pd.Series([f"id{row}" for row in range(ROWS)]),
    "TextEncoder": pd.Series(
        [f"the {'abcdefg'[row % 7] * 5} came on day {'xyz'[row % 3] * (2 + row // 21)}" for row in range(ROWS)]
    ),
    "VectorEncoder": pd.Series([np.array([step, step**2, 1.0]) for step in STEPS]),
    "SparseEncoder": sparse_frame(sparse.csr_array(np.eye(7)[STEPS] + np.eye(7)[STEPS // 2]))["vector"],
    "PictureEncoder": pd.Series([png(Image.linear_gradient("L").rotate(25 * step).resize((16, 16))) for step in STEPS]),
}
GAP = 5


@pytest.fixture(
    params=[kind for kind in ENCODERS if kind is not FetchingEncoder], scope="module", ids=lambda kind: kind.__name__
)
def case(request):
    series = SAMPLES[request.param.__name__].where(np.arange(ROWS) != GAP)
    encoder, values = learn(Field("column"), series)
    assert type(encoder) is request.param
    return encoder, series, values


def keys(encoder, values):
    if isinstance(encoder, RichEncoder):
        return np.hstack([values.dense, *([] if values.sparse is None else [values.sparse.toarray()])]).tolist()
    return Points([encoder.axis], [values]).keys


def test_a_row_is_encoded_the_same_in_any_table(case):
    encoder, series, values = case
    for rows in (np.arange(ROWS)[::-1], np.array([3]), np.array([GAP]), np.arange(0)):
        assert keys(encoder, encoder.encode(series.iloc[rows])) == keys(encoder, values[rows])


def test_a_stored_encoder_reads_as_before(case):
    encoder, series, values = case
    assert keys(encoder, unpack(pack(encoder)).encode(series)) == keys(encoder, values)


def test_rows_are_told_apart_only_by_their_cells(case):
    encoder, series, values = case
    cells = np.array([content_digest(cell) or repr(cell) for cell in series], object)
    assert Points([encoder.axis], [values]).groups[1].tolist() == pd.factorize(cells)[0].tolist()


def test_the_order_of_the_rows_changes_no_distance(case):
    encoder, series, values = case
    other, backward = learn(encoder.field, series.iloc[::-1])
    mine, theirs = Points([encoder.axis], [values]), Points([other.axis], [backward]).take(slice(None, None, -1))
    assert mine.squared_distances(mine, "even") == pytest.approx(theirs.squared_distances(theirs, "even"), abs=1e-4)


def test_a_value_decodes_to_its_cell_and_a_gap_to_none(case):
    encoder, series, values = case
    assert encoder.has_missing
    assert np.flatnonzero(encoder.is_missing(values)).tolist() == [GAP]
    assert encoder.gaps == 1 / ROWS
    if isinstance(encoder, RichEncoder):
        assert np.flatnonzero(~values.present).tolist() == [GAP]
        return
    assert [encoder.decode(values[row]) for row in range(GAP + 1)] == [*series[:GAP], None]
    assert [encoder.display(values[row]) is None for row in (0, GAP)] == [False, True]


def test_only_a_column_that_varies_is_informative(case):
    encoder, _, values = case
    assert encoder.informative(values) == (encoder.kind != "id")
    assert not encoder.informative(values[np.zeros(ROWS, int)])


def test_the_users_column_is_left_alone(case):
    encoder, series, _ = case
    before = pickle.dumps(series)
    encoder.encode(series)
    assert pickle.dumps(series) == before
