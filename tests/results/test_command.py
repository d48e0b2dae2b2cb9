"""A saved model, and `vswidget predict`."""

import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from awkward import answered
from frozen import frozen_table

import vswidget as vs
from vswidget.cli import main


@pytest.fixture(scope="module")
def frozen():
    """On every kind of column at once, with limits and a threshold."""
    table = frozen_table()
    where = {"gaps": (5, None), "colour": ["red", "green", None], "iso text": (None, "2024-03")}
    session = vs.Session(table, {"Low?": ["a", "b"], "Rest?": list(table)[5:]}, where=where)
    session.import_labels(pd.DataFrame({"Low?": table.a + table.b < 120, "Rest?": table.a > 20})[:40])
    return table, session


@pytest.fixture
def model(frozen):
    return frozen[1].classifier(threshold=0.3).save("model.vsw")


def test_a_saved_model_shows_its_limits(frozen, model, capsys):
    limits = vs.load(model).limits
    assert limits.startswith("gaps >= 5 and (colour in ('red', 'green') or colour is missing)")
    assert "gaps >= 5" in repr(vs.load(model))
    frozen[0].to_csv("in.csv")
    main(["predict", "model.vsw", "in.csv", "out.csv"])
    outside = (~(frozen[0].gaps >= 5) | (frozen[0].colour == "blue") | ~(frozen[0]["iso text"] < "2024-04")).sum()
    assert f"keeps to {limits}, which rules out {outside} rows" in capsys.readouterr().err


def expected(frozen):
    table, session = frozen
    return session.classifier(threshold=0.3).predict(table), session.predict_proba(table)


def test_a_saved_model_keeps_its_limits_and_threshold(frozen, model):
    table, (match, chances) = frozen[0], expected(frozen)
    assert vs.load(model).predict_proba(table).equals(chances)
    assert vs.load(model).predict(table).tolist() == match.tolist() == (chances > 0.3).tolist()
    assert match.any()
    assert not match[~(table.gaps >= 5) | (table.colour == "blue") | (table["iso text"] >= "2024-04")].any()


@pytest.mark.parametrize(("source", "target"), [("in.csv", "out.parquet"), ("in.parquet", "out.csv")])
def test_the_command_scores_as_the_session_does(frozen, model, source, target, capsys):
    answered(vs.Session(frozen[0], ["a"])).export(source)
    assert main(["predict", str(model), source, target]) == 0
    assert (said := capsys.readouterr().err).endswith(f"Scored 400 rows and wrote {target}.\n")
    assert "warning" not in said
    out, (match, chances) = (pd.read_csv if target == "out.csv" else pd.read_parquet)(target), expected(frozen)
    assert out.vswidget_match.tolist() == match.tolist() == vs.load(model).predict(source).tolist()
    assert out.vswidget_probability.to_numpy() == pytest.approx(chances)
    assert out.ids.equals(frozen[0].ids.astype(out.ids.dtype))


@pytest.fixture(scope="module")
def learned():
    table = pd.DataFrame({"price": np.arange(100.0) * 37 % 100, "colour": ["red", "green", "blue", "grey"] * 25})
    session = vs.Session(table, list(table))
    session.import_labels(table.eval("price < 40 and colour != 'grey'")[:40])
    return session.classifier()


@pytest.fixture
def simple(learned, shop):
    shop.to_csv("in.csv", index=False)
    learned.save("model.vsw")
    return learned


def test_from_a_shell(simple, shop):
    shop.assign(note="größer", zip="00501").to_csv("in.txt", sep=";", index=False, encoding="cp1252")
    options = ["--separator", ";", "--encoding", "cp1252", "--only-matches", "--strict"]
    command = [sys.executable, "-m", "vswidget", "predict", "model.vsw", "in.txt", "out.parquet", *options]
    subprocess.run(command, check=True)
    out = pd.read_parquet("out.parquet")
    assert out["index"].tolist() == shop.index[simple.predict(shop)].tolist()
    assert (out.note[0], out.zip[0]) == ("größer", "00501")


