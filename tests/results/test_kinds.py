"""Every kind of model leaves the notebook: saved, exported past its sample, scored from a shell, and explained."""

import io
import json

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from awkward import answered
from kinds import LIMITS, SESSIONS, goods
from PIL import Image
from scipy import sparse

import vswidget as vs
from vswidget.cli import main

TABLE = goods()
pytestmark = pytest.mark.filterwarnings("ignore::vswidget.ColumnNotice")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    TABLE.to_parquet(path := tmp_path_factory.mktemp("kinds") / "goods.parquet", row_group_size=70)
    return path


@pytest.fixture(scope="module")
def sessions(source):
    made = {}

    def session(kind):
        if kind not in made:
            made[kind] = SESSIONS[kind](source, TABLE, sample=len(TABLE) if kind == "finding" else 90)
        return made[kind]

    return session


def labels(series):
    return series.astype(object).where(series.notna(), None).tolist()


@pytest.mark.parametrize("kind", SESSIONS)
def test_the_saved_model_the_export_and_the_command_agree_with_the_session(kind, sessions, source, capsys):
    session = sessions(kind)
    export = pd.read_parquet(session.export("export.parquet"))
    session.classifier().save("model.vsw")
    assert main(["predict", "model.vsw", str(source), "out.parquet", "--strict"]) == 0, capsys.readouterr().err
    out, own = pd.read_parquet("out.parquet"), session.predict()
    by_model = export.labeled_by == "model"
    assert labels(export[own.name][own.index]) == labels(own)
    assert labels(export[own.name][by_model]) == labels(out[own.name][by_model])
    assert export.probability[by_model].to_numpy() == pytest.approx(out.probability[by_model], abs=1e-5)
    assert labels(vs.load("model.vsw").predict(TABLE)) == labels(out[own.name])
    assert out[own.name].nunique() > 1
    if session._job.table.limits:
        assert not any(labels(out[own.name][TABLE.price > 90]))


@pytest.mark.parametrize("kind", ["text", "vectors", "classes"])
def test_csv_and_dask_give_the_same(kind, sessions):
    session = sessions(kind)
    classifier = session.classifier()
    assert labels(classifier.predict(session.export("out.csv"))) == labels(classifier.predict(TABLE))
    with dask.config.set({"dataframe.convert-string": False}):
        lazy = classifier.predict(dd.from_pandas(TABLE, npartitions=2))
    assert labels(lazy.compute()) == labels(classifier.predict(TABLE))


@pytest.mark.parametrize("kind", SESSIONS)
def test_the_change_in_an_explanation_flips_the_row(kind, sessions):
    session = sessions(kind)
    before, flipped = session.predict(TABLE), 0
    for index in session.predict().index[-3:]:
        explanation = session.explain(index)
        assert explanation.headline.startswith(f"Row {index} is ")
        if explanation.change:
            row = TABLE.loc[[index]].assign(**{name: [value] for name, value in explanation.change.items()})
            assert labels(session.predict(row)) != labels(before[[index]]), explanation
            flipped += 1
    assert flipped


def test_scikit_learn_gets_the_classes_in_its_own_order(sessions):
    model, rows = sessions("classes").classifier().to_sklearn(), TABLE[TABLE.price < 90]
    assert model.classes_.tolist() == ["high", "low", "middle"]
    assert model.classes_[model.predict_proba(rows).argmax(axis=1)].tolist() == model.predict(rows).tolist()


def test_an_explanation_names_the_words(sessions):
    session = sessions("text")
    explanation = session.explain(session.matches(all_rows=False).index[-1])
    assert "In review, for a match: 'broke'" in str(explanation)
    assert "If review lacked the word 'broke', it would not be a match." in str(explanation)
    other = TABLE.loc[session.predict().index].query("price < 90 and review.str.contains('works')").index[-1]
    assert session.predict(pd.DataFrame([{"price": 1, **session.explain(other).change}])).item()


def test_an_explanation_follows_the_threshold(sessions):
    session = sessions("vectors")
    chances = session.predict_proba()
    index = (chances - 0.5).abs().idxmin()
    assert " is a match" in session.explain(index, threshold=chances[index] - 0.01).headline
    assert " is not a match" in session.explain(index, threshold=chances[index] + 0.01).headline
    with pytest.raises(ValueError, match="threshold= is for yes or no"):
        sessions("classes").explain(0, threshold=0.5)


