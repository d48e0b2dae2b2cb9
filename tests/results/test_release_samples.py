"""A job of each kind as version 0.2.0 saved it: its table, journal and model, and what they came to."""

import json
import tarfile
from pathlib import Path

import pandas as pd
import pytest

import vswidget as vs

ARCHIVE = Path(__file__).parents[1] / "samples" / "jobs-0.2.0.tar.xz"
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def as_text(cells):
    return pd.DataFrame(cells).astype(object).map(str).to_numpy().tolist()


@pytest.mark.parametrize("name", ["rough rule", "old labels", "own rule", "classes", "tags", "pairs"])
def test_it_opens_whole_and_its_model_predicts_the_same(name):
    with tarfile.open(ARCHIVE) as archive:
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
    if name == "own rule":
        assert str(session.rule()) == expected["rule"]
