import sys
from pathlib import Path

import dask.dataframe as dd
import pandas as pd
import pytest
from awkward import answered

import vswidget as vs
from vswidget.engine.factvs import Factored


@pytest.mark.parametrize(("name", "read"), [("out.csv", pd.read_csv), ("out.parquet", pd.read_parquet)])
def test_the_table_comes_back_with_its_predictions(finished, shop, name, read):
    exported = read(finished.export(name))
    assert exported[list(shop)].equals(shop)
    assert exported.match.equals(finished.predict())
    assert exported.probability.to_numpy() == pytest.approx(finished.predict_proba())
    assert set(exported.index[exported.labeled_by == "user"]) == set(finished.labels.index)


def test_bins_are_exported_as_text(shop):
    table = shop.assign(band=pd.cut(shop.price, [20, 50, 80]))
    exported = pd.read_parquet(answered(vs.Session(table, ["band"])).export("out.parquet"))
    assert exported.band.value_counts().to_dict() == table.band.value_counts().rename(str).to_dict()


def test_formulas_stay_text_in_csv():
    table = pd.DataFrame({"=name": ["=1+1", "+x", "@y", "-z", "safe"], "match": [-1, -2, 3, 4, 5]}, index=list("=bcde"))
    exported = pd.read_csv(answered(vs.Session(table, ["match"])).export("out.csv"))
    assert exported["'=name"].tolist() == ["'=1+1", "'+x", "'@y", "'-z", "safe"]
    assert (exported["index"][0], exported["match"][0]) == ("'=", -1)
    assert "vswidget_match" in exported


@pytest.fixture
def folder(shop):
    Path("parts").mkdir()
    for number in range(3):
        shop[200 * number :][:200].assign(unused="x").to_parquet(f"parts/{number}.parquet", row_group_size=70)
    return "parts"


def test_parquet_is_sampled_labeled_and_scored_in_full(folder, shop, questions, truth, wanted):
    session = vs.Session(folder, questions, sample=300)
    vs.simulate(session, truth, 20, marks=[])
    matches = session.matches()
    assert matches[list(shop)].equals(shop.loc[matches.index])
    exported = pd.read_parquet(session.export("out.parquet"))
    assert list(exported) == [*shop, "unused", "match", "probability", "labeled_by"]
    assert (exported.match == wanted).mean() > 0.95
    assert set(exported.index[exported.labeled_by == "user"]) == set(session.labels.index)


def test_resuming_with_a_larger_sample_keeps_the_answers(folder, questions):
    session = vs.Session(folder, questions, sample=100, path="auto")
    session.answer(session.ask(), True)
    assert vs.Session(folder, questions, sample=250, path="auto").labels.equals(session.labels)


def test_an_interrupted_export_leaves_the_old_file_and_nothing_else(folder, questions, monkeypatch):
    session, calls, score = answered(vs.Session(folder, questions, sample=100)), [], Factored.probability

    def interrupted(*arguments):
        if len(calls) == 4:
            raise KeyboardInterrupt
        calls.append(None)
        return score(*arguments)

    Path("out.parquet").write_text("old")
    monkeypatch.setattr(Factored, "probability", interrupted)
    with pytest.raises(KeyboardInterrupt):
        session.export("out.parquet")
    assert {path.name for path in Path().iterdir()} == {"parts", "out.parquet"}
    assert Path("out.parquet").read_text() == "old"


def test_a_missing_extra_is_named(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.dataset", None)
    with pytest.raises(ImportError, match="pip install pyarrow"):
        vs.Session(folder)


@pytest.mark.slow
def test_a_cluster_predicts_and_exports_what_one_process_does(shop, questions, truth):
    from distributed import Client, LocalCluster

    lazy = dd.from_pandas(shop.assign(id=shop.index), npartitions=4).shuffle("weight")
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, processes=True, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster):
        session = vs.Session(lazy, questions, sample=300, where={"price": (5, None)})
        vs.simulate(session, truth, 20, marks=[])
        predictions, expected = session.predict(lazy), session.classifier().predict(shop)
        assert isinstance(predictions, dd.Series)
        assert predictions.compute().sort_index().equals(expected)
        exported = pd.read_parquet(session.export("out.parquet")).set_index("id").sort_index()
    assert exported[list(shop)].equals(shop.astype(lazy.dtypes[list(shop)]))  # Dask has its own dtype for text
    assert set(exported.index[exported.labeled_by == "user"]) == set(session.labels.index)
    assert exported.match.drop(session.labels.index).equals(expected.drop(session.labels.index))
