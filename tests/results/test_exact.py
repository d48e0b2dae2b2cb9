"""What goes in comes out: an export is the user's table, cell for cell and type for type, plus the added columns."""

import datetime as dt
from decimal import Decimal
from pathlib import Path

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import polars.testing
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from awkward import some_quick

import vswidget as vs

ROWS = 300
ADDED = ["match", "probability", "labeled_by"]
SEEDS = some_quick(range(12), 12)


def arrow_columns(rng):
    """Each with nulls: scattered, and often through all of the first file or partition."""
    n = rng.permutation(ROWS).tolist()
    moment = [dt.datetime(2024, 1, 1) + dt.timedelta(hours=7 * i, microseconds=i) for i in n]
    values = {
        "id": ([2**62 + i for i in n], pa.int64()),
        "unsigned": ([2**64 - 1 - i for i in n], pa.uint64()),
        "small": ([i % 100 for i in n], pa.int8()),
        "single": ([i / 7 for i in n], pa.float32()),
        "double": ([[i / 7, np.inf, -0.0][i % 3] for i in n], pa.float64()),
        "flag": ([i % 2 == 0 for i in n], pa.bool_()),
        "text": ([["", " padded ", "NA", "日本", "=1+1", "a\r\nb", "00501"][i % 7] for i in n], pa.string()),
        "bytes": ([bytes([i % 256, 0, 255]) for i in n], pa.binary()),
        "money": ([Decimal(i) / 100 for i in n], pa.decimal128(12, 2)),
        "day": ([dt.date(9999, 12, 31) - dt.timedelta(i) for i in n], pa.date32()),
        "moment": (moment, pa.timestamp("us")),
        "zoned": (moment, pa.timestamp("ns", "Europe/Paris")),
        "clock": ([when.time() for when in moment], pa.time64("us")),
        "wait": ([dt.timedelta(seconds=i) for i in n], pa.duration("us")),
        "category": ([f"c{i}" for i in n], pa.dictionary(pa.int32(), pa.string())),
        "list": ([[2**62 + i, None][: i % 3] for i in n], pa.list_(pa.int64())),
        "record": ([{"a": i, "b": str(i)} for i in n], pa.struct({"a": pa.int64(), "b": pa.string()})),
        "nothing": ([None] * ROWS, pa.null()),
    }
    columns = {}
    for name in rng.permutation(list(values)).tolist():
        cells, kind = values[name]
        gaps = (rng.random(ROWS) < 0.2) | (np.arange(ROWS) < rng.choice([0, ROWS // 2]))
        columns[name] = pa.array([None if gap else cell for gap, cell in zip(gaps, cells, strict=True)], kind)
    return pa.table({"x": rng.permutation(ROWS), **columns})


def pandas_columns(rng):
    arrow, n = arrow_columns(rng), pd.Series(rng.permutation(ROWS))
    frame = arrow.drop_columns(["id", "unsigned", "list", "record"]).to_pandas()
    columns = {
        "id": arrow["id"].to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get),
        "backed": pd.arrays.ArrowExtensionArray(arrow["unsigned"]),
        "nullable flag": frame.flag.astype("boolean"),
        "nullable text": frame.text.astype("string"),
        "ordered": pd.Categorical.from_codes(n % 3, ["low", "mid", "high"], ordered=True),
        "month": pd.period_range("2020-01", periods=ROWS, freq="M"),
        "interval": pd.arrays.IntervalArray.from_breaks(range(ROWS + 1)),
        "vector": [np.arange(3, dtype="f4") * i for i in n],
    }
    return frame.assign(**columns)


def labeled(table, **options):
    """A session, and what the user said about each x."""
    session, said = vs.Session(table, ["x"], **options), {}
    for position in range(0, 40, 8):
        query = session.row(position=position)
        said[query.row["x"]] = bool(query.row["x"] < ROWS / 2)
        session.answer(query, said[query.row["x"]])
    return session, said


def exported(table, **options):
    session, said = labeled(table, **options)
    added = pq.read_table(session.export("out.parquet"), columns=["x", *ADDED]).to_pandas(ignore_metadata=True)
    own = added[added.labeled_by == "user"]
    assert dict(zip(own.x, own.match, strict=True)) == said
    assert added.match.drop(own.index).tolist() == session.predict(added.drop(own.index)).tolist()
    return pq.read_table("out.parquet").drop_columns(ADDED)


def in_parts(table, rng):
    """More than ten files, each in the types that its own cells suggest."""
    Path("parts").mkdir()
    for number, rows in enumerate(np.array_split(np.arange(ROWS), 12)):
        part = table.take(rows)
        for place, column in enumerate(part.columns):
            if column.null_count == len(part):
                part = part.set_column(place, part.column_names[place], pa.nulls(len(part)))
        pq.write_table(part, f"parts/part.{number}.parquet", row_group_size=rng.integers(10, 30))
    return "parts"


def assert_same(back, table):
    assert back.schema.equals(table.schema), (back.schema, table.schema)
    assert back.to_pylist() == table.to_pylist()


@pytest.mark.parametrize("seed", SEEDS)
def test_pandas(seed):
    table = pandas_columns(np.random.default_rng(seed))
    exported(table)
    pd.testing.assert_frame_equal(pd.read_parquet("out.parquet").drop(columns=ADDED), table)


@pytest.mark.parametrize("seed", SEEDS)
def test_arrow(seed):
    table = arrow_columns(np.random.default_rng(seed))
    assert_same(exported(table), table)


@pytest.mark.parametrize("seed", SEEDS)
def test_polars(seed):
    table = pl.from_arrow(arrow_columns(np.random.default_rng(seed))).with_columns(
        grade=pl.Series(["b", "a", None] * (ROWS // 3), dtype=pl.Enum(["b", "a", "unused"])),
        pair=pl.Series([[1.5, float("nan")]] * ROWS, dtype=pl.Array(pl.Float32, 2)),
        nan=pl.Series([float("nan"), None, 1.0] * (ROWS // 3)),
    )
    exported(table)
    polars.testing.assert_frame_equal(pl.read_parquet("out.parquet").drop(ADDED), table, check_exact=True)


@pytest.mark.parametrize("seed", SEEDS)
def test_parquet(seed):
    rng = np.random.default_rng(seed)
    table = arrow_columns(rng)
    assert_same(exported(in_parts(table, rng), sample=100), table)


@pytest.mark.parametrize("seed", SEEDS)
def test_dask(seed):
    table = pandas_columns(np.random.default_rng(seed))
    with dask.config.set({"dataframe.convert-string": False}):
        exported(dd.from_pandas(table, npartitions=3), sample=100)
    pd.testing.assert_frame_equal(pd.read_parquet("out.parquet").drop(columns=["index", *ADDED]), table)


@pytest.mark.parametrize("kind", ["arrow", "polars", "parquet"])
def test_matches_are_whole_exact_rows(kind):
    rng = np.random.default_rng(0)
    table = arrow_columns(rng)
    session, _ = labeled({"arrow": table, "polars": pl.from_arrow(table), "parquet": in_parts(table, rng)}[kind])
    matches = session.matches()
    assert list(matches) == table.column_names
    for name in ("id", "unsigned", "day", "money"):
        cells = [None if pd.isna(cell) else cell for cell in matches[name]]
        assert cells == table[name].take(matches.index.to_numpy()).to_pylist()


def test_all_matches_reach_past_the_sample():
    rng = np.random.default_rng(0)
    session, _ = labeled(in_parts(arrow_columns(rng), rng), sample=60)
    everywhere, export = session.matches(), pd.read_parquet(session.export("out.parquet"))
    assert set(session.matches(all_rows=False).index) < set(everywhere.index) == set(export.index[export.match])
    assert export.probability[everywhere.index].is_monotonic_decreasing
    some = pd.read_parquet(session.export("some.parquet", only_matches=True))
    assert some.x.tolist() == export.x[export.match].tolist()


def test_dask_reads_a_folder_of_several_files():
    table = pd.DataFrame({"x": range(ROWS), **{f"c{n}": np.arange(ROWS) * n for n in range(8)}})
    dd.from_pandas(table, npartitions=12).to_parquet("parts")
    assert exported(dd.read_parquet("parts"), sample=100).select(list(table)).to_pandas().equals(table)


def test_answers_stay_on_their_rows_when_dask_reorders_them():
    table = pd.DataFrame({"x": range(ROWS), "key": np.arange(ROWS) % 7})
    lazy = dd.from_pandas(table, npartitions=4).merge(dd.from_pandas(table[:7][["key"]], npartitions=2), on="key")
    unstable = lazy.map_partitions(lambda part: part.sample(frac=1), meta=lazy._meta)
    assert sorted(exported(unstable, sample=100)["x"].to_pylist()) == list(range(ROWS))


@pytest.mark.parametrize(
    "index",
    [
        pd.Index(np.arange(ROWS)[::-1] ** 2),
        pd.Index([f"r{n}" for n in range(ROWS)], name="ticket"),
        pd.RangeIndex(10, 10 + 2 * ROWS, 2, name="even"),
        pd.MultiIndex.from_product([["a", "b"], range(ROWS // 2)], names=["shop", "number"]),
    ],
)
def test_the_index_in_parquet_is_kept_and_not_learned_from(index):
    table = pd.DataFrame({"x": np.arange(ROWS)}, index)
    table.to_parquet("in.parquet", row_group_size=70)
    assert list(vs.Session("in.parquet")._job.table.frame) == ["x"]
    session, _ = labeled("in.parquet")
    assert not index.names[0] or session.predict().index.equals(index)
    pd.testing.assert_frame_equal(pd.read_parquet(session.export("out.parquet")).drop(columns=ADDED), table)


def test_a_folder_keeps_later_columns_padded_keys_and_far_dates():
    far = dt.datetime(9999, 12, 31)
    for folder, more in {"zip=00501": {}, "zip=90210": {"late": [1] * 40}}.items():
        Path("parts", folder).mkdir(parents=True)
        part = pa.table({"x": np.arange(40) + 200 * len(more), "until": [far] * 40, **more})
        pq.write_table(part, f"parts/{folder}/0.parquet", use_deprecated_int96_timestamps=True, store_schema=False)
    rows = exported("parts").to_pylist()
    assert rows[0] == {"x": 0, "until": far, "late": None, "zip": "00501"}
    assert rows[-1] == {"x": 239, "until": far, "late": 1, "zip": "90210"}


def test_later_partitions_may_need_wider_types():
    def part(rows, labels, other):
        return pd.DataFrame({"x": rows, "label": pd.Categorical(labels), "other": pd.Series(other, dtype=object)})

    parts = [part(range(100), ["a"] * 100, [None] * 100), part(range(100, 300), map(str, range(200)), [1.5] * 200)]
    with dask.config.set({"dataframe.convert-string": False}):
        back = exported(dd.from_map(lambda number: parts[number], [0, 1]))
    assert back.select(["x", "label", "other"]).to_pylist() == [row for p in parts for row in p.to_dict("records")]


def test_what_parquet_has_no_type_for_becomes_text():
    table = pd.DataFrame(
        {
            "x": range(40),
            "mixed": ["a", 1.5, None, True] * 10,
            "complex": 1j,
            "sparse": pd.arrays.SparseArray([0, 2] * 20),
        }
    )
    back = exported(table).to_pydict()
    assert (back["mixed"][:4], back["complex"][0], back["sparse"][:2]) == (["a", "1.5", None, "True"], "1j", [0, 2])


def test_csv_holds_every_cell_in_full_and_no_formula():
    table = pa.table(
        {
            "x": range(40),
            "id": [2**62 + 1, None] * 20,
            "third": [1 / 3] * 40,
            "vector": [list(range(2000))] * 40,
            "bytes": [b"\xff\x00"] * 40,
            "text": ["x;=1+1", "a\t@b", "a\n+b", "-1.5", "a;-2"] * 8,
        }
    )
    back = pd.read_csv(labeled(table)[0].export("out.csv"), dtype=str, keep_default_na=False)
    assert back.iloc[0, 1:5].tolist() == [str(2**62 + 1), repr(1 / 3), str(list(range(2000))), "ff00"]
    assert back.text[:5].tolist() == ["x;'=1+1", "a\t'@b", "a\n'+b", "-1.5", "a;-2"]
