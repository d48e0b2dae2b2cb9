"""A job of each kind as each release saved it: its table, journal and model, and what they came to."""

import json
import pickle
import tarfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import vswidget as vs

SAMPLES = Path(__file__).parents[1] / "samples"
EARLIEST = ["rough rule", "old labels", "own rule", "classes", "tags", "pairs"]
JOBS = {"0.2.0": EARLIEST, "0.3.0": [*EARLIEST, "plain", "questions", "find"]}
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def as_text(cells):
    return pd.DataFrame(cells).astype(object).map(str).to_numpy().tolist()


@pytest.mark.parametrize(("version", "name"), [(version, name) for version in JOBS for name in JOBS[version]])
def test_it_opens_whole_and_its_model_predicts_the_same(version, name):
    with tarfile.open(SAMPLES / f"jobs-{version}.tar.xz") as archive:
        files = {member.name: archive.extractfile(member).read() for member in archive}
    for ending in ("csv", "jsonl", "vsw"):
        Path(f"job.{ending}").write_bytes(files[f"{name}.{ending}"])
    expected, table = json.loads(files[f"{name}.json"]), pd.read_csv("job.csv")
    table = vs.pairs(table) if name == "pairs" else table

    session = vs.Session(table, path="job.jsonl")
    assert as_text(session.labels.sort_index()) == expected["labels"]
    assert session.hints.coverage.to_dict() == pytest.approx(expected["hints"])
    assert (session.limits, list(map(str, session.classes))) == (expected["limits"], expected["names"])
    assert as_text(vs.load("job.vsw").predict(table)) == expected["predictions"]
    if f"{name}.pickle" in files:
        chances = pickle.loads(files[f"{name}.pickle"]).predict_proba(table)
        assert np.ravel(chances) == pytest.approx(expected["probabilities"], abs=1e-4)
    if name == "own rule":
        assert str(session.rule()) == expected["rule"]