@pytest.mark.parametrize(
    ("arguments", "contents", "code", "message"),
    [
        ("absent.vsw in.csv out.csv", "", 1, "absent.vsw"),
        ("in.csv model.vsw out.csv", "", 1, "is not a model"),
        ("model.vsw absent.parquet out.csv", "", 1, "no file or folder"),
        ("model.vsw in.csv in.csv", "", 1, "Write to another place"),
        ("model.vsw in.csv out.doc", "", 1, "one of .csv"),
        ("model.vsw in.csv nowhere/out.csv", "", 1, "no folder"),
        ("model.vsw bad.csv out.csv", "", 1, "is empty"),
        ("model.vsw bad.csv out.csv", "cost;colour\n1;red", 1, "was read as ['cost'"),
        ("model.vsw bad.csv out.csv", "price,colour\n1,red\n2", 1, "line 3"),
        ("model.vsw bad.csv out.csv", "price,colour\n1,red\nfree,red", 1, "'free'"),
        ("model.vsw bad.csv out.csv", "price,colour\n1,gr\xfcn", 1, "encoding"),
        ("model.vsw bad.csv out.csv --strict", "price,colour\n1,mauve", 3, "never saw in 1 of 1 rows"),
    ],
)
def test_a_failure_is_named_and_writes_nothing(simple, arguments, contents, code, message, capsys):
    Path("bad.csv").write_text(contents, encoding="latin-1")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main(["predict", *arguments.split()]) == code
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    "contents",
    [
        "\ufeffcolour,extra,price \r\nred,,12.5\r\n   \r\nred,,1200\r\n\r\n",
        'price, colour,\r1.25e1, red,\r"1,200.00", red,',
        '"price","colour"\n"$12.50","red"\n"$1,200","red"',
    ],
)
def test_csv_as_people_save_it(simple, contents):
    Path("in.csv").write_bytes(contents.encode())
    clean = pd.DataFrame({"price": [12.5, 1200], "colour": "red"})
    with pytest.warns(vs.DriftWarning, match="'price' is outside"):
        assert simple.predict_proba("in.csv").equals(simple.predict_proba(clean))


@pytest.mark.parametrize(("arguments", "code"), [("predict --help", 0), ("--version", 0), ("predict one", 2), ("", 2)])
def test_usage(arguments, code):
    with pytest.raises(SystemExit) as stop:
        main(arguments.split())
    assert stop.value.code == code


def test_a_damaged_file_never_gives_another_model(simple, shop):
    whole, rng, chances = Path("model.vsw").read_bytes(), np.random.default_rng(0), simple.predict_proba(shop)
    for place in rng.integers(len(whole), size=15):
        Path("cut.vsw").write_bytes(whole[:place])
        with pytest.raises(ValueError, match=r"cut\.vsw is damaged"):
            vs.load("cut.vsw")
        Path("flipped.vsw").write_bytes(whole[:place] + bytes([whole[place] ^ 16]) + whole[place + 1 :])
        try:
            loaded = vs.load("flipped.vsw")
        except ValueError:
            continue
        assert loaded.predict_proba(shop).equals(chances)


def rewritten(name, change):
    with zipfile.ZipFile("model.vsw") as old, zipfile.ZipFile("changed.vsw", "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return "changed.vsw"


def test_only_plain_data_is_loaded(simple):
    np.save(objects := io.BytesIO(), np.array([{}], object), allow_pickle=True)
    with pytest.raises(ValueError, match="allow_pickle=False"):
        vs.load(rewritten("0.npy", lambda _: objects.getvalue()))


def test_a_newer_file_asks_for_an_upgrade(simple):
    with pytest.raises(ValueError, match="newer release"):
        vs.load(rewritten("model.json", lambda text: json.dumps(json.loads(text) | {"version": 2})))
