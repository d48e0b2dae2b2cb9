"""What users have stored must predict the same for good. Add samples; never make the old ones again."""

import json
import pickle
import pickletools
import subprocess
import sys
import tarfile
import warnings
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pytest
from awkward import some_quick
from frozen import frozen_table
from kinds import oddities

import vswidget as vs
from vswidget.handover.stored.forms import BY_CLASS

SAMPLES = Path(__file__).parents[1] / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text())
SAVED = json.loads((SAMPLES / "models-1.json").read_text())
TABLE, ODDITIES = frozen_table()[:60], oddities()[:60]


def samples(name):
    with tarfile.open(SAMPLES / f"{name}.tar.xz") as archive:
        return {member.name: archive.extractfile(member).read() for member in archive}


PICKLES = {version: samples(f"pickles-{version}") for version in ("0.1.0", "format-1")}
MODELS = samples("models-1")


def assert_as_expected(model, expected):
    assert "".join(str(int(match)) for match in model.predict(TABLE)) == expected["match"]
    if isinstance(model, vs.Rule):
        assert str(model) == expected["text"]
        if "pandas" in expected:
            assert TABLE.query(model.to_pandas()).index.equals(TABLE.query(expected["pandas"]).index)
    else:
        chances = model.predict_proba(TABLE)
        chances = chances.to_numpy() if isinstance(model, vs.Classifier) else chances[:, 1]
        assert chances == pytest.approx(expected["probability"], abs=1e-6)


@pytest.mark.parametrize("name", PICKLES["0.1.0"])
def test_a_released_pickle_predicts_the_same(name):
    assert_as_expected(pickle.loads(PICKLES["0.1.0"][name]), EXPECTED[name])


@pytest.mark.parametrize("name", some_quick(PICKLES["format-1"], 6))
def test_it_pickles_again_as_plain_data(name):
    assert_as_expected(pickle.loads(PICKLES["format-1"][name]), EXPECTED[name])
    again = pickle.dumps(pickle.loads(PICKLES["0.1.0"][name]))
    names = {value for _, value, _ in pickletools.genops(again) if isinstance(value, str)}
    assert names <= {"vswidget", "Classifier", "Rule", "builtins", "getattr", "to_sklearn"}
    assert_as_expected(pickle.loads(again), EXPECTED[name])


@pytest.mark.slow
def test_a_released_pickle_opens_before_the_package_is_imported():
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer))"
    printed = subprocess.check_output([sys.executable, "-c", script], input=PICKLES["0.1.0"]["rule auto"])
    assert printed.decode().strip() == EXPECTED["rule auto"]["text"]


def test_no_stand_in_hides_a_real_module():
    pickle.loads(PICKLES["0.1.0"]["rule auto"])
    modules = sys.modules["vswidget.handover.stored.released"].CLASSES
    stand_ins = [name.replace(".", "/") for name in modules if sys.modules[f"vswidget.{name}"].__spec__ is None]
    package = Path(vs.__file__).parent
    assert [name for name in stand_ins if (package / name).is_dir() or (package / f"{name}.py").exists()] == []


@pytest.mark.parametrize("zone", ["UTC", "+05:30", "Europe/Paris", "dateutil/Asia/Tokyo"])
def test_a_time_without_a_zone_stays_in_the_columns_own(zone):
    naive = pd.DataFrame({"x": pd.date_range("2024-01-01", periods=40, freq="h")})
    session = vs.Session(naive.assign(x=naive.x.dt.tz_localize(zone)))
    session.import_labels(pd.Series(naive.index >= 20))
    assert pickle.loads(pickle.dumps(session.classifier())).predict(naive).tolist() == [False] * 20 + [True] * 20


@pytest.mark.parametrize("name", SAVED)
def test_a_saved_model_predicts_as_it_did(name):
    Path("model.vsw").write_bytes(MODELS[f"{name}.vsw"])
    model, table = vs.load("model.vsw"), TABLE if name.startswith("columns") else ODDITIES
    with warnings.catch_warnings(action="ignore", category=vs.DriftWarning):
        assert model.predict(table).astype(object).map(str).tolist() == SAVED[name]["labels"]
        assert model.predict_proba(table).to_numpy().ravel() == pytest.approx(SAVED[name]["probabilities"], abs=1e-4)


def test_a_saved_model_that_draws_texts_towards_their_neighbours_predicts_as_it_did():
    texts = [
        "The fan is down in the kitchen.",
        "Down at the office the clock works well.",
        "The kettle feels solid, but the lamp is down.",
    ]
    chances = vs.load(SAMPLES / "neighbours.vsw").predict_proba(pd.DataFrame({"text": texts}))
    assert chances.tolist() == pytest.approx([0.5152, 0.0451, 0.2536], abs=1e-4)


def test_a_saved_model_of_sampled_rules_predicts_as_it_did():
    chances = vs.load(SAMPLES / "rules.vsw").predict_proba(frozen_table())[100:112]
    assert chances.tolist() == pytest.approx(
        [0.9896, 0.0056, 0.6855, 0.0081, 0.2161, 0.9532, 0.1506, 0.0758, 0.02, 0.8486, 0.9324, 0.0], abs=1e-4
    )


def test_a_pickled_rule_of_words_selects_as_it_did():
    rule = pickle.loads(MODELS["rule of words.pickle"])
    assert rule.predict(ODDITIES).tolist() == (ODDITIES.review.str.contains("broke") & (ODDITIES.price < 80)).tolist()


def test_every_form_is_in_some_sample():
    """A new form needs a new sample. A zip file is found also inside a pickle."""
    files = [ZipFile(BytesIO(data)) for data in [*MODELS.values(), *PICKLES["format-1"].values()]]
    files += map(ZipFile, SAMPLES.glob("*.vsw"))
    for jobs in ("jobs-0.2.0", "jobs-0.3.0"):
        files += [ZipFile(BytesIO(data)) for name, data in samples(jobs).items() if name.endswith(".vsw")]
    ours = {form.name for cls, form in BY_CLASS.items() if cls.__module__ != "rating"}  # the example task has one too
    assert {entry["form"] for file in files for entry in json.loads(file.read("model.json"))["objects"]} == ours
