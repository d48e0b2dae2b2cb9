"""Every source gives what the same table in memory gives, and writes it back."""

import json
from pathlib import Path

import dask.dataframe as dd
import duckdb
import ibis
import numpy as np
import pandas as pd
import pytest

import vswidget as vs
from vswidget.table.identity import Finder
from vswidget.table.sources import open_source
from vswidget.table.table import Table

pytestmark = pytest.mark.filterwarnings("ignore::vswidget.ColumnNotice")
RNG = np.random.default_rng(0)
ROWS = 240
TABLE = pd.DataFrame(
    {
        "id": RNG.permutation(ROWS) + 1000,
        "price": RNG.uniform(0, 100, ROWS).round(2),
        "stock": pd.Series(RNG.integers(0, 5000, ROWS), dtype=float).mask(RNG.random(ROWS) < 0.1),
        "grade": RNG.choice(["-a", "b", "+c", "größer"], ROWS),
    }
)
QUESTION = ["price", "stock", "grade"]


def in_file(name, write):
    def stored(table, request):
        write(table, name)
        return name

    return stored


def in_duckdb(table, request):
    connection = duckdb.connect("shop.duckdb")
    connection.register("given", table)
    connection.execute("CREATE OR REPLACE TABLE shop AS FROM given")
    return connection.table("shop")


def in_ibis(connect):
    def stored(table, request):
        backend = connect(request)
        backend.raw_sql("DROP TABLE IF EXISTS shop")
        backend.create_table("shop", schema=ibis.memtable(table).schema())
        backend.insert("shop", table)
        return backend.table("shop")

    return stored


STORES = {
    "parquet": in_file("t.parquet", lambda t, name: t.to_parquet(name, compression=None, use_dictionary=False)),
    "csv": in_file("t.csv", lambda t, name: t.to_csv(name, index=False)),
    "german csv": in_file("t.csv", lambda t, name: t.to_csv(name, index=False, sep=";", decimal=",")),
    "tsv": in_file("t.tsv", lambda t, name: t.to_csv(name, index=False, sep="\t")),
    "json lines": in_file("t.jsonl", lambda t, name: t.to_json(name, orient="records", lines=True)),
    "gzip": in_file("t.csv.gz", lambda t, name: t.to_csv(name, index=False)),
    "json": in_file("t.json", lambda t, name: t.to_json(name, orient="records", indent=1)),
    "excel": in_file("t.xlsx", lambda t, name: t.to_excel(name, index=False, engine="xlsxwriter")),
    "records": lambda table, request: table.to_dict("records"),
    "dask": lambda table, request: dd.from_pandas(table, npartitions=3, sort=False),
    "duckdb": in_duckdb,
    "ibis duckdb": in_ibis(lambda request: ibis.duckdb.connect("ibis.duckdb")),
    "ibis sqlite": in_ibis(lambda request: ibis.sqlite.connect("shop.sqlite")),
    "ibis postgres": in_ibis(lambda request: request.getfixturevalue("postgres")),
}
STREAMED = [name for name in STORES if name not in ("excel", "records")]
REWRITABLE = [name for name in STREAMED if name != "dask"]
QUICK = ("parquet", "german csv", "json lines", "excel", "dask", "duckdb", "ibis sqlite", "ibis postgres")
READERS = {
    "csv": pd.read_csv,
    "tsv": lambda path: pd.read_csv(path, sep="\t"),
    "parquet": pd.read_parquet,
    "xlsx": lambda path: pd.read_excel(path, engine="openpyxl"),
    "jsonl": lambda path: pd.DataFrame(map(json.loads, Path(path).read_text(encoding="utf-8").splitlines())),
}


def stores(names, quick=QUICK):
    return [name if name in quick else pytest.param(name, marks=pytest.mark.slow) for name in names]


def taught(source, **options):
    """A session, and its answers by id: to the twelve rows with the lowest ids."""
    session, said = vs.Session(source, QUESTION, key="id", **options), {}
    rows = [session.row(position=position) for position in range(len(session.predict()))]
    for query in sorted(rows, key=lambda query: query.row["id"])[:12]:
        said[query.row["id"]] = bool(query.row["price"] < 50 and query.row["grade"] != "-a")
        session.answer(query, said[query.row["id"]])
    return session, said


def assert_exported(session, said, table):
    out = pd.read_parquet(session.export("out.parquet")).set_index("id").loc[table.id].reset_index()
    pd.testing.assert_frame_equal(out[list(table)], table.reset_index(drop=True), check_dtype=False)
    own = out.labeled_by != "model"
    assert dict(zip(out.id[own], out.match[own], strict=True)) == said
    assert out.match[~own].tolist() == session.predict(out[~own]).tolist()
    return out


@pytest.mark.parametrize("store", stores(STORES))
def test_a_sample_is_learned_from_and_every_row_is_scored(store, request):
    source = STORES[store](TABLE, request)
    session, said = taught(source, sample=60)
    assert len(session.predict()) == (60 if store in STREAMED else ROWS)
    assert [session.kinds[name] for name in QUESTION] == ["number", "number", "category"]
    out = assert_exported(session, said, TABLE)
    matches = session.matches(all_rows=True)
    assert sorted(matches.id) == sorted(out.id[out.match])
    assert matches.price.tolist() == TABLE.set_index("id").price[matches.id].tolist()
    assert sorted(session.labeled().id) == sorted(said)
    chances = session.predict_proba(source)
    chances = chances.compute() if store == "dask" else chances
    assert sorted(chances) == pytest.approx(sorted(session.predict_proba(TABLE)))


