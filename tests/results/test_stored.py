"""What users have stored must predict the same for good. Add samples; never make the old ones again."""

import json
import pickle
import pickletools
import subprocess
import sys
import tarfile
from pathlib import Path

import pandas as pd
import pytest
from awkward import some_quick
from frozen import frozen_table

import vswidget as vs
from vswidget.stored.released import CLASSES

SAMPLES = Path(__file__).parents[1] / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text())
TABLE = frozen_table()[:60]


def samples(version):
    with tarfile.open(SAMPLES / f"pickles-{version}.tar.xz") as archive:
        return {member.name: archive.extractfile(member).read() for member in archive}


PICKLES = {version: samples(version) for version in ("0.1.0", "format-1")}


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
    stand_ins = [name.replace(".", "/") for name in CLASSES if sys.modules[f"vswidget.{name}"].__spec__ is None]
    package = Path(vs.__file__).parent
    assert [name for name in stand_ins if (package / name).is_dir() or (package / f"{name}.py").exists()] == []


@pytest.mark.parametrize("zone", ["UTC", "+05:30", "Europe/Paris", "dateutil/Asia/Tokyo"])
def test_a_time_without_a_zone_stays_in_the_columns_own(zone):
    naive = pd.DataFrame({"x": pd.date_range("2024-01-01", periods=40, freq="h")})
    session = vs.Session(naive.assign(x=naive.x.dt.tz_localize(zone)))
    session.import_labels(pd.Series(naive.index >= 20))
    assert pickle.loads(pickle.dumps(session.classifier())).predict(naive).tolist() == [False] * 20 + [True] * 20