@pytest.mark.parametrize("kind", ["limits", "reasons", "text", "text and numbers"])
def test_its_rule_runs_in_every_database(kind, sessions, assert_same_rows):
    rule = sessions(kind).rule()
    assert rule.faithful
    assert_same_rows(rule, TABLE.drop(columns=["vector", "photo"]))


@pytest.mark.parametrize(
    ("kind", "change", "message"),
    [
        ("text", {"review": "Der Wasserkocher ging nach einer Woche kaputt"}, "words that the model never saw"),
        ("text", {"review": " "}, "'review' is empty in every row"),
        ("vectors", {"vector": TABLE.vector * 100}, "on another scale"),
        ("pictures", {"photo": None}, "'photo' is empty in every row"),
        ("classes", {"colour": "mauve"}, "categories that the model never saw"),
        ("reasons", {"price": TABLE.price * 100}, "Check its unit"),
    ],
)
def test_drift(kind, change, message, sessions):
    with pytest.warns(vs.DriftWarning, match=message):
        sessions(kind).predict(TABLE.assign(**change))


def test_missing_picture_files_fail_a_strict_command(sessions, capsys):
    sessions("pictures").classifier().save("model.vsw")
    pd.DataFrame({"photo": ["gone.png"]}).to_csv("in.csv")
    assert main(["predict", "model.vsw", "in.csv", "out.csv", "--strict"]) == 3
    assert "vswidget: warning: 1 picture in 'photo' could not be read" in capsys.readouterr().err


@pytest.mark.parametrize("streamed", ["parquet", "dask"])
def test_limits_from_a_journal_reach_the_rows_past_the_sample(streamed, source):
    def opened(**options):
        table = source if streamed == "parquet" else dd.read_parquet(source, columns=["price", "colour", "stars"])
        return vs.Session(table, ["colour"], sample=60, path="labels.jsonl", **options)

    first = opened(where=LIMITS)
    for _ in range(8):
        first.answer(query := first.ask(), query.row["colour"] != "grey")
    session, wanted = opened(), TABLE.eval("price <= 90 and colour != 'grey'").tolist()
    assert pd.read_parquet(session.export("out.parquet")).match.tolist() == wanted
    assert vs.load(session.classifier().save("model.vsw")).predict(TABLE).tolist() == wanted
    assert session.rule().predict(TABLE).tolist() == wanted
    assert len(session.matches(all_rows=True)) == sum(wanted)


def test_a_pretrained_model_is_saved_by_name_and_a_function_is_refused(monkeypatch):
    def embed(texts):
        return np.array([[len(text), "broke" in text, 1] for text in texts], float)

    asked = []
    monkeypatch.setenv("VSWIDGET_CACHE", "cache")
    monkeypatch.setattr("vswidget.table.embedding.models.load", lambda name, *_: asked.append(name) or embed)
    monkeypatch.setattr("vswidget.table.embedding.models.revision_of", lambda *_: "0")
    session = SESSIONS["text"](TABLE, TABLE, embed="some/model")
    session.classifier().save("model.vsw")
    asked.clear()
    new = TABLE.assign(review=TABLE.review + " of mine")
    assert vs.load("model.vsw").predict_proba(new).equals(session.predict_proba(new))
    assert set(asked) == {"some/model"}
    with pytest.raises(ValueError, match="a saved model holds no code"):
        answered(vs.Session(TABLE, ["review"], embed=embed)).classifier().save("other.vsw")


def test_images_and_sparse_rows_are_exported_whole():
    images = [Image.open(io.BytesIO(photo)) for photo in TABLE.photo[:2]]
    rows = [sparse.csr_array([[0, n + 0.5, 0]]) for n in range(2)]
    table = pd.DataFrame({"x": [1, 2], "image": images, "row": rows, "grid": [np.eye(2)] * 2})
    session = answered(vs.Session(table, ["x"]))
    parquet, csv = pd.read_parquet(session.export("out.parquet")), pd.read_csv(session.export("out.csv"))
    for stored in (parquet.image[1], bytes.fromhex(csv.image[1])):
        assert Image.open(io.BytesIO(stored)).tobytes() == images[1].tobytes()
    assert json.loads(csv.row[1]) == {"size": 3, "indices": [1], "values": [1.5]}
    assert parquet.row[1]["values"].tolist() == [1.5]
    assert np.stack(parquet.grid[0]).tolist() == json.loads(csv.grid[0]) == [[1, 0], [0, 1]]