@pytest.mark.parametrize("store", stores(REWRITABLE, ["parquet", "german csv", "duckdb"]))
def test_an_export_after_a_rewrite_is_right_or_refuses(store, request):
    session, said = taught(STORES[store](TABLE, request), sample=60)
    grown = pd.concat([TABLE, TABLE[:30].assign(id=TABLE.id[:30] + 5000)])
    for table in (TABLE[::-1], grown.sample(frac=1, random_state=0)):
        STORES[store](table.reset_index(drop=True), request)
        assert_exported(session, said, table)
    STORES[store](TABLE[TABLE.id != min(said)].reset_index(drop=True), request)
    with pytest.raises(ValueError, match="has changed"):
        session.export("refused.parquet")
    assert not Path("refused.parquet").exists()


@pytest.mark.parametrize("key", [None, "id"])
@pytest.mark.parametrize("store", stores(STREAMED, ["dask", "ibis sqlite"]))
def test_the_rows_to_keep_are_in_any_sample(store, key, request):
    finder = Finder(Table(TABLE))
    keep = [finder.fingerprint(position) for position in range(0, ROWS, 20)]
    table = open_source(STORES[store](TABLE, request)).table(None, [], 20, key=key, keep=keep)
    assert set(TABLE.id[::20]) < set(table.frame.id)
    assert len(table) == table.frame.id.nunique() <= 32


@pytest.mark.parametrize("store", stores([name for name in STORES if name not in ("json lines", "json", "records")]))
def test_a_table_with_no_rows_is_no_error_to_score(store, request):
    session = vs.Session(TABLE, ["price"])
    empty = session.predict(STORES[store](TABLE[:0].astype({"grade": "string"}), request))
    assert len(empty) == 0


@pytest.mark.parametrize("ending", READERS)
def test_each_format_is_written_and_gives_the_same_predictions_back(ending):
    session, _ = taught(TABLE)
    out = READERS[ending](session.export(f"out.{ending}"))
    out["grade"] = out.grade.str.removeprefix("'") if ending in ("csv", "tsv") else out.grade
    pd.testing.assert_frame_equal(out[list(TABLE)], TABLE, check_dtype=False)
    assert out.match.tolist() == session.predict().tolist()
    assert session.predict_proba(f"out.{ending}").tolist() == session.predict_proba(TABLE).tolist()
    again = vs.Session(f"out.{ending}", key="id")
    assert list(*again.questions.values()) == QUESTION
    assert {again.row(position=position).row["grade"] for position in range(20)} == set(TABLE.grade)


@pytest.mark.parametrize("key", [None, "id"])
@pytest.mark.parametrize("store", stores(REWRITABLE, ["parquet", "german csv", "duckdb"]))
def test_answers_stay_when_a_sampled_source_grows(store, key, request):
    options = {"key": key, "sample": 30, "path": "labels.jsonl"}
    session = vs.Session(STORES[store](TABLE, request), **options)
    for position in range(0, 30, 3):
        session.answer(session.row(position=position), position % 2 == 0)
    grown = pd.concat([TABLE.assign(id=TABLE.id + 5000, price=TABLE.price + 0.25), TABLE], ignore_index=True)
    before = session.labeled().set_index("id").label.sort_index()
    again = vs.Session(STORES[store](grown, request), **options)
    assert again.labeled().set_index("id").label.sort_index().equals(before)


def test_loading_another_column_of_a_rewritten_file_moves_no_answer(request):
    session = vs.Session(STORES["parquet"](TABLE, request), ["price"], key="id", sample=30)
    session.answer(session.row(position=5), False)
    STORES["parquet"](TABLE[::-1].reset_index(drop=True), request)
    session._opened.loaded.find(["stock"])  # as the page does, to preview a limit
    said = {session.labeled().id.item(): False, (query := session.row(position=3)).row["id"]: True}
    session.answer(query, True)
    assert_exported(session, said, TABLE)


def test_a_search_for_every_match_refuses_a_sample(request):
    with pytest.raises(ValueError, match=f"sample={ROWS}"):
        vs.Session(STORES["csv"](TABLE, request), goal="find", sample=30)


@pytest.mark.parametrize("key", [None, "id"])
@pytest.mark.parametrize("store", stores(STREAMED, ["parquet", "duckdb"]))
def test_a_match_outside_the_sample_can_be_explained_and_answered(store, key, request):
    session = vs.Session(STORES[store](TABLE, request), QUESTION, key=key, show="id", sample=30)
    vs.simulate(session, "price < 50", 6, marks=[])
    matches, before = session.matches(), set(session.labeled().id)
    first, second = matches.index.difference(session.predict().index)[:2]
    assert session.explain(first).headline.startswith(f"Row {first} is")
    assert session.row(first).row["price"] == matches.price[first]
    session.answer(second, False)
    out = pd.read_parquet(session.export("out.parquet"))
    assert set(out.id[out.labeled_by == "user"]) == {*before, matches.id[second]}
    with pytest.raises(KeyError, match="No row has"):
        session.row(-1)
